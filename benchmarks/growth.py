"""Time and memory at one size and at ten times that. Needs Linux.

python -m benchmarks.growth WORKSPACE [--resolve 3] [--induce 30] [--ingest 800000]

WORKSPACE holds a parsed corpus, such as `corefinery parse reuters-21578` leaves. Sizes are millions
of words, or documents for `--ingest`; 0 leaves a part out. The corpora are copies of that one, each
with words of its own, and their parses are stored beforehand.
"""

import argparse
import json
from collections.abc import Iterator
from itertools import count, cycle, islice
from pathlib import Path

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from benchmarks.measuring import Cost, bench, flow_command, measure, show, verdict
from corefinery.core.batches import in_batches
from corefinery.core.document import Document
from corefinery.parsing.registry import prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.storage.catalog import current_artifacts
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.schemas import PARSES
from corefinery.storage.workspace import Workspace
from corefinery.tasks.ingest import LARGEST_SHARD
from corefinery.tasks.parse import SHARD, parse_settings

MOST_GROWTH, MOST_BYTES = 11, 2e9
KEPT_LEMMAS = 200
RENAMED_SHARE = 0.5
"""Of the other lemmas, in each copy. Distinct triples then grow about as they do in real news."""
FEWEST_SHARDS = 20
STAGES = {
    "parse": ("parses", "documents", "placements"),
    "induce": (
        "shard_appositions", "shard_noun_counts", "shard_triples", "appositions", "noun_counts",
        "triples", "semantic_classes", "thesaurus", "lexicons",
    ),
    "resolve": ("mentions", "entities"),
}  # fmt: skip


def varied_copies(parses: pa.Table) -> Iterator[pa.Table]:
    """Copies whose texts differ in trailing spaces, which move no offset, and in some lemmas."""
    tokens = parses["tokens"].combine_chunks()
    columns = {field.name: tokens.values.field(field.name) for field in tokens.values.type}
    lemmas = columns["lemma"].dictionary_encode()
    is_rare = np.argsort(np.argsort(-np.bincount(lemmas.indices.to_numpy()))) >= KEPT_LEMMAS
    for copy in count():
        is_renamed = is_rare & (np.random.default_rng(copy).random(len(is_rare)) < RENAMED_SHARE)
        suffix = "".join(chr(ord("a") + int(digit)) for digit in str(copy)) + "q" if copy else ""
        renamed = pc.binary_join_element_wise(lemmas.dictionary, suffix, "")
        columns["lemma"] = pc.if_else(is_renamed, renamed, lemmas.dictionary).take(lemmas.indices)
        flat = pa.StructArray.from_arrays(columns.values(), list(columns))
        varied = {
            "text": [text + " " * copy for text in parses["text"].to_pylist()],
            "speakers": parses["speakers"],
            "tokens": pa.ListArray.from_arrays(tokens.offsets, flat),
        }
        yield pa.table(varied)


