"""The job to put on a schedule."""

from corefinery.flows import parameters as p
from corefinery.flows.defining import guarded_flow
from corefinery.flows.running import running
from corefinery.flows.stages import induce_flow, train_flow
from corefinery.tasks.artifacts import publish_changes
from corefinery.tasks.reinduce import compare_lexicons, find_baseline, promote_model
from corefinery.tasks.summary import Summary


@guarded_flow("reinduce")
def reinduce_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    annotated: p.OptionalAnnotated = None,
    auxiliary: p.Auxiliary = None,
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
    shared: p.Shared = {"workspace": workspace, "parser": parser, "execution": execution}
    with running(workspace, execution, corpus, annotated, auxiliary) as session:
        baseline = find_baseline(corpus)
        induce_flow(corpus, induction=induction, reading=reading, **shared)
        if annotated:
            train_flow(
                annotated,
                corpus=corpus,
                auxiliary=auxiliary,
                resolver=resolver,
                encoder=encoder,
                start_from=start_from,
                induction=induction,
                reading=reading,
                annotated_reading=annotated_reading,
                **shared,
            )
            promote_model()
        compare_lexicons(baseline)
        publish_changes(session.summary)
        return session.summary
