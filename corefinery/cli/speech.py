"""`corefinery experiment speech`."""

from typing import Annotated

from corefinery.cli.common.flow_runner import run_experiment
from corefinery.cli.common.option_groups import Group
from corefinery.cli.common.options import FlowOptions, option
from corefinery.experiments.speech.settings import SpeechSettings


def speech(
    *,
    annotated: Annotated[
        str, option("With appositions and constituency trees: gum, or OntoNotes.", metavar="SOURCE")
    ] = "gum",
    recognised: Annotated[
        str | None,
        option("CTM or Whisper JSON, with the annotated documents' ids.", metavar="SOURCE"),
    ] = None,
    experiment: Annotated[SpeechSettings, Group()],
    options: FlowOptions,
) -> None:
    """Print the tables on finding appositions in speech."""
    run_experiment(
        "speech_flow",
        options,
        annotated=annotated,
        recognised=recognised,
        experiment=experiment,
        annotated_reading=options.reading,
    )