def shards_of(parses: pa.Table, words: int) -> Iterator[pa.Table]:
    lengths = [len(text.split()) for text in parses["text"].to_pylist()]
    size = min(LARGEST_SHARD, words // FEWEST_SHARDS)
    for copy in varied_copies(parses):
        for rows in in_batches(range(len(copy)), size, lengths.__getitem__):
            yield copy.slice(rows[0], len(rows))
            words -= sum(lengths[row] for row in rows)
            if words <= 0:
                return


def store_corpus(parses: pa.Table, words: int, folder: Path) -> None:
    """Write `corpus.jsonl`, and a workspace that has the parse of each of its texts."""
    workspace, numbers = Workspace.create(folder / "workspace"), count()
    settings = parse_settings(prepare_parser(ParserSettings()))
    with (folder / "corpus.jsonl").open("w") as corpus:
        for shard in shards_of(parses, words):
            texts = shard["text"].to_pylist()
            corpus.writelines(json.dumps({"id": next(numbers), "text": t}) + "\n" for t in texts)
            digests = [Document("", text).digest() for text in texts]
            key = make_key(settings, digests)
            rows = shard.append_column("digest", [digests]).append_column(
                "shard", [[key] * len(texts)]
            )
            tables, details = (
                workspace.write_tables({PARSES: rows}),
                {"parsed": digests, "failed": {}},
            )
            workspace.commit(
                Manifest(stage=SHARD, key=key, settings=settings, tables=tables, details=details)
            )


def run_stage(stage: str, folder: Path) -> Cost:
    arguments = ("induce",) if stage == "induce" else ("run", "--model", "ranker", "--corpus")
    command = flow_command(*arguments, folder / "corpus.jsonl", workspace=folder / "workspace")
    cost = measure("corefinery", *command)
    workspace = Workspace.open(folder / "workspace")
    artifacts = current_artifacts(workspace)
    millions = artifacts["parse"].details["words"] / 1e6
    assert cost.summary["documents"]["parsed"] == cost.summary["failures"] == 0
    core_hours = cost.core_seconds / 3600 / millions
    show(f"{stage}, {millions:.2f}M words: {cost}; {core_hours:.4f} core-hours a million words")
    show(f"  rows: {cost.summary['stages'][-1]['rows']}")
    for name, tables in STAGES.items():
        size = sum(sum(workspace.list_files(f"data/{table}").values()) for table in tables)
        show(f"  {name} stores {size / 1e6 / millions:.2f} MB a million words")
    return cost


def report_growth(label: str, small: Cost, large: Cost) -> None:
    growth, peak = large.seconds / small.seconds, max(large.driver_bytes, large.worker_bytes)
    work = large.core_seconds / small.core_seconds
    show(
        f"{label}: time grows {growth:.1f}-fold and CPU time {work:.1f}-fold: "
        f"{verdict(max(growth, work) <= MOST_GROWTH)}; "
        f"no process over {peak / 1e9:.2f} GB: {verdict(peak < MOST_BYTES)}"
    )


def grow_stage(stage: str, parses: pa.Table, words: int, home: Path) -> None:
    costs = []
    for size in (words // 10, words):
        folder = home / str(size)
        if not folder.exists():
            store_corpus(parses, size, folder)
        if stage == "resolve" and "induce" not in current_artifacts(
            Workspace(folder / "workspace")
        ):
            run_stage("induce", folder)
        costs.append(run_stage(stage, folder))
    report_growth(stage, *costs)


def grow_ingest(texts: list[str], documents: int, home: Path) -> None:
    plans, replans = [], []
    for size in (documents // 10, documents):
        source = home / "documents.jsonl"
        with source.open("w") as corpus:
            for number, text in enumerate(islice(cycle(texts), size)):
                corpus.write(json.dumps({"id": number, "text": f"{text} {number}"}) + "\n")
        command = flow_command("parse", source, workspace=home / f"planned-{size}")
        plans.append(measure("benchmarks.without_parsing", *command))
        gigabytes = source.stat().st_size / 1e9
        show(f"ingest and plan, {size:,} documents in {gigabytes:.2f} GB: {plans[-1]}")
        with source.open("a") as corpus:
            corpus.write(json.dumps({"id": "new", "text": "One more."}) + "\n")
        replans.append(measure("benchmarks.without_parsing", *command))
        show(f"re-plan with one more: {replans[-1]}; {replans[-1].summary['documents']}")
    report_growth("ingest and plan", *plans)
    report_growth("re-plan", *replans)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("workspace")
    options.add_argument("--induce", type=float, default=30)
    options.add_argument("--resolve", type=float, default=3)
    options.add_argument("--ingest", type=int, default=800_000)
    arguments = options.parse_args()
    source = Workspace.open(arguments.workspace)
    parses = source.read(current_artifacts(source)["parse"], PARSES)
    with bench() as folder:
        for stage, millions in (("induce", arguments.induce), ("resolve", arguments.resolve)):
            if millions:
                grow_stage(stage, parses, round(millions * 1e6), folder)
        if arguments.ingest:
            grow_ingest(parses["text"].to_pylist(), arguments.ingest, folder)


if __name__ == "__main__":
    main()
