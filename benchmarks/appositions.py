"""The written-text apposition detector: accuracy from raw text, false alarms and cost.

python -m benchmarks.appositions [SOURCE] [--split dev]
"""

import argparse
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from pathlib import Path

import numpy as np
import spacy

from benchmarks.parser_speed import STOCK_BATCH_SIZE, cpu_seconds
from corefinery.appositions.apposition import Apposition
from corefinery.appositions.detect import find_appositions
from corefinery.core.document import Document, Span
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.training.examples import parse_all, read_examples

Finder = Callable[[Parse], list[Apposition]]

NO_APPOSITIONS = Path(__file__).parent / "data" / "no-appositions.txt"
RESAMPLES = 2000


def parser_arcs(parse: Parse) -> list[Apposition]:
    """The baseline: each `appos` arc, with the subtrees at its ends."""
    first, after = parse.subtree_bounds

    def phrase(token: int, start: int, end: int) -> tuple[int, int, int]:
        while start < token and parse.deprel[start] in ("punct", "case", "cc", "mark"):
            start += 1
        while end > token + 1 and parse.upos[end - 1] == "PUNCT":
            end -= 1
        return start, end, token

    arcs = [(int(parse.head[t]), t) for t in np.flatnonzero(parse.deprel == "appos").tolist()]
    return [
        Apposition(
            *phrase(left, first[left], first[right]),
            *phrase(right, first[right], after[right]),
            "apposition",
            1,
        )
        for left, right in arcs
        if left < first[right]
    ]


def count_pairs(example: Example, find: Finder) -> tuple[int, int, int]:
    """The pairs that are right, found and gold. Both spans must be exact, in either order."""
    start, end = example.parse.start.tolist(), example.parse.end.tolist()
    found = {
        frozenset(
            Span(start[first], end[after - 1])
            for first, after in (
                (a.head_first, a.head_after),
                (a.attribute_first, a.attribute_after),
            )
        )
        for a in find(example.parse)
    }
    gold = set(map(frozenset, example.annotation.appositions))
    return len(found & gold), len(found), len(gold)


def report_accuracy(name: str, examples: Sequence[Example], find: Finder) -> None:
    counts = np.array([count_pairs(example, find) for example in examples])
    right, found, gold = counts.sum(axis=0)
    draws = np.random.default_rng(0).integers(len(counts), size=(RESAMPLES, len(counts)))
    resampled = counts[draws].sum(axis=1)
    low, high = np.percentile(200 * resampled[:, 0] / resampled[:, 1:].sum(axis=1), [2.5, 97.5])
    print(
        f"{name}: precision {100 * right / found:.1f}, recall {100 * right / gold:.1f} of {gold}, "
        f"F1 {200 * right / (found + gold):.1f} (95% interval {low:.0f} to {high:.0f})"
    )


def report_false_alarms(name: str, find: Finder) -> None:
    documents, kind = [], ""
    for line in NO_APPOSITIONS.read_text("utf-8").splitlines():
        if line.startswith("## "):
            kind = line.removeprefix("## ")
        else:
            documents.append(Document(kind, line))
    alarms: Counter[str] = Counter()
    for document, parse in zip(documents, parse_all(documents), strict=True):
        alarms[document.id] += bool(find(parse))
    print(f"{name}: fires on {alarms.total()} of {len(documents)} lines with none: {dict(alarms)}")


def report_cost(parses: Sequence[Parse]) -> None:
    nlp = spacy.load(find_spacy_model(None).folder)
    stock = cpu_seconds(nlp.pipe([parse.text for parse in parses], batch_size=STOCK_BATCH_SIZE))
    # The detector pays for the columns that a parse derives on first use.
    fresh = [replace(parse) for parse in parses]
    ours = cpu_seconds(map(find_appositions, fresh))
    print(f"cost: {ours:.2f} CPU-seconds, {100 * ours / stock:.1f}% of stock spaCy's parse")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", nargs="?", default="gum")
    options.add_argument("--split", choices=["dev", "test"], default="dev")
    arguments = options.parse_args()
    examples = read_examples(arguments.source, arguments.split, raw=True)
    finders: dict[str, Finder] = {"detector": find_appositions, "parser's arcs": parser_arcs}
    for name, find in finders.items():
        report_accuracy(name, examples, find)
        report_false_alarms(name, find)
    report_cost([example.parse for example in examples])


if __name__ == "__main__":
    main()
