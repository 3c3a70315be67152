"""A whole `run` after 1% of a corpus has changed, and after a fact has, against the first one.

python -m benchmarks.updating SOURCE [--words 5000000] [--fresh]

With `--fresh`, the changed corpus is also built anew, and every table compared.
"""

import argparse
import json
import random
from collections.abc import Iterator, Mapping
from pathlib import Path

from benchmarks.measuring import Cost, bench, flow_command, measure, show
from corefinery import open_tables
from corefinery.core.document import Record
from corefinery.formats.reading import read_source
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.schemas import STAGES
from corefinery.storage.workspace import Workspace

CHANGED_SHARE = 0.01


def read_texts(source: str) -> Iterator[tuple[str, str]]:
    records = (each for each in read_source(source) if isinstance(each, Record))
    return ((each.document.id, each.document.text) for each in records)


def changed(texts: Mapping[str, str], unread: Iterator[tuple[str, str]]) -> dict[str, str]:
    """A third each of the changes add a story, cut one short, and delete one."""
    edition = dict(texts)
    chosen = random.Random(0).sample(sorted(texts), round(CHANGED_SHARE * len(texts)))
    edition.update(next(unread) for _ in chosen[::3])
    edition.update((name, texts[name][: len(texts[name]) * 4 // 5]) for name in chosen[1::3])
    return {name: text for name, text in edition.items() if name not in chosen[2::3]}


def run(texts: Mapping[str, str], alias: str, folder: Path, workspace: str, workers: int) -> Cost:
    rows = (json.dumps({"id": name, "text": text}) + "\n" for name, text in texts.items())
    (corpus := folder / "corpus.jsonl").write_text("".join(rows))
    (facts := folder / "facts.csv").write_text(f"name,alias\nGeneral Motors,{alias}\n")
    options = "run", "--corpus", corpus, "--facts", facts
    cost = measure(
        "corefinery", *flow_command(*options, workspace=folder / workspace, workers=workers)
    )
    resolved = current_artifacts(Workspace(folder / workspace))["resolve"].details["computed"]
    stages = ", ".join(f"{each['stage']} {each['seconds']}" for each in cost.summary["stages"])
    show(f"{cost} ({stages}); {resolved:,} of {len(texts):,} documents resolved")
    return cost


def differing_tables(one: Path, other: Path) -> Iterator[str]:
    names = (t.name for stage in ("induce", "resolve", "link") for t in STAGES[stage].tables)
    databases = open_tables(one), open_tables(other)
    for name in names:
        query = f"SELECT count(*), sum(hash(t)) FROM {name} t"
        if len({each.sql(query).fetchone() for each in databases}) > 1:
            yield name


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("--words", type=int, default=5_000_000)
    options.add_argument("--workers", type=int, default=2)
    options.add_argument("--fresh", action="store_true")
    arguments = options.parse_args()
    unread, texts, words = read_texts(arguments.source), {}, 0
    while words < arguments.words:
        name, text = next(unread)
        texts[name], words = text, words + len(text.split())
    edition = changed(texts, unread)
    with bench() as folder:
        first = run(texts, "GM", folder, "kept", arguments.workers)
        for label, alias in (("1% of the stories", "GM"), ("one fact", "the General")):
            cost = run(edition, alias, folder, "kept", arguments.workers)
            show(f"  after changing {label}: {cost.seconds / first.seconds:.1%} of the first run")
        if arguments.fresh:
            run(edition, "the General", folder, "fresh", arguments.workers)
            show(f"tables that differ: {[*differing_tables(folder / 'kept', folder / 'fresh')]}")


if __name__ == "__main__":
    main()
