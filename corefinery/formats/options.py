"""How to read a source."""

import codecs

from pydantic import BaseModel, ConfigDict, Field, field_validator

from corefinery.formats.registry import FormatName


class ReadOptions(BaseModel):
    """How the files of a source are read."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    format: FormatName | None = Field(
        default=None,
        title="Format",
        description="Recognised from each file's name and first bytes unless given. For a table, "
        "html, markdown, mdx or plain says what its text column holds.",
    )
    encoding: str | None = Field(
        default=None,
        title="Encoding",
        description="Such as cp1252 or utf-16. By default UTF-8, or what the format prescribes.",
    )
    id_field: str = Field(
        default="id",
        title="Id field",
        description="The field or column that names a document in JSONL, CSV, TSV and Parquet.",
    )
    text_field: str = Field(
        default="text",
        title="Text field",
        description="The field or column that holds the text in JSONL, CSV, TSV and Parquet.",
    )

    @field_validator("encoding")
    @classmethod
    def _name_a_text_codec(cls, encoding: str | None) -> str | None:
        if not encoding:
            return None
        try:
            "a".encode(encoding)
        except LookupError:
            raise ValueError(f"unknown encoding {encoding!r}; try cp1252 or utf-16") from None
        return codecs.lookup(encoding).name


DEFAULT_OPTIONS = ReadOptions()
