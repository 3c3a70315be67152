"""The user's choice of parser."""

from pydantic import BaseModel, ConfigDict, Field

from corefinery.parsing import ParserName


class ParserSettings(BaseModel):
    """Which parser reads the text."""

    model_config = ConfigDict(frozen=True, extra="forbid")

    name: ParserName = Field(
        default="spacy",
        title="Parser",
        description="spaCy is fast on a CPU. Stanza is slower, and needs corefinery[stanza].",
    )
    model: str | None = Field(
        default=None,
        title="Parser model",
        description=(
            "A spaCy model such as en_core_web_md, a Stanza package such as default_fast, or a "
            "model folder. By default en_core_web_sm, or Stanza's default package."
        ),
    )
    keep_trees: bool = Field(
        default=False,
        title="Keep the corpus's trees",
        description="Use a corpus's own dependency trees where it has them. The model adds names.",
    )
