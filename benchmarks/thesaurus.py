"""Time and peak memory of the thesaurus on a synthetic vocabulary.

python -m benchmarks.thesaurus [--nouns 200000] [--parts 1]
"""

import argparse
import resource
import time

import numpy as np
import pyarrow as pa

from corefinery.knowledge.tables import TRIPLES, merge_counts
from corefinery.knowledge.thesaurus import build_thesaurus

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
    return pa.table([*columns, np.ones(size, dtype=np.int64)], schema=TRIPLES)


def report(step: str) -> None:
    peak = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 1024
    print(f"{step}: {time.process_time():.0f} CPU-seconds and a peak of {peak:.0f} MB so far")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--nouns", type=int, default=200_000)
    parser.add_argument("--parts", type=int, default=1, help="compute one of this many slices")
    arguments = parser.parse_args()
    nouns = arguments.nouns
    triples = merge_counts((synthetic_shard(nouns, seed) for seed in range(SHARDS)), TRIPLES)
    report(f"Merged {len(triples):,} distinct triples")
    thesaurus = build_thesaurus(triples, 0, arguments.parts)
    report(f"Found neighbours for {len(thesaurus['noun'].unique()):,} nouns")


if __name__ == "__main__":
    main()
