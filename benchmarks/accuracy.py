"""A model's scores with gold tokens and from raw text, by genre, and its calibration.

python -m benchmarks.accuracy SOURCE [--split dev] [--model M] [--singletons drop]
"""

import argparse
from collections.abc import Sequence
from itertools import pairwise

import numpy as np

from corefinery.core.resolution import Example, Resolution
from corefinery.resolvers.common.labelled import corefer
from corefinery.resolvers.model import load_model
from corefinery.scoring.counts import count_document
from corefinery.scoring.scores import score_counts
from corefinery.scoring.settings import ScoreSettings
from corefinery.scoring.significance import bootstrap_intervals
from corefinery.training.examples import read_examples

CONFIDENCE_EDGES = (0.0, 0.5, 0.7, 0.9, 1.01)


def report_scores(resolved: Sequence[tuple[Example, Resolution]], settings: ScoreSettings) -> None:
    counts = [
        count_document(example.annotation.clusters, resolution.clusters(example.parse), settings)
        for example, resolution in resolved
    ]
    scores, (low, high) = score_counts(counts), bootstrap_intervals(counts)["conll"]
    print(f"  CoNLL {scores.conll:.1f} (95% interval {low:.1f} to {high:.1f})")
    print("  " + ", ".join(f"{name} {score.f1:.1f}" for name, score in scores.metrics.items()))
    genres = [example.genre for example, _ in resolved]
    by_genre = {
        genre: score_counts(c for c, its in zip(counts, genres, strict=True) if its == genre).conll
        for genre in sorted(set(genres) - {""})
    }
    print("  " + ", ".join(f"{genre} {conll:.1f}" for genre, conll in by_genre.items()))


def report_calibration(resolved: Sequence[tuple[Example, Resolution]]) -> None:
    confidences, outcomes = [], []
    for example, resolution in resolved:
        entities = example.gold_entities(resolution.first, resolution.after)
        linked = np.flatnonzero(resolution.antecedent >= 0)
        confidences.append(resolution.confidence[linked])
        outcomes.append(corefer(entities, resolution.antecedent[linked], linked))
    confidence, is_right = np.concatenate(confidences), np.concatenate(outcomes)
    for low, high in pairwise(CONFIDENCE_EDGES):
        if (inside := (confidence >= low) & (confidence < high)).any():
            mean, right = confidence[inside].mean(), is_right[inside].mean()
            print(f"  {inside.sum()} links of mean confidence {mean:.2f}: {right:.0%} right")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("--split", choices=("dev", "test"), default="dev")
    options.add_argument("--model")
    options.add_argument("--singletons", choices=("keep", "drop"), default="drop")
    arguments = options.parse_args()
    model, settings = load_model(arguments.model), ScoreSettings(singletons=arguments.singletons)
    for given, raw in (("the corpus's tokens, sentences and speakers", False), ("raw text", True)):
        print(f"{arguments.split} split, from {given}; {settings.describe()}")
        examples = read_examples(arguments.source, arguments.split, raw=raw)
        resolved = [(example, model.resolve(example.parse)) for example in examples]
        report_scores(resolved, settings)
        report_calibration(resolved)


if __name__ == "__main__":
    main()
