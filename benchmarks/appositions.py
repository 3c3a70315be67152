"""The apposition detectors on written text: accuracy from raw text, false alarms and cost.

    python -m benchmarks.appositions gum --split train dev [--titles appositions.jsonl]

On several splits, thresholds are also cross-validated. `--refit` then trains the forests again for
each fold, since the bundled ones have learned from the train split.
"""

import argparse
from collections import Counter
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import chain
from pathlib import Path

import numpy as np
import spacy

from benchmarks.apposition_scores import FOLDS, THRESHOLDS, Trial, count, cross_validate, describe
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
from corefinery.training.appositions import train_phrase_stage, train_written_detector
from corefinery.training.bundled.written_detector import teach
from corefinery.training.examples import parse_all, parse_corpus, read_examples

Finder = Callable[[Parse], list[Apposition]]

NO_APPOSITIONS = Path(__file__).parent / "data" / "no-appositions.txt"


def network_finder(model: str | None) -> Finder:
    resolver = load_model(model).linker
    assert isinstance(resolver, NeuralResolver)
    return lambda parse: next(resolver.find_appositions([parse], THRESHOLDS[0]))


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


def pair_trial(example: Example, find: Finder, kind: Kind = "apposition") -> Trial:
    """Both spans must be exact, in either order."""
    parse, pairs = example.parse, example.annotation.appositions
    found = [each for each in find(parse) if each.kind == kind]

    def above(threshold: float) -> set[Hashable]:
        return {frozenset(each.spans(parse)) for each in found if each.confidence >= threshold}

    wanted = (each for each in labelled_pairs(parse, pairs) if kind != "title" or each.is_title)
    return Trial(example.id, above, {frozenset(each[:2]) for each in wanted})


def refitted_trials(examples: Sequence[Example], corpus: str) -> Iterator[Trial]:
    taught = list(teach(parse_corpus(corpus)))
    for fold in range(FOLDS):
        others = [(e.parse, e.annotation) for n, e in enumerate(examples) if n % FOLDS != fold]
        forests = train_written_detector(
            train_phrase_stage(others), bundled_detector().lexicon, taught
        )
        find = partial(forests.find, min_confidence=THRESHOLDS[0])
        yield from (pair_trial(example, find) for example in examples[fold::FOLDS])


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
    options.add_argument("--refit", metavar="CORPUS", help="the text that the network labels")
    arguments = options.parse_args()
    splits = {split: read_examples(arguments.source, split, raw=True) for split in arguments.split}
    network = network_finder(arguments.model)
    forests = partial(bundled_detector().find, min_confidence=THRESHOLDS[0])
    for name, find, threshold in (
        ("network", network, reader.MIN_CONFIDENCE),
        ("forests", forests, detector.MIN_CONFIDENCE),
        ("parser's arcs", parser_arcs, 0),
    ):
        trials = {split: [pair_trial(e, find) for e in own] for split, own in splits.items()}
        for split, own in trials.items():
            print(f"{name}, {split}: {describe(count(own, threshold))}")
        if len(splits) > 1 and find is network:
            print(f"{name}, cross-validated: {cross_validate([*chain(*trials.values())])}")
        report_false_alarms(name, find, threshold)
    if arguments.refit:
        refitted = list(refitted_trials([*chain(*splits.values())], arguments.refit))
        print(f"forests, cross-validated: {cross_validate(refitted)}")
    if arguments.titles:
        titled = [pair_trial(e, network, "title") for e in read_examples(arguments.titles, "dev")]
        print(f"network, titles: {describe(count(titled, reader.MIN_CONFIDENCE))}")
    report_cost([example.parse for example in splits[arguments.split[-1]]])


if __name__ == "__main__":
    main()
