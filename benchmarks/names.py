"""How often the types and pronouns induced for AllSides' commonest names are right, and the costs.

python -m benchmarks.names ALLSIDES [--stories 800] [--model M]

ALLSIDES is a source of its stories, of which every 31st is read. The judgments are model-labelled.
A name without one, or for which the corpus settles on nothing, counts as wrong. The costs are CPU
time, side by side: of counting names against the rest of induction, and of 100,000 facts.
"""

import argparse
import csv
import random
import string
import tempfile
import time
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from pathlib import Path

import numpy as np

from benchmarks.corpus_knowledge import (
    SAMPLES,
    find_appositions,
    induce_names,
    induce_nouns,
    taught,
)
from corefinery.core.document import Record
from corefinery.core.parse import Parse
from corefinery.formats.readers.facts import read_facts
from corefinery.formats.reading import read_source
from corefinery.knowledge.names import Names
from corefinery.mentions.names import find_names
from corefinery.resolvers.model import Model, load_model
from corefinery.resolving import resolve_parses
from corefinery.training.examples import parse_all

JUDGMENTS = Path(__file__).parent / "data" / "allsides-names.csv"
COMMONEST, STRIDE, FACTS = 200, 31, 100_000


def report_accuracy(parses: Sequence[Parse], names: Names) -> None:
    with JUDGMENTS.open(encoding="utf-8") as lines:
        judged = {row["name"]: row for row in csv.DictReader(lines)}
    documents = Counter(key for parse in parses for key in {name.key for name in find_names(parse)})
    commonest = sorted(documents, key=lambda key: (-documents[key], key))[:COMMONEST]
    for attribute in ("type", "pronouns"):
        found = {key: getattr(names.look_up(key), attribute) or "none" for key in commonest}
        is_right = [found[k] in judged.get(k, {}).get(attribute, "").split() for k in commonest]
        draws = np.random.default_rng(0).choice(is_right, (SAMPLES, len(is_right))).mean(axis=1)
        low, high = 100 * np.percentile(draws, [2.5, 97.5])
        print(f"{attribute}: {100 * np.mean(is_right):.1f}% right [{low:.1f}, {high:.1f}]")
        wrong = (key for key, right in zip(commonest, is_right, strict=True) if not right)
        print("  wrong:", ", ".join(f"{key}={found[key]}" for key in wrong))


def seconds(work: Callable[[], object]) -> float:
    start = time.process_time()
    work()
    return time.process_time() - start


def induce_and_report_cost(parses: Sequence[Parse]) -> Names:
    """Reading and writing files, which the stage does too, are left out."""
    taught(load_model("ranker"), [replace(parses[0])])  # Loads what is loaded once.
    start = time.process_time()
    examined = find_appositions(parses)
    induce_nouns(examined)
    middle = time.process_time()
    names = induce_names(examined)
    rest, own = middle - start, time.process_time() - middle
    print(f"inducing: {rest:.1f} s, and {own / rest:.0%} more for names")
    return names


def report_facts_cost(model: Model, parses: Sequence[Parse], names: Names) -> None:
    """The facts are the corpus's own typed names, and then invented ones."""
    keys = dict.fromkeys(name.key for parse in parses for name in find_names(parse))
    types = {key.replace(" ", ""): (key, names.look_up(key).type) for key in keys}
    rows = [(key.title(), kind) for key, kind in types.values() if kind]
    letters = random.Random(0)
    while len(rows) < FACTS:
        words = ("".join(letters.choices(string.ascii_lowercase, k=7)) for _ in range(2))
        rows.append((" ".join(words).title(), rows[0][1]))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "facts.csv")
        path.write_text("name,type\n" + "".join(f"{name},{kind}\n" for name, kind in rows), "utf-8")
        start = time.process_time()
        facts = read_facts(str(path))
        facts.has_form_beginning("a")
        print(f"reading {len(facts):,} facts: {time.process_time() - start:.1f} s")
    _resolve(replace(model, names=names), parses[-1])  # Loads what is loaded once.
    models = model, model.with_facts(facts), replace(model, names=names)
    times = np.zeros(len(models))
    for parse in parses:
        times += [seconds(partial(_resolve, own, replace(parse))) for own in models]
    stated, induced = times[1:] / times[0] - 1
    print(f"resolving parses: {times[0]:.1f} s; facts {stated:+.0%}, names {induced:+.0%}")


def _resolve(model: Model, parse: Parse) -> None:
    list(resolve_parses(model, [parse]))


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("allsides")
    options.add_argument("--stories", type=int, default=800)
    options.add_argument("--model")
    arguments = options.parse_args()
    records = (each for each in read_source(arguments.allsides) if isinstance(each, Record))
    sample = islice(records, 0, STRIDE * arguments.stories, STRIDE)
    parses = parse_all(record.document for record in sample)
    names = induce_and_report_cost(parses)
    report_accuracy(parses, names)
    report_facts_cost(load_model(arguments.model), parses[:20], names)


if __name__ == "__main__":
    main()
