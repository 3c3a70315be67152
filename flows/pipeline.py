"""The main job."""

from corefinery.flows import parameters as p
from corefinery.flows.defining import guarded_flow
from corefinery.flows.running import running
from corefinery.flows.stages import evaluate_flow, induce_flow, parse_flow, resolve_flow, train_flow
from corefinery.storage.promotions import TRAINED
from corefinery.tasks.checks import check_model
from corefinery.tasks.summary import Summary


@guarded_flow("pipeline")
def pipeline_flow(
    corpus: p.PipelineCorpus = None,
    *,
    annotated: p.OptionalAnnotated = None,
    model: p.ModelName = None,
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
    """Parse a corpus, induce its lexicon and resolve it.

    Given an annotated source, also train a resolver (unless a model is named) and evaluate it.
    """
    if not corpus and not annotated:
        corpus = annotated = p.SAMPLE
    shared: p.Shared = {"workspace": workspace, "parser": parser, "execution": execution}
    with running(workspace, execution, corpus, annotated) as session:
        check_model(model, workspace)
        if corpus:
            parse_flow(corpus, reading=reading, **shared)
        if annotated:
            parse_flow(annotated, annotated=True, reading=annotated_reading, **shared)
        if corpus:
            induce_flow(corpus, induction=induction, reading=reading, **shared)
        if annotated and not model:
            train_flow(
                annotated,
                corpus=corpus,
                resolver=resolver,
                encoder=encoder,
                start_from=start_from,
                induction=induction,
                reading=reading,
                annotated_reading=annotated_reading,
                **shared,
            )
            model = TRAINED
        if annotated:
            evaluate_flow(
                annotated,
                model=model,
                evaluation=evaluation,
                annotated_reading=annotated_reading,
                **shared,
            )
        if corpus:
            resolve_flow(
                corpus,
                model=model,
                singletons=singletons,
                induction=induction,
                reading=reading,
                **shared,
            )
        return session.summary
