"""Entities across documents from raw text, and what linking costs.

python -m benchmarks.linking SOURCE [--every N] [--limit N] [--copies N] [--top N] [--model M]

SOURCE is any corpus. The steps are those of `run`, in one process. It is scored if it is JSONL
whose lines also have `clusters` of `[start, end]` pairs, and `entity_ids` that documents share.

An item is a gold entity in one document that has an id and a capitalised mention of at most six
words. It takes the commonest corpus entity of the mentions that best overlap those. The scores are
over the items, with groups of one dropped on both sides. The baseline is given the gold clusters,
and groups them by their commonest name.
"""

import argparse
import json
import tempfile
import time
from collections import Counter, defaultdict
from collections.abc import Callable, Hashable, Iterable, Sequence
from concurrent.futures import ProcessPoolExecutor
from dataclasses import replace
from itertools import islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import duckdb
import pyarrow.parquet as pq

from benchmarks.corpus_knowledge import taught
from corefinery.core.document import AnnotatedMention, Clusters, Document, Record
from corefinery.core.tables import Row, Table, table_from_rows
from corefinery.entities.linking.document import find_named_entities
from corefinery.entities.linking.joining import join_entities
from corefinery.entities.linking.rows import document_rows
from corefinery.entities.linking.tables import BY_DOCUMENT
from corefinery.formats.reading import read_source
from corefinery.resolvers.model import load_model
from corefinery.resolving import Informed, prepare, resolve_prepared
from corefinery.scoring.scores import Scores, score_clusters
from corefinery.scoring.settings import ScoreSettings
from corefinery.training.examples import parse_all

Gold = dict[str, Any]
Span = tuple[int, int]
LONGEST_NAME = 6
LEAST_OVERLAP = 0.3
_PRONOUNS = ("I", "He", "She", "It", "They", "We")


def write_documents(folder: Path, resolved: Iterable[tuple[str, Informed]]) -> None:
    """The share of linking that the `resolve` stage does."""
    rows: dict[Table, list[Row]] = defaultdict(list)
    for document_id, (parse, result) in resolved:
        named = find_named_entities(parse, result)
        for table, own in document_rows(document_id, result, named).items():
            rows[table] += own
    for table in BY_DOCUMENT:
        pq.write_table(table_from_rows(rows[table], table), folder / table.name)


def write_copies(folder: Path, copies: int) -> None:
    """Repeat the corpus. In each copy, the names of one document only are new ones."""
    database = duckdb.connect()
    for table in BY_DOCUMENT:
        database.register(table.name, pq.read_table(folder / table.name))
    rare = "key IN (SELECT key FROM named_entities GROUP BY key HAVING count(*) = 1)"
    for table in BY_DOCUMENT:
        changes = ["document_id || '/' || copy AS document_id"]
        if "key" in table.schema.names:
            changes += [f"if({rare}, key || copy, key) AS key"]
        columns = f"t.* REPLACE ({', '.join(changes)})"
        query = f"SELECT {columns} FROM range({copies}) r(copy), {table.name} t"
        database.sql(query).write_parquet(str(folder / table.name))


def link(folder: Path) -> tuple[float, int]:
    """The `link` stage's CPU-seconds and peak bytes, if this process does nothing else."""
    began = time.process_time()
    with duckdb.connect(config={"temp_directory": str(folder / "spill")}) as database:
        for table in BY_DOCUMENT:
            database.read_parquet(str(folder / table.name)).create_view(table.name)
        for table, query in join_entities(database).items():
            query.write_parquet(str(folder / table.name))
    status = Path("/proc/self/status").read_text()
    return time.process_time() - began, 1024 * int(status.partition("VmHWM:")[2].split()[0])


def _overlap(one: Span, other: Span) -> float:
    starts, ends = zip(one, other, strict=True)
    return (min(ends) - max(starts)) / (max(ends) - min(starts))


def _is_name(phrase: str) -> bool:
    words = phrase.split()
    return len(words) <= LONGEST_NAME and words[-1][0].isupper() and phrase not in _PRONOUNS


