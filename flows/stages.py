"""A flow for each stage. Run alone, each first runs the stages that it depends on."""

from corefinery.flows import parameters as p
from corefinery.flows.defining import guarded_flow
from corefinery.flows.running import running
from corefinery.resolvers.neural.plan import plan_head
from corefinery.tasks.artifacts import publish_classes, publish_patterns, publish_scores
from corefinery.tasks.checks import check_model, check_output
from corefinery.tasks.evaluate import evaluate_model
from corefinery.tasks.induce import induce_lexicon
from corefinery.tasks.parse import parse_source
from corefinery.tasks.resolve import resolve_corpus
from corefinery.tasks.summary import Summary
from corefinery.tasks.train import (
    choose_lexicon,
    export_model,
    learn_from_labels,
    train_resolver,
)


@guarded_flow("parse")
def parse_flow(
    source: p.Corpus = p.SAMPLE,
    *,
    annotated: p.Labelled = False,
    workspace: p.WorkspaceName = None,
    parser: p.Parser = p.PARSER,
    reading: p.Reading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Parse a source into Parquet. Only new and edited texts are parsed."""
    with running(workspace, execution, source) as session:
        parse_source(source, "annotated" if annotated else "parse", parser, reading)
        return session.summary


@guarded_flow("induce")
def induce_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Find a corpus's appositions, and induce semantic classes and a thesaurus from it."""
    with running(workspace, execution, corpus) as session:
        if "parse" not in session.artifacts:
            parse_flow(
                corpus, workspace=workspace, parser=parser, reading=reading, execution=execution
            )
        publish_classes(induce_lexicon(induction))
        return session.summary


@guarded_flow("train")
def train_flow(
    annotated: p.AnnotatedSource = p.SAMPLE,
    *,
    corpus: p.TrainingCorpus = None,
    auxiliary: p.Auxiliary = None,
    resolver: p.Resolver = "ranker",
    encoder: p.Encoder = p.ENCODER,
    start_from: p.StartFrom = None,
    output: p.Output = None,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Train a resolver on an annotated source's train split, tuning it on dev."""
    check_output(output or None)
    head = plan_head(resolver, encoder, start_from)
    with running(workspace, execution, annotated, corpus, auxiliary) as session:
        shared: p.Shared = {"workspace": workspace, "parser": parser, "execution": execution}
        if "annotated" not in session.artifacts:
            parse_flow(annotated, annotated=True, reading=annotated_reading, **shared)
        if auxiliary:
            parse_source(auxiliary, "auxiliary", parser, annotated_reading)
        if corpus and "induce" not in session.artifacts:
            induce_flow(corpus, induction=induction, reading=reading, **shared)
        lexicon = choose_lexicon()
        publish_patterns(learn_from_labels(lexicon))
        model = train_resolver(resolver, lexicon, head)
        if output:
            export_model(model, output)
        return session.summary


@guarded_flow("evaluate")
def evaluate_flow(
    annotated: p.AnnotatedSource = p.SAMPLE,
    *,
    model: p.ModelName = None,
    workspace: p.WorkspaceName = None,
    evaluation: p.Evaluation = p.EVALUATION,
    parser: p.Parser = p.PARSER,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Resolve annotated documents with a model, and score the result."""
    with running(workspace, execution, annotated) as session:
        if "train" not in session.artifacts:
            check_model(model, workspace)
        if "annotated" not in session.artifacts:
            shared: p.Shared = {"workspace": workspace, "parser": parser, "execution": execution}
            parse_flow(annotated, annotated=True, reading=annotated_reading, **shared)
        publish_scores(evaluate_model(model, evaluation))
        return session.summary


@guarded_flow("resolve")
def resolve_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    model: p.ModelName = None,
    singletons: p.Singletons = False,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Resolve a corpus into mentions and entities, adding its counts to the model's lexicon."""
    with running(workspace, execution, corpus) as session:
        if "train" not in session.artifacts:
            check_model(model, workspace)
        if "induce" not in session.artifacts:
            shared: p.Shared = {"workspace": workspace, "parser": parser, "execution": execution}
            induce_flow(corpus, induction=induction, reading=reading, **shared)
        resolve_corpus(model, singletons)
        return session.summary
