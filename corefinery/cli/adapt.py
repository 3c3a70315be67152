"""`corefinery adapt`."""

from typing import Annotated

from corefinery.cli.common.flow_runner import run_flow
from corefinery.cli.common.options import (
    FactsOption,
    FlowOptions,
    SourceArgument,
    TeacherOption,
    option,
)
from corefinery.training.settings import ADAPTATION_WORDS, MIN_ADAPTATION_WORDS

WordsOption = Annotated[
    int, option("How much of the corpus to adapt to.", min=MIN_ADAPTATION_WORDS)
]
CorrectionsOption = Annotated[
    str | None,
    option("Documents with the right clusters, such as edited output.", metavar="SOURCE"),
]


def adapt(
    source: SourceArgument,
    *,
    words: WordsOption = ADAPTATION_WORDS,
    corrections: CorrectionsOption = None,
    facts: FactsOption = None,
    model: Annotated[
        str, option("The model to adapt: fast, or one adapted from it.", metavar="MODEL")
    ] = "fast",
    teacher: TeacherOption = "accurate",
    output: Annotated[str | None, option("Also save the model here.", metavar="DIR")] = None,
    options: FlowOptions,
) -> None:
    """Teach the fast model a corpus, with no labels or with a few corrections."""
    run_flow(
        "adapt_flow",
        options,
        corpus=source,
        words=words,
        corrections=corrections,
        facts=facts,
        model=model,
        teacher=teacher,
        output=output,
        reading=options.reading,
        annotated_reading=options.secondary_reading,
    )
