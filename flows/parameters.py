"""The flows' parameters, as Prefect's forms show them."""

from typing import Annotated, Any

from pydantic import Field

from corefinery.formats.options import ReadOptions
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.registry import ResolverName
from corefinery.tasks.settings import EvaluationSettings, Execution, InductionSettings
from corefinery.training.settings import (
    ADAPTATION_WORDS,
    MIN_ADAPTATION_WORDS,
    DistillationSettings,
)

SAMPLE = "sample"
PARSER = ParserSettings()
ENCODER = EncoderSettings()
READING = ReadOptions()
INDUCTION = InductionSettings()
EVALUATION = EvaluationSettings()
EXECUTION = Execution()
DISTILLATION = DistillationSettings()
TEACHER = "accurate"
STUDENT = "fast"
WORDS = ADAPTATION_WORDS

_RAW = "A file, folder, glob, archive or URL of text, or one of sample, reuters-21578."
_LABELLED = "Documents with coreference labels: a path, or one of sample, gum, ontogum, litbank."


def titled(title: str, description: str) -> Any:
    # Prefect replaces a field's own `title` with the parameter's name.
    return Field(description=description, json_schema_extra={"title": title})


Corpus = Annotated[str, Field(min_length=1), titled("Corpus", _RAW)]
AnnotatedSource = Annotated[str, Field(min_length=1), titled("Annotated source", _LABELLED)]
PipelineCorpus = Annotated[
    str | None, titled("Corpus", f"{_RAW} With no source at all, everything runs on the sample.")
]
TrainingCorpus = Annotated[
    str | None,
    titled("Corpus", "Text to induce the model's lexicon from. Empty means the bundled lexicon."),
]
OptionalAnnotated = Annotated[
    str | None, titled("Annotated source", f"{_LABELLED} Empty means that nothing is trained.")
]
Auxiliary = Annotated[
    str | None,
    titled(
        "Auxiliary source",
        "A second annotation, with all mentions and entity types, such as gum beside ontogum.",
    ),
]
Labelled = Annotated[
    bool, titled("Annotated", "Read the source's coreference labels and splits too.")
]
ModelName = Annotated[
    str | None,
    titled(
        "Model",
        "A model folder; fast, accurate or ranker; or this workspace's trained, promoted, v1, v2 "
        "and so on. Empty means fast, unless the run trains one.",
    ),
]
FactsFile = Annotated[
    str | None,
    titled("Facts", "What you know of names: a CSV, TSV, JSONL or Parquet file, or its URL."),
]
Resolver = Annotated[
    ResolverName,
    titled("Resolver", "The kind of resolver to train."),
]
Encoder = Annotated[EncoderSettings, titled("Encoder", "What the neural resolver reads.")]
StartFrom = Annotated[
    str | None,
    titled("Start from", "A neural model to go on training: accurate, or a model folder."),
]
Teacher = Annotated[
    str, Field(min_length=1), titled("Teacher", "A neural model: accurate, or a model folder.")
]
Distillation = Annotated[DistillationSettings, titled("The student", "How it learns.")]
StartFromStudent = Annotated[
    str | None, titled("Start from", "A student to go on training: fast, or a model folder.")
]
Supplement = Annotated[
    str | None,
    titled(
        "Supplement", "More labelled documents, which are all trained on, whatever their split."
    ),
]
Appositions = Annotated[
    str | None,
    titled("Appositions", "Texts with labelled appositions and titles, to learn to find those."),
]
Corrections = Annotated[
    str | None,
    titled("Corrections", "A few documents with the right clusters, such as edited output."),
]
Words = Annotated[
    int, Field(ge=MIN_ADAPTATION_WORDS), titled("Words", "How much of the corpus to learn from.")
]
Student = Annotated[
    str, Field(min_length=1), titled("Model", "The model to adapt: fast, or one adapted from it.")
]
Adapt = Annotated[
    bool, titled("Adapt", "Also teach the fast model this corpus, which needs no labels.")
]
Output = Annotated[
    str | None, titled("Output folder", "Also save the model here, outside the workspace.")
]
Singletons = Annotated[bool, titled("Singletons", "Also list entities that have one mention.")]
WorkspaceName = Annotated[
    str | None,
    titled(
        "Workspace",
        "The folder or URL of the tables. Empty means COREFINERY_WORKSPACE, or .corefinery.",
    ),
]
Parser = Annotated[ParserSettings, titled("Parser", "Which parser reads the text.")]
Reading = Annotated[ReadOptions, titled("Reading", "How the source's files are read.")]
CorpusReading = Annotated[ReadOptions, titled("Reading the corpus", "How its files are read.")]
AnnotatedReading = Annotated[
    ReadOptions, titled("Reading the annotated source", "How its files are read.")
]
Induction = Annotated[InductionSettings, titled("Induction", "How counts become a lexicon.")]
Evaluation = Annotated[EvaluationSettings, titled("Evaluation", "What is scored, and how.")]
Running = Annotated[Execution, titled("Execution", "Where and how the work runs.")]
