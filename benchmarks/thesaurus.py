"""Time and peak memory of one worker's part of the thesaurus, on a synthetic vocabulary.

python -m benchmarks.thesaurus [--nouns 200000]
"""

import argparse
import resource
import tempfile
import time

import numpy as np
import pyarrow as pa

from corefinery.knowledge.tables import TRIPLES, merge_counts
from corefinery.storage.workspace import Workspace
from corefinery.tasks.induce import (
    MARKS_A_PART,
    TRIPLES_A_PART,
    add_totals,
    cut_nouns,
    match_part,
    weigh_part,
)
from corefinery.tasks.runtime.guard import Job

TRIPLES_A_NOUN = 50
SHARDS = 20
WORDS = 50_000
RELATIONS = 20


def draw(vocabulary: pa.Array, shift: int, size: int, random: np.random.Generator) -> pa.Array:
    """Draw by Zipf's law; a larger `shift` flattens the commonest ranks."""
    weights = 1 / (np.arange(len(vocabulary)) + shift)
    return vocabulary.take(random.choice(len(vocabulary), size, p=weights / weights.sum()))


def synthetic_shard(nouns: int, seed: int) -> pa.Table:
    random = np.random.default_rng(seed)
    size = nouns * TRIPLES_A_NOUN // SHARDS
    columns = [
        draw(pa.array([f"{prefix}{n}" for n in range(count)]), shift, size, random)
        for prefix, count, shift in (
            ("n", nouns, nouns // 100),
            ("r", RELATIONS, 1),
            ("w", WORDS, 3),
        )
    ]
    rows = pa.table([*columns, np.ones(size, dtype=np.int64)], schema=TRIPLES.schema)
    return merge_counts([rows], TRIPLES)


def report(step: str) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{step}: {time.process_time():.0f} CPU-seconds and a peak of {peak:.0f} MB so far")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nouns", type=int, default=200_000)
    nouns = parser.parse_args().nouns
    with tempfile.TemporaryDirectory() as folder:
        job, groups, marks = Job(Workspace.create(folder), "journal.json", 120), [], []
        for seed in range(SHARDS):
            rows = synthetic_shard(nouns, seed)
            groups.append(job.workspace.write_table(TRIPLES, rows))
            marks += rows["noun"][:: TRIPLES_A_PART // MARKS_A_PART].to_pylist()
        report("Made up the triples")
        parts = [add_totals(job, TRIPLES, groups, each) for each in cut_nouns(marks)]
        report(f"Merged {sum(part.rows for part in parts):,} triples into {len(parts)} parts")
        weights = [weigh_part(job, part, parts) for part in parts]
        report("Weighed them")
        report(f"Found the first part's {match_part(job, weights[0], weights).rows:,} neighbours")


if __name__ == "__main__":
    main()
