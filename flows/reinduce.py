"""The job to put on a schedule."""

from corefinery.core.errors import CorefineryError
from corefinery.flows import distillation
from corefinery.flows import parameters as p
from corefinery.flows.defining import guarded_flow, running
from corefinery.flows.stages import induce, parse, train
from corefinery.formats.readers.facts import read_facts
from corefinery.tasks.adapt import find_student
from corefinery.tasks.models import find_teacher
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
    adapt: p.Adapt = False,
    words: p.Words = p.WORDS,
    corrections: p.Corrections = None,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Parse a corpus's new documents, and report the nouns that appeared or changed class.

    Given an annotated source, also retrain, and promote the model unless its dev score has dropped.
    With `adapt`, teach the fast model the corpus instead, and promote that in the same way.
    """
    if adapt and annotated:
        raise CorefineryError(
            "Either retrain on an annotated source, or adapt. To adapt with labels, give them as "
            "corrections."
        )
    if not adapt and (corrections or words != p.WORDS):
        raise CorefineryError("Corrections and a number of words are for adapting. Add --adapt.")
    with running(workspace, execution, corpus, annotated, auxiliary, corrections) as summary:
        models = (find_student(p.STUDENT), find_teacher(p.TEACHER)) if adapt else None
        plan = plan_network(resolver if annotated else None, encoder, start_from)
        stated = read_facts(facts) if facts else None
        baseline = find_baseline(corpus)
        parsed = parse(corpus, "parse", parser, reading)
        lexicon = induce(parsed, induction, stated)
        if models:
            own = (
                parse(corrections, "supplement", parser, annotated_reading) if corrections else None
            )
            distillation.adapt(parsed, words, own, stated, *models, parser)
        if annotated:
            gold = parse(annotated, "annotated", parser, annotated_reading)
            second = parse(auxiliary, "auxiliary", parser, annotated_reading) if auxiliary else None
            promote_model(train(gold, second, lexicon, resolver, plan), gold)
        compare_lexicons(baseline, lexicon)
        return summary
