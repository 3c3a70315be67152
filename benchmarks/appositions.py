"""The apposition detectors on written text: accuracy from raw text, false alarms and cost.

python -m benchmarks.appositions gum --split dev test [--titles appositions.jsonl]
"""

import argparse
from collections import Counter
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path

import spacy

from benchmarks.apposition_scores import THRESHOLDS, Trial, count, describe
from benchmarks.parser_arcs import parser_arcs
from benchmarks.parser_speed import STOCK_BATCH_SIZE, cpu_seconds
from corefinery.appositions.detect import bundled_detector, find_appositions
from corefinery.appositions.neural import reader
from corefinery.appositions.written import detector
from corefinery.core.apposition import Apposition, Kind
from corefinery.core.document import Document
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.resolvers.model import load_model
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.training.apposition_labels import labelled_pairs
from corefinery.training.examples import parse_all, read_examples
from corefinery.training.labelling import as_neural

Finder = Callable[[Parse], list[Apposition]]

NO_APPOSITIONS = Path(__file__).parent / "data" / "no-appositions.txt"


def network_finder(resolver: NeuralResolver) -> Finder:
    return lambda parse: next(resolver.find_appositions([parse], THRESHOLDS[0]))


def pair_trial(example: Example, find: Finder, kind: Kind = "apposition") -> Trial:
    """Both spans must be exact, in either order."""
    parse, pairs = example.parse, example.annotation.appositions
    found = [each for each in find(parse) if each.kind == kind]

    def above(threshold: float) -> set[Hashable]:
        return {frozenset(each.spans(parse)) for each in found if each.confidence >= threshold}

    wanted = (each for each in labelled_pairs(parse, pairs) if kind != "title" or each.is_title)
    return Trial(example.id, above, {frozenset(each[:2]) for each in wanted})


def report_false_alarms(name: str, find: Finder, threshold: float) -> None:
    documents, kind = [], ""
    for line in NO_APPOSITIONS.read_text("utf-8").splitlines():
        if line.startswith("## "):
            kind = line.removeprefix("## ")
        else:
            documents.append(Document(kind, line))
    alarms: Counter[str] = Counter()
    for document, parse in zip(documents, parse_all(documents), strict=True):
        alarms[document.id] += any(each.confidence >= threshold for each in find(parse))
    print(f"{name}: fires on {alarms.total()} of {len(documents)} lines with none: {dict(alarms)}")


def report_cost(parses: Sequence[Parse]) -> None:
    nlp = spacy.load(find_spacy_model(None).folder)
    stock = cpu_seconds(nlp.pipe([parse.text for parse in parses], batch_size=STOCK_BATCH_SIZE))
    # The detector pays for the columns that a parse derives on first use.
    fresh = [replace(parse) for parse in parses]
    ours = cpu_seconds(map(find_appositions, fresh))
    print(f"forests: {ours:.2f} CPU-seconds, {100 * ours / stock:.1f}% of stock spaCy's parse")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", nargs="?", default="gum")
    options.add_argument("--split", nargs="+", choices=["train", "dev", "test"], default=["dev"])
    options.add_argument("--model")
    options.add_argument("--titles", metavar="SOURCE", help="its dev split has titles labelled")
    arguments = options.parse_args()
    splits = {split: read_examples(arguments.source, split, raw=True) for split in arguments.split}
    network = network_finder(as_neural(load_model(arguments.model)))
    forests = partial(bundled_detector().find, min_confidence=THRESHOLDS[0])
    for name, find, threshold in (
        ("network", network, reader.MIN_CONFIDENCE),
        ("forests", forests, detector.MIN_CONFIDENCE),
        ("parser's arcs", parser_arcs, 0),
    ):
        for split, examples in splits.items():
            trials = (pair_trial(example, find) for example in examples)
            print(f"{name}, {split}: {describe(count(trials, threshold))}")
        report_false_alarms(name, find, threshold)
    if arguments.titles:
        titled = [pair_trial(e, network, "title") for e in read_examples(arguments.titles, "dev")]
        print(f"network, titles: {describe(count(titled, reader.MIN_CONFIDENCE))}")
    report_cost([example.parse for example in splits[arguments.split[-1]]])


if __name__ == "__main__":
    main()
