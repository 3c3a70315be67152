"""CPU time to score one synthetic document with a novel's number of mentions.

python -m benchmarks.scorer_speed [--mentions 100000] [--errors 0.3]

Entity sizes follow Zipf's law. The response moves a share of the mentions to other entities;
`--errors 1` is a response unrelated to the key, the hardest case for CEAF.
"""

import argparse
import time
from collections import defaultdict

import numpy as np

from corefinery.core.arrays import Ints
from corefinery.core.document import AnnotatedMention, Clusters
from corefinery.scoring.scores import score_clusters
from corefinery.scoring.settings import ScoreSettings


def as_clusters(entities: Ints) -> Clusters:
    clusters = defaultdict(list)
    for position, entity in enumerate(entities.tolist()):
        clusters[entity].append(AnnotatedMention(position, position + 1))
    return tuple(map(tuple, clusters.values()))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--mentions", type=int, default=100_000)
    parser.add_argument("--errors", type=float, default=0.3)
    arguments = parser.parse_args()
    random = np.random.default_rng(0)
    entities = random.zipf(1.1, arguments.mentions)
    moved = random.random(len(entities)) < arguments.errors
    key = as_clusters(entities)
    response = as_clusters(np.where(moved, random.permutation(entities), entities))
    began = time.process_time()
    scores = score_clusters([(key, response)], ScoreSettings())
    print(
        f"{len(entities):,} mentions in {len(key):,} entities: CoNLL {scores.conll:.1f} "
        f"in {time.process_time() - began:.1f} CPU-seconds"
    )


if __name__ == "__main__":
    main()
