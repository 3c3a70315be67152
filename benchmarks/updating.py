"""A whole `run`, then the same after 1% of the corpus has changed, and after a fact has.

python -m benchmarks.updating SOURCE FOLDER [--words 5000000] [--nights 1] [--fresh]

Each night changes another 1%. It leaves the workspace `kept` in FOLDER. With `--fresh`, the changed
corpus is also built anew, by a command that is killed once in each step, and every table is
compared.
"""

import argparse
import random
import subprocess
import sys
from collections.abc import Iterator, Sequence
from itertools import islice
from pathlib import Path

from benchmarks.corpora import Row, first_words, read_rows, write_rows
from benchmarks.measuring import Cost, bench, flow_command, measure, show
from corefinery import open_tables
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.schemas import STAGES
from corefinery.storage.workspace import Workspace
from corefinery.tasks.parse import SHARD

CHANGED_SHARE = 0.01
KILLED_AT = {
    "Reading": 1, "Parsing": 4, "Counting": 2, "Adding up": 1, "Finding neighbours": 1,
    "Resolving": 6, "Linking": 1,
}  # fmt: skip
"""The line of each step's progress at which the command is killed."""


def changed(rows: Sequence[Row], unread: Iterator[Row], seed: int) -> list[Row]:
    """A third each of the changes add a story, cut one short, and delete one."""
    edition = dict(enumerate(rows))
    chosen = random.Random(seed).sample(range(len(rows)), round(CHANGED_SHARE * len(rows)))
    for number in chosen[1::3]:
        text = rows[number]["text"]
        edition[number] = rows[number] | {"text": text[: len(text) * 4 // 5]}
    for number in chosen[2::3]:
        del edition[number]
    return [*edition.values(), *(next(unread) for _ in chosen[::3])]


def prepare(rows: Sequence[Row], alias: str, workspace: Path, workers: int) -> list[object]:
    corpus = write_rows(rows, workspace.parent / "corpus.jsonl")
    (facts := workspace.parent / "facts.csv").write_text(f"name,alias\nGeneral Motors,{alias}\n")
    options = "run", "--corpus", corpus, "--facts", facts
    return flow_command(*options, workspace=workspace, workers=workers)


def run(rows: Sequence[Row], alias: str, workspace: Path, workers: int) -> Cost:
    cost = measure("corefinery", *prepare(rows, alias, workspace, workers))
    resolved = current_artifacts(Workspace(workspace))["resolve"].details["computed"]
    show(f"{cost} ({cost.stages})")
    show(f"  {resolved:,} of {len(rows):,} documents resolved, {cost.summary['failures']} failed")
    return cost


def kill_in_each_step(arguments: Sequence[object], workspace: Path) -> list[set[str]]:
    """Returns the artifacts that were finished at each kill."""
    command, finished = [sys.executable, "-m", "corefinery", *map(str, arguments)], []
    for step, count in KILLED_AT.items():
        with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
            lines = (line.strip() for line in process.stderr or () if line.startswith(step))
            [last] = islice(lines, count - 1, count)
            process.kill()
        finished.append(list_artifacts(workspace))
        show(f"killed at `{last}`, with {len(finished[-1])} artifacts finished")
    return finished


def list_artifacts(workspace: Path) -> set[str]:
    return {f"{each.id} {each.created}" for each in Workspace(workspace).manifests()}


def differing_tables(one: Path, other: Path) -> Iterator[str]:
    names = (t.name for stage in ("induce", "resolve", "link") for t in STAGES[stage].tables)
    databases = open_tables(one), open_tables(other)
    for name in names:
        query = f"SELECT count(*), sum(hash(t)) FROM {name} t"
        if len({each.execute(query).fetchone() for each in databases}) > 1:
            yield name


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("folder", type=Path)
    options.add_argument("--words", type=int, default=5_000_000)
    options.add_argument("--workers", type=int, default=2)
    options.add_argument("--nights", type=int, default=1)
    options.add_argument("--fresh", action="store_true")
    arguments = options.parse_args()
    arguments.folder.mkdir(parents=True)
    kept, fresh = arguments.folder / "kept", arguments.folder / "fresh"
    unread = read_rows(arguments.source)
    edition = list(first_words(unread, arguments.words))
    with bench():
        first = run(edition, "GM", kept, arguments.workers)

        def update(label: str, alias: str) -> None:
            cost = run(edition, alias, kept, arguments.workers)
            show(f"  after changing {label}: {cost.seconds / first.seconds:.1%} of the first run")

        for night in range(arguments.nights):
            edition = changed(edition, unread, night)
            update("1% of the stories", "GM")
        update("one fact", "the General")
        if arguments.fresh:
            command = prepare(edition, "the General", fresh, arguments.workers)
            finished = kill_in_each_step(command, fresh)
            run(edition, "the General", fresh, arguments.workers)
            show(f"lost or made again: {len(set().union(*finished) - list_artifacts(fresh))}")
            parsed = [d for s in Workspace(fresh).manifests(SHARD) for d in s.details["parsed"]]
            show(f"texts parsed twice: {len(parsed) - len(set(parsed))}")
            show(f"tables that differ: {[*differing_tables(kept, fresh)]}")


if __name__ == "__main__":
    main()
