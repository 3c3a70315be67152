"""F1 on GAP (Webster et al., 2018), from raw text, overall and by the pronoun's gender.

python -m benchmarks.gap gap-development.tsv [--model M]

The model is not told the two names. A name counts as chosen when the pronoun's cluster has a
mention whose head lies in that name, or that is the same words elsewhere in the snippet.
"""

import argparse
import csv
from collections.abc import Sequence
from pathlib import Path

from sklearn.metrics import f1_score

from corefinery.core.document import Clusters, Document
from corefinery.resolvers.model import load_model
from corefinery.training.examples import parse_all

PRONOUNS = {"masculine": ("he", "him", "his"), "feminine": ("she", "her", "hers")}


def choices(row: dict[str, str], clusters: Clusters) -> list[bool]:
    start = int(row["Pronoun-offset"])
    pronoun = (start, start + len(row["Pronoun"]))
    cluster = next((c for c in clusters if any((m.start, m.end) == pronoun for m in c)), ())

    def is_chosen(name: str, offset: int) -> bool:
        return any(
            (mention.head and offset <= mention.head.start < offset + len(name))
            or row["Text"][mention.start : mention.end] == name
            for mention in cluster
        )

    return [is_chosen(row[name], int(row[f"{name}-offset"])) for name in "AB"]


def report(rows: Sequence[dict[str, str]], answers: Sequence[Clusters]) -> None:
    for title, pronouns in {"overall": sum(PRONOUNS.values(), ()), **PRONOUNS}.items():
        gold, chosen = [], []
        for row, clusters in zip(rows, answers, strict=True):
            if row["Pronoun"].lower() in pronouns:
                gold += [row[f"{name}-coref"].upper() == "TRUE" for name in "AB"]
                chosen += choices(row, clusters)
        print(f"{title}: F1 {100 * f1_score(gold, chosen):.1f} over {len(gold) // 2} pronouns")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("file", type=Path)
    options.add_argument("--model")
    arguments = options.parse_args()
    with arguments.file.open(encoding="utf-8", newline="") as lines:
        rows = list(csv.DictReader(lines, delimiter="\t", quoting=csv.QUOTE_NONE))
    model = load_model(arguments.model)
    parses = parse_all(Document(row["ID"], row["Text"]) for row in rows)
    report(rows, [model.resolve(parse).clusters(parse) for parse in parses])


if __name__ == "__main__":
    main()
