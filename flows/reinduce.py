"""The job to put on a schedule."""

from corefinery.flows import parameters as p
from corefinery.flows.defining import guarded_flow, running
from corefinery.flows.stages import induce, parse, train
from corefinery.formats.readers.facts import read_facts
from corefinery.tasks.reinduce import compare_lexicons, find_baseline, promote_model
from corefinery.tasks.runtime.summary import Summary
from corefinery.training.plan import plan_network


@guarded_flow("reinduce")
def reinduce_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    annotated: p.OptionalAnnotated = None,
    auxiliary: p.Auxiliary = None,
    facts: p.FactsFile = None,
    resolver: p.Resolver = "ranker",
    encoder: p.Encoder = p.ENCODER,
    start_from: p.StartFrom = None,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Parse a corpus's new documents, and report the nouns that appeared or changed class.

    Given an annotated source, also retrain, and promote the model unless its dev score has dropped.
    """
    with running(workspace, execution, corpus, annotated, auxiliary) as summary:
        plan = plan_network(resolver if annotated else None, encoder, start_from)
        stated = read_facts(facts) if facts else None
        baseline = find_baseline(corpus)
        lexicon = induce(parse(corpus, "parse", parser, reading), induction, stated)
        if annotated:
            gold = parse(annotated, "annotated", parser, annotated_reading)
            second = parse(auxiliary, "auxiliary", parser, annotated_reading) if auxiliary else None
            promote_model(train(gold, second, lexicon, resolver, plan), gold)
        compare_lexicons(baseline, lexicon)
        return summary
