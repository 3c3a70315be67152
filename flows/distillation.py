"""A teacher labels a corpus, and a small model learns from it."""

from corefinery.flows import parameters as p
from corefinery.flows.defining import downstream, guarded_flow, running
from corefinery.flows.stages import parse
from corefinery.formats.readers.facts import read_facts
from corefinery.tasks.adapt import adapt_model, find_student
from corefinery.tasks.distil import distil_model
from corefinery.tasks.label import label_corpus
from corefinery.tasks.models import export_model, find_teacher
from corefinery.tasks.parse import ParseStage
from corefinery.tasks.runtime.checks import check_output
from corefinery.tasks.runtime.stage import Artifact
from corefinery.tasks.runtime.summary import Summary
from corefinery.training.plan import plan_student

label = downstream("label", label_corpus)
adapt = downstream("adapt", adapt_model)


@guarded_flow("label")
def label_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    teacher: p.Teacher = p.TEACHER,
    workspace: p.WorkspaceName = None,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Store a teacher's mentions and probabilities for a corpus. Only new texts are labelled."""
    with running(workspace, execution, corpus) as summary:
        model = find_teacher(teacher)
        label_corpus(parse(corpus, "parse", parser, reading), model)
        return summary


@guarded_flow("distil")
def distil_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    annotated: p.AnnotatedSource = p.SAMPLE,
    auxiliary: p.Auxiliary = None,
    supplement: p.Supplement = None,
    appositions: p.Appositions = None,
    teacher: p.Teacher = p.TEACHER,
    distillation: p.Distillation = p.DISTILLATION,
    start_from: p.StartFromStudent = None,
    output: p.Output = None,
    workspace: p.WorkspaceName = None,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Train a small, fast model on a teacher's labels of a corpus, and on gold labels."""
    check_output(output or None)
    plan = plan_student(distillation, start_from)
    extras: dict[ParseStage, str | None] = {
        "auxiliary": auxiliary,
        "supplement": supplement,
        "appositions": appositions,
    }
    with running(workspace, execution, corpus, annotated, *extras.values()) as summary:
        model = find_teacher(teacher)
        gold = parse(annotated, "annotated", parser, annotated_reading)
        more: dict[str, Artifact] = {
            role: parse(source, role, parser, annotated_reading)
            for role, source in extras.items()
            if source
        }
        parsed = parse(corpus, "parse", parser, reading)
        labels = label(parsed, model)
        student = distil_model(parsed, labels, model, gold, more, plan, distillation, parser)
        if output:
            export_model(student, output)
        return summary


@guarded_flow("adapt")
def adapt_flow(
    corpus: p.Corpus = p.SAMPLE,
    *,
    words: p.Words = p.WORDS,
    corrections: p.Corrections = None,
    facts: p.FactsFile = None,
    model: p.Student = p.STUDENT,
    teacher: p.Teacher = p.TEACHER,
    output: p.Output = None,
    workspace: p.WorkspaceName = None,
    parser: p.Parser = p.PARSER,
    reading: p.CorpusReading = p.READING,
    annotated_reading: p.AnnotatedReading = p.READING,
    execution: p.Running = p.EXECUTION,
) -> Summary:
    """Teach the fast model a corpus from a teacher's labels, and promote it unless it is worse."""
    check_output(output or None)
    with running(workspace, execution, corpus, corrections) as summary:
        start, tutor = find_student(model), find_teacher(teacher)
        stated = read_facts(facts) if facts else None
        gold = parse(corrections, "supplement", parser, annotated_reading) if corrections else None
        parsed = parse(corpus, "parse", parser, reading)
        adapted = adapt_model(parsed, words, gold, stated, start, tutor, parser)
        if output:
            export_model(adapted, output)
        return summary
