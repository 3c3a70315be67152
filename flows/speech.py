"""The experiment on appositions in speech."""

from typing import Annotated

from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.flows import parameters as p
from corefinery.flows.defining import guarded_flow, running
from corefinery.flows.stages import parse
from corefinery.tasks.experiments.speech import check_libraries, run_speech
from corefinery.tasks.experiments.speech_report import SpeechResult, publish_result

Treebank = Annotated[
    str, p.titled("Annotated source", "With appositions and constituency trees: gum, or OntoNotes.")
]
Recognised = Annotated[
    str | None,
    p.titled("Recognised speech", "CTM or Whisper JSON, with the annotated documents' ids."),
]
Experiment = Annotated[SpeechSettings, p.titled("Experiment", "What is trained and scored.")]
EXPERIMENT = SpeechSettings()


@guarded_flow("speech")
def speech_flow(
    annotated: Treebank = "gum",
    *,
    recognised: Recognised = None,
    experiment: Experiment = EXPERIMENT,
    workspace: p.WorkspaceName = None,
    parser: p.Parser = p.PARSER,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> SpeechResult:
    """Train and score the systems that find appositions without case or punctuation."""
    check_libraries()
    # The written text's parse supplies training labels only: the corpus's trees, and names.
    labeller = parser.model_copy(update={"keep_trees": True})
    with running(workspace, execution, annotated, recognised):
        gold = parse(annotated, "annotated", labeller, annotated_reading)
        return publish_result(run_speech(gold, experiment, recognised))
