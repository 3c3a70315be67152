"""The main job."""

from corefinery.core.errors import CorefineryError
from corefinery.flows import parameters as p
from corefinery.flows.defining import guarded_flow, running
from corefinery.flows.stages import evaluate, induce, link, parse, resolve, train
from corefinery.formats.readers.facts import read_facts
from corefinery.tasks.models import find_model
from corefinery.tasks.runtime.checks import check_model
from corefinery.tasks.runtime.summary import Summary
from corefinery.training.plan import plan_network


@guarded_flow("pipeline")
def pipeline_flow(
    corpus: p.PipelineCorpus = None,
    *,
    annotated: p.OptionalAnnotated = None,
    model: p.ModelName = None,
    facts: p.FactsFile = None,
    resolver: p.Resolver = "ranker",
    encoder: p.Encoder = p.ENCODER,
    start_from: p.StartFrom = None,
    singletons: p.Singletons = False,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    evaluation: p.Evaluation = p.EVALUATION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Parse a corpus, induce its lexicon, resolve it and link its entities across documents.

    Given an annotated source, also train a resolver (unless a model is named) and evaluate it.
    """
    if not corpus and not annotated:
        corpus = annotated = p.SAMPLE
    if facts and not corpus:
        raise CorefineryError("Facts are for resolving a corpus. Name one with --corpus.")
    with running(workspace, execution, corpus, annotated) as summary:
        check_model(model, workspace)
        stated = read_facts(facts) if facts else None
        plan = plan_network(resolver if annotated and not model else None, encoder, start_from)

        parsed = parse(corpus, "parse", parser, reading) if corpus else None
        gold = parse(annotated, "annotated", parser, annotated_reading) if annotated else None
        lexicon = induce(parsed, induction, stated) if parsed else None
        trained = train(gold, None, lexicon, resolver, plan) if gold and not model else None
        chosen = trained or find_model(model)
        if gold:
            evaluate(gold, chosen, evaluation)
        if parsed and lexicon:
            link(resolve(parsed, chosen, lexicon, singletons))
        return summary
