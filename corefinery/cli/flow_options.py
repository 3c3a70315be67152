"""Groups of options that the flow commands share."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, is_dataclass
from functools import wraps
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

import typer
from pydantic import BaseModel, ValidationError

from corefinery.cli.job_options import (
    JsonOption,
    KeepTreesOption,
    ParserModelOption,
    ParserOption,
    WorkspaceOption,
)
from corefinery.cli.options import (
    EncodingOption,
    FormatOption,
    IdFieldOption,
    TextFieldOption,
    read_options,
)
from corefinery.core.errors import CorefineryError
from corefinery.formats.options import ReadOptions
from corefinery.ml.encoders.settings import EncoderSettings

if TYPE_CHECKING:
    from corefinery.parsing.settings import ParserSettings
    from corefinery.tasks.settings import Execution, InductionSettings

Settings = TypeVar("Settings", bound=BaseModel)


def option(help_text: str, panel: str | None = None, *names: str, **settings: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel=panel, **settings)


@dataclass(frozen=True)
class FlowOptions:
    """What every flow command takes."""

    workspace: WorkspaceOption = None
    as_json: JsonOption = False
    strict: Annotated[bool, option("Exit with 1 if any document fails.", None, "--strict")] = False
    workers: Annotated[
        int | None, option("Local worker processes; by default one a core.", "Execution")
    ] = None
    scheduler: Annotated[
        str | None, option("Use this existing Dask cluster.", "Execution", metavar="ADDRESS")
    ] = None
    document_timeout: Annotated[
        float | None, option("Seconds until a document counts as hanging; 120.", "Execution")
    ] = None
    retry_failed: Annotated[
        bool, option("Try again the documents that failed before.", "Execution", "--retry-failed")
    ] = False
    parser: ParserOption = "spacy"
    parser_model: ParserModelOption = None
    keep_trees: KeepTreesOption = False
    format_name: FormatOption = None
    encoding: EncodingOption = None
    id_field: IdFieldOption = "id"
    text_field: TextFieldOption = "text"

    def execution(self) -> "Execution":
        from corefinery.tasks.settings import Execution

        if self.workers is not None and self.scheduler:
            raise CorefineryError(
                "--workers is for a local cluster; leave it out with --scheduler."
            )
        names = ("workers", "scheduler", "document_timeout", "retry_failed")
        return _validate(Execution, {name: getattr(self, name) for name in names})

    def parser_settings(self) -> "ParserSettings":
        from corefinery.parsing.settings import ParserSettings

        return ParserSettings(name=self.parser, model=self.parser_model, keep_trees=self.keep_trees)

    def reading(self, *, is_main_source: bool = True) -> ReadOptions:
        """`--format` describes the command's main source alone."""
        format_name = self.format_name if is_main_source else None
        return read_options(format_name, self.encoding, self.id_field, self.text_field)


@dataclass(frozen=True)
class InductionOptions:
    threshold: Annotated[
        float | None, option("A noun takes a class that is likelier than this; 0.7.", "Induction")
    ] = None
    min_count: Annotated[
        int | None, option("The sightings that a noun needs for that.", "Induction")
    ] = None
    evidence: Annotated[
        list[str] | None,
        option("Count only apposition, title or copula; may be repeated.", "Induction"),
    ] = None
    thesaurus: Annotated[
        Literal["induced", "lin"], option("Induce it, or use Lin's from NLTK.", "Induction")
    ] = "induced"

    def settings(self) -> "InductionSettings":
        from corefinery.knowledge.settings import ClassSettings
        from corefinery.tasks.settings import InductionSettings

        names = ("threshold", "min_count", "evidence")
        classes = _validate(ClassSettings, {name: getattr(self, name) for name in names})
        return InductionSettings(classes=classes, thesaurus=self.thesaurus)


@dataclass(frozen=True)
class EncoderOptions:
    encoder: Annotated[
        str | None,
        option("A name on Hugging Face, or a folder; FacebookAI/roberta-base.", "Neural resolver"),
    ] = None
    encoder_layers: Annotated[
        int | None, option("How many of its layers run; five sixths.", "Neural resolver", min=1)
    ] = None

    def settings(self) -> EncoderSettings:
        given = {"name": self.encoder or None, "layers": self.encoder_layers}
        return _validate(EncoderSettings, given)


def _validate(kind: type[Settings], given: dict[str, Any]) -> Settings:
    try:
        return kind(**{name: value for name, value in given.items() if value is not None})
    except ValidationError as error:
        first = error.errors()[0]
        flag = str(first["loc"][0]).replace("_", "-")
        raise CorefineryError(f"--{flag} {first['input']}: {first['msg']}.") from None


def with_option_groups(command: Callable[..., None]) -> Callable[..., None]:
    """Show Typer the fields of each dataclass parameter as options of their own."""
    own = inspect.signature(command).parameters
    groups: dict[str, Any] = {
        name: p.annotation for name, p in own.items() if is_dataclass(p.annotation)
    }
    members = {name: inspect.signature(group).parameters for name, group in groups.items()}

    @wraps(command)
    def regrouped(**values: Any) -> None:
        for name, group in groups.items():
            values[name] = group(**{member: values.pop(member) for member in members[name]})
        command(**values)

    flat = [
        parameter.replace(kind=inspect.Parameter.KEYWORD_ONLY)
        for name in own
        for parameter in (members[name].values() if name in groups else [own[name]])
    ]
    regrouped.__signature__ = inspect.Signature(flat)  # type: ignore[attr-defined]
    regrouped.__annotations__ = {parameter.name: parameter.annotation for parameter in flat}
    return regrouped
