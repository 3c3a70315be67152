"""The arguments and options that several commands take."""

from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any

import typer

from corefinery.cli.common.option_groups import Group
from corefinery.core.errors import CorefineryError
from corefinery.formats.options import ReadOptions
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.registry import ResolverName
from corefinery.storage.location import DEFAULT_WORKSPACE, WORKSPACE_VARIABLE
from corefinery.tasks.settings import Execution, InductionSettings

SOURCE_HELP = (
    "A file, folder, glob, archive, fsspec URL, or one of sample, reuters-21578, gum, ontogum, "
    "litbank."
)
OUTPUT_HELP = "A .jsonl, .parquet, .conllu, .conll or .jsonlines file; .gz may follow."
_NEURAL = "Neural resolver"


def option(help_text: str, *names: str, panel: str | None = None, **settings: Any) -> Any:
    return typer.Option(*names, help=help_text, rich_help_panel=panel, **settings)


ReadingOptions = Annotated[ReadOptions, Group("Reading")]
ParserOptions = Annotated[
    ParserSettings, Group("Parsing", rename={"name": "parser", "model": "parser_model"})
]
EncoderOptions = Annotated[
    EncoderSettings, Group(_NEURAL, rename={"name": "encoder", "layers": "encoder_layers"})
]
InductionOptions = Annotated[
    InductionSettings,
    Group("Induction", rename={"threshold": "class_threshold"}, also={"threshold": "--threshold"}),
]
ExecutionOptions = Annotated[Execution, Group("Execution")]

SourceArgument = Annotated[str, typer.Argument(help=SOURCE_HELP, show_default=False)]
WorkspaceOption = Annotated[
    str | None,
    option(f"A folder or fsspec URL; {DEFAULT_WORKSPACE} unless given.", envvar=WORKSPACE_VARIABLE),
]
StrictOption = Annotated[bool, option("Stop if a document fails.", "--strict")]
JsonOption = Annotated[bool, option("Print one JSON object.", "--json")]
AnnotatedOption = Annotated[
    str | None, option("Documents with coreference labels, to train on.", metavar="SOURCE")
]
AuxiliaryOption = Annotated[
    str | None,
    option(
        "A second annotation with all mentions and entity types, such as gum.", metavar="SOURCE"
    ),
]
ModelOption = Annotated[
    str | None,
    option("fast (default), accurate, ranker, a folder, or trained, promoted, v1, ..."),
]
FactsOption = Annotated[
    str | None,
    option("What you know of names: a CSV, TSV, JSONL or Parquet table.", metavar="FILE"),
]
ResolverOption = Annotated[ResolverName, option("The kind of resolver to train.")]
TeacherOption = Annotated[
    str, option("The neural model that labels: accurate, or a folder.", metavar="MODEL")
]
StartFromOption = Annotated[
    str | None,
    option("Go on training accurate, or a model folder.", panel=_NEURAL, metavar="MODEL"),
]
StoredCorpusOption = Annotated[
    str | None,
    option("One of the workspace's corpora; the last used unless given.", metavar="SOURCE"),
]
StoredAnnotatedOption = Annotated[
    str | None,
    option("One of its annotated sources; the last used unless given.", metavar="SOURCE"),
]


@dataclass(frozen=True, kw_only=True)
class FlowOptions:
    """What every command that runs a flow takes."""

    workspace: WorkspaceOption = None
    as_json: JsonOption = False
    strict: Annotated[bool, option("Exit with 1 if any document fails.", "--strict")] = False
    execution: ExecutionOptions
    parser: ParserOptions
    reading: ReadingOptions

    def __post_init__(self) -> None:
        if self.execution.workers is not None and self.execution.scheduler:
            raise CorefineryError(
                "--workers is for a local cluster; leave it out with --scheduler."
            )

    @property
    def secondary_reading(self) -> ReadOptions:
        """How any other source than the command's main one is read: without `--format`."""
        return self.reading.model_copy(update={"format": None})


def check_output_is_not_source(output: str, source: str) -> None:
    if Path(output).exists() and Path(source).exists() and Path(output).samefile(source):
        raise CorefineryError(f"{output}: is the source itself; name another file to write")
