"""Copy parts of a corpus, and score a model on an annotated one."""

import json
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any

from corefinery.core.document import Record
from corefinery.core.resolution import Example
from corefinery.formats.reading import read_source
from corefinery.resolvers.model import Model
from corefinery.scoring.scores import Scores, score_clusters
from corefinery.scoring.settings import ScoreSettings

Row = dict[str, Any]


def read_rows(source: str) -> Iterator[Row]:
    for record in (each for each in read_source(source) if isinstance(each, Record)):
        yield {"id": record.document.id, "text": record.document.text, **record.metadata}


def first_words(rows: Iterator[Row], words: int) -> Iterator[Row]:
    while words > 0 and (row := next(rows, None)):
        words -= len(row["text"].split())
        yield row


def write_rows(rows: Iterable[Row], path: Path) -> Path:
    with path.open("w") as file:
        file.writelines(json.dumps(row, default=str) + "\n" for row in rows)
    return path


def score_model(model: Model, examples: Sequence[Example], settings: ScoreSettings) -> Scores:
    answers = (
        (example.annotation.clusters, model.resolve(example.parse).clusters(example.parse))
        for example in examples
    )
    return score_clusters(answers, settings)
