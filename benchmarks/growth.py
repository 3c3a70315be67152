"""Time and memory on a corpus, and on every tenth of its documents. Needs Linux.

python -m benchmarks.growth SOURCE FOLDER [--ingest 800000]

It parses and induces, and leaves the workspaces `tenth` and `whole` in FOLDER. With `--ingest`, it
measures only the command's own work, on that many numbered copies of the documents.
"""

import argparse
from itertools import cycle, islice
from pathlib import Path

from benchmarks.corpora import read_rows, write_rows
from benchmarks.measuring import Cost, bench, flow_command, measure, show
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.workspace import Workspace


def time_stages(source: str | Path, location: Path) -> dict[str, float]:
    parsing = measure("corefinery", *flow_command("parse", source, workspace=location))
    workspace = Workspace.open(location)
    words = current_artifacts(workspace)["parse"].details["words"]
    show(f"parse, {words:,} words: {parsing}; {parsing.summary['documents']}")
    inducing = measure("corefinery", *flow_command("induce", source, workspace=location))
    show(f"induce: {inducing}; {inducing.summary['stages'][-1]['rows']}")
    [counted], [matched] = workspace.manifests("count"), workspace.manifests("thesaurus")
    last_shard = max(each.created for each in workspace.manifests("count-shard"))
    show(f"the workspace: {sum(workspace.list_files('').values()) / 1e6:.0f} MB")
    return {
        "words": words,
        "parse": parsing.seconds,
        "induce": inducing.seconds,
        "of which adding up nouns and names": (counted.created - last_shard).total_seconds(),
        "of which the thesaurus": (matched.created - counted.created).total_seconds(),
    }


def grow_corpus(source: str, folder: Path) -> None:
    tenth = write_rows(islice(read_rows(source), 0, None, 10), folder / "tenth.jsonl")
    small, large = time_stages(tenth, folder / "tenth"), time_stages(source, folder / "whole")
    for name, value in small.items():
        show(f"{name}: {value:,.0f} and {large[name]:,.0f}, {large[name] / value:.1f}-fold")


def grow_ingest(source: str, documents: int, folder: Path) -> None:
    def plan(texts: int, workspace: Path) -> Cost:
        copies = enumerate(islice(cycle(read_rows(source)), texts))
        rows = ({"id": number, "text": f"{row['text']} {number}"} for number, row in copies)
        command = flow_command(
            "parse", write_rows(rows, folder / "copies.jsonl"), workspace=workspace
        )
        return measure("benchmarks.without_parsing", *command)

    for size in (documents // 10, documents):
        show(f"ingest and plan, {size:,} documents: {plan(size, folder / str(size))}")
        show(f"again, with one more: {plan(size + 1, folder / str(size))}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("folder", type=Path)
    options.add_argument("--ingest", type=int, metavar="DOCUMENTS")
    arguments = options.parse_args()
    arguments.folder.mkdir(parents=True)
    with bench():
        if arguments.ingest:
            grow_ingest(arguments.source, arguments.ingest, arguments.folder)
        else:
            grow_corpus(arguments.source, arguments.folder)


if __name__ == "__main__":
    main()
