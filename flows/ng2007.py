"""Ng's (2007) whole evaluation."""

from typing import Annotated

from corefinery.experiments.ng2007.settings import Ng2007Settings
from corefinery.flows import parameters as p
from corefinery.flows.defining import guarded_flow, running
from corefinery.flows.stages import induce, parse
from corefinery.tasks.experiments.ng2007 import check_annotation, run_ng2007
from corefinery.tasks.experiments.ng2007_report import Ng2007Result, publish_result

Experiment = Annotated[Ng2007Settings, p.titled("Experiment", "What is scored, and how.")]
EXPERIMENT = Ng2007Settings()


@guarded_flow("ng2007")
def ng2007_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    annotated: p.AnnotatedSource = p.SAMPLE,
    experiment: Experiment = EXPERIMENT,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Ng2007Result:
    """Train and score every system of "Shallow Semantics for Coreference Resolution"."""
    with running(workspace, execution, corpus, annotated):
        gold = parse(annotated, "annotated", parser, annotated_reading)
        check_annotation(gold, experiment)
        parsed = parse(corpus, "parse", parser, reading)
        lexicon = induce(parsed, induction)
        return publish_result(run_ng2007(gold, parsed, lexicon, experiment, induction))
