"""The stages as downstream flow runs, and a public flow for each that runs what it needs first."""

from corefinery.flows import parameters as p
from corefinery.flows.defining import downstream, guarded_flow, running
from corefinery.formats.readers.facts import read_facts
from corefinery.resolvers.registry import ResolverName
from corefinery.storage.manifests import Manifest
from corefinery.tasks.comparison import compare_with_default
from corefinery.tasks.evaluate import evaluate_model
from corefinery.tasks.induce import induce_lexicon
from corefinery.tasks.learn import learn_from_labels
from corefinery.tasks.link import link_corpus
from corefinery.tasks.models import export_model, find_bundled_lexicon, find_model
from corefinery.tasks.parse import parse_source
from corefinery.tasks.resolve import resolve_corpus
from corefinery.tasks.runtime.checks import check_model, check_output
from corefinery.tasks.runtime.stage import Artifact
from corefinery.tasks.runtime.summary import Summary
from corefinery.tasks.train import train_resolver
from corefinery.training.plan import NetworkPlan, plan_network


def learn_and_train(
    annotated: Artifact,
    auxiliary: Artifact | None,
    lexicon: Manifest | None,
    resolver: ResolverName,
    plan: NetworkPlan | None,
) -> Artifact:
    """Tabulate what the labels teach, and train a model. No lexicon means the bundled one."""
    lexicon = lexicon or find_bundled_lexicon()
    learn_from_labels(annotated, lexicon)
    return train_resolver(annotated, auxiliary, lexicon, resolver, plan)


parse = downstream("parse", parse_source)
induce = downstream("induce", induce_lexicon)
train = downstream("train", learn_and_train)
evaluate = downstream("evaluate", evaluate_model)
resolve = downstream("resolve", resolve_corpus)
link = downstream("link", link_corpus)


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
    with running(workspace, execution, source) as summary:
        parse_source(source, "annotated" if annotated else "parse", parser, reading)
        return summary


@guarded_flow("induce")
def induce_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    facts: p.FactsFile = None,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Induce semantic classes, a thesaurus and what is said of names from a corpus."""
    with running(workspace, execution, corpus) as summary:
        stated = read_facts(facts) if facts else None
        induce_lexicon(parse(corpus, "parse", parser, reading), induction, stated)
        return summary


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
    plan = plan_network(resolver, encoder, start_from)
    with running(workspace, execution, annotated, corpus, auxiliary) as summary:
        gold = parse(annotated, "annotated", parser, annotated_reading)
        second = parse(auxiliary, "auxiliary", parser, annotated_reading) if auxiliary else None
        lexicon = induce(parse(corpus, "parse", parser, reading), induction) if corpus else None
        model = learn_and_train(gold, second, lexicon, resolver, plan)
        compare_with_default(model, gold)
        if output:
            export_model(model, output)
        return summary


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
    with running(workspace, execution, annotated) as summary:
        check_model(model, workspace)
        gold = parse(annotated, "annotated", parser, annotated_reading)
        evaluate_model(gold, find_model(model), evaluation)
        return summary


@guarded_flow("resolve")
def resolve_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    model: p.ModelName = None,
    facts: p.FactsFile = None,
    singletons: p.Singletons = False,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Resolve a corpus into mentions and entities, adding its counts to the model's lexicon."""
    with running(workspace, execution, corpus) as summary:
        check_model(model, workspace)
        stated = read_facts(facts) if facts else None
        parsed = parse(corpus, "parse", parser, reading)
        lexicon = induce(parsed, induction, stated)
        resolve_corpus(parsed, find_model(model), lexicon, singletons)
        return summary


@guarded_flow("link")
def link_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    model: p.ModelName = None,
    facts: p.FactsFile = None,
    singletons: p.Singletons = False,
    workspace: p.WorkspaceName = None,
    induction: p.Induction = p.INDUCTION,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Resolve a corpus, and join its documents' entities into those of the whole corpus."""
    with running(workspace, execution, corpus) as summary:
        check_model(model, workspace)
        stated = read_facts(facts) if facts else None
        parsed = parse(corpus, "parse", parser, reading)
        lexicon = induce(parsed, induction, stated)
        link_corpus(resolve(parsed, find_model(model), lexicon, singletons))
        return summary
