"""The commands that run a flow."""

from typing import Annotated, Any, Literal

from corefinery.cli.flow_options import (
    EncoderOptions,
    FlowOptions,
    InductionOptions,
    option,
    with_option_groups,
)
from corefinery.cli.options import SOURCE_HELP, SourceArgument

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
    option("ranker (the default), accurate, a folder, or the workspace's trained, promoted, v1..."),
]
ResolverOption = Annotated[
    Literal["ranker", "tree", "neural"], option("The kind of resolver to train.")
]
SplitOption = Annotated[
    Literal["auto", "train", "dev", "test", "all"],
    option("What to score. Auto: test if the source has splits or trained the model, else all."),
]


@with_option_groups
def run(
    *,
    corpus: Annotated[str | None, option(f"Raw text. {SOURCE_HELP}", metavar="SOURCE")] = None,
    annotated: AnnotatedOption = None,
    model: ModelOption = None,
    resolver: ResolverOption = "ranker",
    split: SplitOption = "auto",
    singletons: Annotated[
        bool, option("List one-mention entities too.", None, "--singletons")
    ] = False,
    options: FlowOptions,
    induction: InductionOptions,
) -> None:
    """Parse, induce, train, evaluate and resolve. With no arguments, on the embedded sample."""
    from corefinery.tasks.settings import EvaluationSettings

    _run_flow(
        "pipeline_flow",
        options,
        corpus=corpus,
        annotated=annotated,
        model=model,
        resolver=resolver,
        singletons=singletons,
        induction=induction.settings(),
        evaluation=EvaluationSettings(split=split),
        reading=options.reading(),
        annotated_reading=options.reading(is_main_source=corpus is None),
    )


@with_option_groups
def parse(source: SourceArgument, *, options: FlowOptions) -> None:
    """Parse a corpus into the workspace. Only new and edited texts are parsed."""
    _run_flow("parse_flow", options, source=source, reading=options.reading())


@with_option_groups
def induce(source: SourceArgument, *, options: FlowOptions, induction: InductionOptions) -> None:
    """Induce semantic classes and a thesaurus from a corpus."""
    settings, reading = induction.settings(), options.reading()
    _run_flow("induce_flow", options, corpus=source, induction=settings, reading=reading)


@with_option_groups
def train(
    source: SourceArgument,
    *,
    corpus: Annotated[
        str | None,
        option("Text to induce the lexicon from, in place of the bundled one.", metavar="SOURCE"),
    ] = None,
    auxiliary: AuxiliaryOption = None,
    resolver: ResolverOption = "ranker",
    start_from: Annotated[
        str | None,
        option("Go on training accurate, or a model folder.", "Neural resolver", metavar="MODEL"),
    ] = None,
    output: Annotated[str | None, option("Also save the model here.", metavar="DIR")] = None,
    options: FlowOptions,
    induction: InductionOptions,
    neural: EncoderOptions,
) -> None:
    """Train a model on annotated documents."""
    _run_flow(
        "train_flow",
        options,
        annotated=source,
        corpus=corpus,
        auxiliary=auxiliary,
        resolver=resolver,
        encoder=neural.settings(),
        start_from=start_from,
        output=output,
        induction=induction.settings(),
        reading=options.reading(is_main_source=False),
        annotated_reading=options.reading(),
    )


@with_option_groups
def evaluate(
    source: SourceArgument,
    *,
    model: ModelOption = None,
    split: SplitOption = "auto",
    singletons: Annotated[Literal["drop", "keep"], option("Score one-mention entities?")] = "drop",
    options: FlowOptions,
) -> None:
    """Resolve annotated documents and score the result."""
    from corefinery.tasks.settings import EvaluationSettings

    _run_flow(
        "evaluate_flow",
        options,
        annotated=source,
        model=model,
        evaluation=EvaluationSettings(split=split, singletons=singletons),
        annotated_reading=options.reading(),
    )


@with_option_groups
def reinduce(
    source: SourceArgument,
    *,
    annotated: AnnotatedOption = None,
    auxiliary: AuxiliaryOption = None,
    resolver: ResolverOption = "ranker",
    options: FlowOptions,
    induction: InductionOptions,
) -> None:
    """Report the nouns that a corpus's new documents add or change; retrain and promote."""
    _run_flow(
        "reinduce_flow",
        options,
        corpus=source,
        annotated=annotated,
        auxiliary=auxiliary,
        resolver=resolver,
        induction=induction.settings(),
        reading=options.reading(),
        annotated_reading=options.reading(is_main_source=False),
    )


def _run_flow(name: str, options: FlowOptions, **parameters: Any) -> None:
    from corefinery.cli.flow_runner import run_flow
    from corefinery.ml.encoders.registry import require_extra

    if parameters.get("resolver") == "neural":
        require_extra()
    run_flow(name, options, **parameters)
