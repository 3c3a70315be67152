"""Annotated corpora as the benchmarks use them: parsed, and scored."""

from collections.abc import Iterable, Sequence

from corefinery.document import Document, Record, Split
from corefinery.errors import CorefineryError, Failure
from corefinery.formats.splits import read_annotated
from corefinery.model import Model
from corefinery.parse import Parse
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.resolution import Example
from corefinery.scoring.scores import Scores, score_clusters
from corefinery.scoring.settings import ScoreSettings


def parse_all(documents: Iterable[Document]) -> list[Parse]:
    """Parse with the default parser. A failure would bias a score, so it stops the benchmark."""
    parses = []
    for parse in load_parser(ParserSettings()).parse(documents):
        if isinstance(parse, Failure):
            raise CorefineryError(f"{parse.document_id}: {parse.reason}")
        parses.append(parse)
    return parses


def read_examples(source: str, split: Split, *, raw: bool = False) -> list[Example]:
    """With `raw`, the parser gets the text alone: no tokens, sentences or speakers."""
    records = [r for r in read_annotated(source) if isinstance(r, Record) and r.split == split]
    documents = [Document(r.document.id, r.document.text) if raw else r.document for r in records]
    return [
        Example(record.document.id, record.document.genre, parse, record.annotation)
        for record, parse in zip(records, parse_all(documents), strict=True)
        if record.annotation
    ]


def score_model(model: Model, examples: Sequence[Example], settings: ScoreSettings) -> Scores:
    answers = (
        (example.annotation.clusters, model.resolve(example.parse).clusters(example.parse))
        for example in examples
    )
    return score_clusters(answers, settings)
