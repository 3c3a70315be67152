"""Choose the unlabelled text that `accurate` labels for the `fast` model, as one JSONL file.

It takes the openings of many documents, for the sake of many names and topics, and only those with
pronouns to learn from. A smaller `--words` gives the beginning of what a larger one gives.

A language model has labelled the earlier openings, and `model_labels.parquet` holds its clusters as
offsets alone. With `--supplement`, those texts go to that file instead, with their clusters.
It has also labelled the appositions of some sentences, which `--appositions` joins into texts.
"""

import argparse
import hashlib
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import islice
from pathlib import Path
from typing import Any

import pyarrow.parquet as pq

from corefinery.core.document import Document, Record
from corefinery.formats.reading import read_source
from corefinery.formats.splits import read_annotated

MODEL_LABELS = Path(__file__).with_name("model_labels.parquet")
APPOSITION_LABELS = Path(__file__).with_name("apposition_labels.parquet")
_SENTENCES_A_TEXT = 7
_FULL_WORDS = {"allsides": 1_300_000, "wikipedia": 750_000, "slate": 450_000, "reuters": 450_000}
"""Each source's share is in proportion to these."""
_EXCERPT_WORDS = (70, 70, 370, 370, 370, 370, 370, 370, 750)
_TRAINING_EXCERPT_WORDS = 400
_SPOKEN_OR_FICTION = ("conversation", "court", "fiction", "interview", "podcast", "vlog")
_MIN_WORDS = 30
_MIN_PRONOUN_SHARE = 0.02
_OVERLAP_WORDS = 10
_THIRD_PERSON = frozenset({"he", "him", "his", "she", "her", "it", "its", "they", "them", "their"})
_WORD = re.compile("[a-z0-9]+")
_SENTENCE_END = re.compile(r'[a-z][.?!]["”’]?(?=\s+[A-Z"“])')

Row = dict[str, Any]
Excerpt = tuple[float, str, str]
"""How far through its source's share it comes, its id and its text."""


def word_runs(text: str) -> set[int]:
    """Two texts overlap if they share one of these."""
    words = _WORD.findall(text.lower())
    return set(map(hash, zip(*(words[start:] for start in range(_OVERLAP_WORDS)), strict=False)))


def choose_openings(name: str, documents: Iterable[Document], held_out: set[int]) -> list[Excerpt]:
    chosen, total = [], 0
    for document in sorted(documents, key=lambda each: _shuffle_key(each.id)):
        if total >= _FULL_WORDS[name]:
            break
        size = _EXCERPT_WORDS[_shuffle_key(document.id + "#") % len(_EXCERPT_WORDS)]
        words = _WORD.findall((text := _opening(document.text, size)).lower())
        pronouns = sum(word in _THIRD_PERSON for word in words)
        is_useful = len(words) >= _MIN_WORDS and pronouns >= _MIN_PRONOUN_SHARE * len(words)
        if is_useful and held_out.isdisjoint(word_runs(document.text)):
            chosen.append((total / _FULL_WORDS[name], f"{name}/{document.id}", text))
            total += len(text.split())
    return chosen


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def add_model_labels(rows: Iterable[Row], labels: Path) -> tuple[list[Row], list[Row]]:
    """The rows that have no labels, and the others as an annotated source's."""
    known = {row["digest"]: row["clusters"] for row in pq.read_table(labels).to_pylist()}
    unlabelled, labelled = [], []
    for row in rows:
        if (clusters := known.get(text_digest(row["text"]))) is None:
            unlabelled.append(row)
        else:
            labelled.append(row | {"split": "train", "clusters": clusters})
    return unlabelled, labelled