def score(golds: Sequence[Gold], votes: Callable[[Gold, list[Span]], Iterable[str]]) -> Scores:
    key: dict[Hashable, list[AnnotatedMention]] = defaultdict(list)
    response: dict[Hashable, list[AnnotatedMention]] = defaultdict(list)
    entities = (
        (g, *each) for g in golds for each in zip(g["clusters"], g["entity_ids"], strict=True)
    )
    for number, (gold, cluster, entity_id) in enumerate(entities):
        names = [(start, end) for start, end in cluster if _is_name(gold["text"][start:end])]
        if entity_id and names:
            item, counts = AnnotatedMention(number, number + 1), Counter(votes(gold, names))
            key[entity_id].append(item)
            response[max(counts, key=counts.__getitem__, default=number)].append(item)
    sides: list[Clusters] = [tuple(map(tuple, side.values())) for side in (key, response)]
    return score_clusters([(sides[0], sides[1])], ScoreSettings(singletons="drop"))


def report_scores(golds: Sequence[Gold], folder: Path) -> None:
    found: dict[str, dict[Span, str]] = defaultdict(dict)
    for row in pq.read_table(folder / "corpus_mentions").to_pylist():
        found[row["document_id"]][row["start"], row["end"]] = row["corpus_entity_id"]

    def linked(gold: Gold, names: list[Span]) -> Iterable[str]:
        spans = found[gold["id"]]
        for name in names:
            best = max(spans, key=lambda span: _overlap(span, name), default=None)
            if best and _overlap(best, name) > LEAST_OVERLAP:
                yield spans[best]

    def spelled(gold: Gold, names: list[Span]) -> Iterable[str]:
        return sorted((gold["text"][start:end] for start, end in names), key=len)

    for label, votes in (
        ("linked, from raw text", linked),
        ("baseline, on gold clusters", spelled),
    ):
        scores = score(golds, votes)
        recall, precision, _ = scores.metrics["b_cubed"]
        print(
            f"{label}: CoNLL {scores.conll:.1f}, B³ recall {recall:.1f}, precision {precision:.1f}"
        )


def report_top(folder: Path, count: int) -> None:
    for entity in pq.read_table(folder / "corpus_entities")[:count].to_pylist():
        described = "; ".join(each["description"] for each in entity["descriptions"][:3])
        print("{name} ({semantic_class}), {mentions} in {documents}:".format(**entity), end=" ")
        print(" | ".join(entity["aliases"]), f"[{described}]")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("--every", type=int, default=1, help="take every Nth document")
    options.add_argument("--limit", type=int, help="stop after so many documents")
    options.add_argument("--copies", type=int, help="also link so many copies of the corpus")
    options.add_argument("--top", type=int, default=0, help="print the commonest entities")
    options.add_argument("--model")
    arguments = options.parse_args()
    source = islice(read_documents(arguments.source), 0, None, arguments.every)
    documents = list(islice(source, arguments.limit))
    parses = parse_all(documents)
    model = taught(load_model(arguments.model), [replace(parse) for parse in parses])
    began = time.process_time()
    prepared = (prepare(model, parse) for parse in parses)
    outcomes = zip(documents, resolve_prepared(model, prepared), strict=True)
    resolved = [(document.id, each) for document, each in outcomes if isinstance(each, Informed)]
    resolving = time.process_time() - began
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        write_documents(folder, resolved)
        naming = time.process_time() - began - resolving
        joining, _ = link(folder)
        print(f"{len(resolved):,} documents; resolving took {resolving:.1f} CPU-seconds")
        print(f"naming adds {naming / resolving:.1%}, and the link stage {joining / resolving:.1%}")
        ids = {document.id for document in documents}
        if golds := [gold for gold in read_gold(arguments.source) if gold["id"] in ids]:
            report_scores(golds, folder)
        report_top(folder, arguments.top)
        if arguments.copies:
            write_copies(folder, arguments.copies)
            with ProcessPoolExecutor(1, get_context("spawn")) as fresh:
                seconds, peak = fresh.submit(link, folder).result()
            share = seconds / (resolving * arguments.copies)
            print(
                f"{arguments.copies} copies: {seconds:.0f} CPU s ({share:.1%}), {peak / 1e9:.2f} GB"
            )


def read_documents(source: str) -> Iterable[Document]:
    if golds := read_gold(source):
        return [Document(gold["id"], gold["text"]) for gold in golds]
    return (each.document for each in read_source(source) if isinstance(each, Record))


def read_gold(source: str) -> list[Gold]:
    lines = Path(source).read_bytes().splitlines() if source.endswith(".jsonl") else []
    return [row for row in map(json.loads, lines) if "entity_ids" in row]


if __name__ == "__main__":
    main()
