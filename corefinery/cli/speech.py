"""`corefinery experiment speech`."""

import sys
from typing import Annotated, Literal

from corefinery.cli.flow_options import FlowOptions, option, with_option_groups


@with_option_groups
def speech(
    *,
    annotated: Annotated[
        str, option("With appositions and constituency trees: gum, or OntoNotes.", metavar="SOURCE")
    ] = "gum",
    recognised: Annotated[
        str | None,
        option("CTM or Whisper JSON, with the annotated documents' ids.", metavar="SOURCE"),
    ] = None,
    split: Annotated[Literal["test", "dev"], option("The documents to score.")] = "test",
    epochs: Annotated[int, option("Training passes for each fold of the parser.", min=1)] = 12,
    stumps: Annotated[int, option("Rounds of boosting for the phrase classifier.", min=1)] = 1_000,
    max_gap: Annotated[int, option("The most words between head and attribute.", min=0)] = 0,
    encoder: Annotated[
        str | None,
        option(
            "A pretrained encoder for the parser: its Hugging Face name, or a folder.",
            metavar="NAME",
        ),
    ] = None,
    options: FlowOptions,
) -> None:
    """Print the tables on finding appositions in speech."""
    from corefinery.cli.flow_display import describe_summary
    from corefinery.cli.flow_runner import call_flow, report_failures
    from corefinery.experiments.speech.settings import SpeechSettings

    result = call_flow(
        "speech_flow",
        options,
        annotated=annotated,
        recognised=recognised,
        experiment=SpeechSettings(
            split=split, epochs=epochs, stumps=stumps, max_gap=max_gap, encoder=encoder or None
        ),
        annotated_reading=options.reading(),
    )
    print(result.model_dump_json() if options.as_json else result.report)
    print(describe_summary(result.summary), file=sys.stderr)
    report_failures(result.summary, options)