def apposition_texts(rows: Iterable[Row], labels: Path) -> Iterator[Row]:
    """The labelled sentences, joined into texts that about fill an encoder's window."""
    texts = {text_digest(row["text"]): row["text"] for row in rows}
    known = [each for each in pq.read_table(labels).to_pylist() if each["digest"] in texts]
    for split in ("train", "dev"):
        sentences = [each for each in known if each["split"] == split]
        for number, first in enumerate(range(0, len(sentences), _SENTENCES_A_TEXT)):
            text, pairs = "", []
            for each in sentences[first : first + _SENTENCES_A_TEXT]:
                pairs += [
                    {role: {"start": len(text) + start, "end": len(text) + end}
                     for role, (start, end) in pair.items()}
                    for pair in each["appositions"]
                ]  # fmt: skip
                text += texts[each["digest"]][each["start"] : each["end"]]
                text += " " if text.endswith(".") and number % 2 else "\n\n"
            labelled = {"split": split, "clusters": [], "appositions": pairs}
            yield {"id": f"{split}/{number}", "text": text, **labelled}


def _write(rows: Sequence[Row], path: Path) -> None:
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text("".join(f"{json.dumps(row)}\n" for row in rows), "utf-8")
    print(f"{sum(len(row['text'].split()) for row in rows):,} words in {path}")


def _opening(text: str, size: int) -> str:
    words = list(islice(re.finditer(r"\S+", text), size + 1))
    if len(words) <= size:
        return text
    ends = [match.end() for match in _SENTENCE_END.finditer(text[: words[-1].end()])]
    return text[: ends[-1]] if ends else ""


def _cut_up(name: str, document: Document) -> Iterator[tuple[str, str]]:
    start = number = 0
    for sentence in document.sentences or ():
        if (
            len((text := document.text[start : sentence[-1].end]).split())
            >= _TRAINING_EXCERPT_WORDS
        ):
            yield f"{name}/{document.id}/{number}", text.strip()
            start, number = sentence[-1].end, number + 1


def _shuffle_key(name: str) -> int:
    return int(hashlib.sha256(name.encode()).hexdigest()[:8], 16)


def _documents(source: str) -> Iterator[Document]:
    return (each.document for each in read_source(source) if isinstance(each, Record))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("output", type=Path)
    options.add_argument("--supplement", type=Path, metavar="OUTPUT")
    options.add_argument("--appositions", type=Path, metavar="OUTPUT")
    options.add_argument("--words", type=int, required=True)
    for name in (*_FULL_WORDS, "litbank", "ontogum"):
        options.add_argument(f"--{name}", required=True, metavar="SOURCE")
    options.add_argument(
        "--held-out",
        nargs="+",
        type=Path,
        required=True,
        help="Files of other dev and test sets: JSONL with `text`, or any other text.",
    )
    arguments = options.parse_args()

    held_out: set[int] = set()
    for path in arguments.held_out:
        text = path.read_text("utf-8")
        if path.suffix == ".jsonl":
            text = " ".join(json.loads(line)["text"] for line in text.strip().split("\n"))
        held_out |= word_runs(text)
    training: list[tuple[str, str]] = []
    for name in ("litbank", "ontogum"):
        for record in read_annotated(getattr(arguments, name)):
            if isinstance(record, Record) and record.split != "train":
                held_out |= word_runs(record.document.text)
            elif isinstance(record, Record) and (
                name == "litbank" or record.document.genre in _SPOKEN_OR_FICTION
            ):
                training += _cut_up(name, record.document)
    training.sort(key=lambda each: _shuffle_key(each[0]))
    excerpts = [(place / len(training), *each) for place, each in enumerate(training)]
    for name in _FULL_WORDS:
        excerpts += choose_openings(name, _documents(getattr(arguments, name)), held_out)

    rows: list[Row] = []
    total = 0
    for _, name, text in sorted(excerpts):
        if total < arguments.words:
            rows.append({"id": name, "text": text})
            total += len(text.split())
    if arguments.appositions:
        _write([*apposition_texts(rows, APPOSITION_LABELS)], arguments.appositions)
    if arguments.supplement:
        rows, labelled = add_model_labels(rows, MODEL_LABELS)
        _write(labelled, arguments.supplement)
    _write(rows, arguments.output)


if __name__ == "__main__":
    main()
