"""How good the semantic classes induced from Reuters-21578 are.

python -m benchmarks.induction [GUM] [--split dev] [--workspace FOLDER]

The commonest induced nouns are checked against model-labelled judgments of how Reuters uses them,
and all classes against GUM's entity types. With `--workspace`, the classes are those induced there,
with and without the smoothing for each use.
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

from benchmarks.corpus_knowledge import Examined, count_triples
from benchmarks.parser_arcs import parser_arcs
from corefinery.appositions.detect import find_appositions
from corefinery.core.parse import Parse
from corefinery.experiments.ng2007.class_accuracy import (
    GoldNouns,
    compare_classes,
    count_gold_nouns,
)
from corefinery.induction.counting import count_name_types
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.settings import PAPER_RULE, ClassSettings
from corefinery.storage.knowledge import find_induced
from corefinery.storage.workspace import Workspace
from corefinery.tasks.models import read_lexicon
from corefinery.training.examples import parse_corpus, read_examples

JUDGMENTS = Path(__file__).parent / "data" / "reuters-nouns.csv"
SPOT_CHECKS = (
    "president",
    "analyst",
    "economist",
    "company",
    "subsidiary",
    "manufacturer",
    "carrier",
)
COMMONEST = 100


def report_commonest(lexicon: Lexicon) -> None:
    """A noun without a judgment counts as wrong."""
    with JUDGMENTS.open(encoding="utf-8") as lines:
        judged = {row["noun"]: row["right_classes"].split() for row in csv.DictReader(lines)}
    induced = [row for row in lexicon.class_table().to_pylist() if row["induced"]]
    commonest = [(row["noun"], row["semantic_class"]) for row in induced[:COMMONEST]]
    wrong = [f"{noun}={label}" for noun, label in commonest if label not in judged.get(noun, [])]
    print(f"  {len(induced)} nouns induced; {len(commonest) - len(wrong)} of the commonest right")
    print("  wrong:", *wrong)
    print("  spot checks:", *(f"{noun}={lexicon.induced_class(noun)}" for noun in SPOT_CHECKS))


def report_gold_types(lexicon: Lexicon, gold: GoldNouns) -> None:
    for row in compare_classes(gold, lexicon):
        print(f"    {row.method}: accuracy {row.accuracy:.1f}, coverage {row.coverage:.1f}")


def induce(corpus: Examined) -> Lexicon:
    return Lexicon(count_name_types(corpus)).with_uses([count_triples(corpus)])


def report(parses: Sequence[Parse], gold: GoldNouns) -> None:
    detected = [(parse, find_appositions(parse)) for parse in parses]
    lexicon = induce(detected)
    from_arcs = induce([(parse, parser_arcs(parse)) for parse in parses])
    variants = {
        "default": lexicon,
        "the paper's rule": lexicon.with_settings(PAPER_RULE),
        "default, from the parser's arcs": from_arcs,
        "the paper's rule, from the parser's arcs": from_arcs.with_settings(PAPER_RULE),
    }
    for name, variant in variants.items():
        print(name)
        report_commonest(variant)
        report_gold_types(variant, gold)
    for tenths in (1, 3):
        share = induce([each for number, each in enumerate(detected) if number % 10 < tenths])
        print(f"default, from {tenths}0% of the stories")
        report_gold_types(share, gold)


def report_workspace(workspace: Workspace, gold: GoldNouns) -> None:
    lexicon = read_lexicon(workspace, find_induced(workspace))
    for settings in (ClassSettings(), ClassSettings(use_smoothing=0)):
        print(f"use_smoothing {settings.use_smoothing}")
        report_gold_types(lexicon.with_settings(settings), gold)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("gum", nargs="?", default="gum")
    options.add_argument("--split", choices=["train", "dev", "test"], default="dev")
    options.add_argument("--workspace")
    arguments = options.parse_args()
    examples = read_examples(arguments.gum, arguments.split)
    gold = count_gold_nouns((example.parse, example.annotation) for example in examples)
    if arguments.workspace:
        report_workspace(Workspace(arguments.workspace), gold)
    else:
        report(list(parse_corpus("reuters-21578")), gold)


if __name__ == "__main__":
    main()
