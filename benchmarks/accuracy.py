"""A model's scores with gold tokens and from raw text, by genre, and its calibration.

python -m benchmarks.accuracy SOURCE [--split dev] [--model M] [--singletons drop] [--styles]

`--styles` scores copies of the raw text instead: in lower case, in capitals and in speech style.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import pairwise

import numpy as np

from corefinery.core.document import Annotation, Document, Split
from corefinery.core.resolution import Example, Resolution
from corefinery.resolvers.common.labelled import corefer
from corefinery.resolvers.model import load_model
from corefinery.scoring.counts import count_document
from corefinery.scoring.scores import score_counts
from corefinery.scoring.settings import ScoreSettings
from corefinery.scoring.significance import bootstrap_intervals
from corefinery.training.examples import parse_all, read_examples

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


def restyled(source: str, split: Split) -> Iterator[tuple[str, list[Example]]]:
    from corefinery.training.spoken_copy import spoken_copy

    def parsed(copies: Sequence[tuple[Document, Annotation]]) -> list[Example]:
        parses = parse_all(document for document, _ in copies)
        return [
            replace(example, parse=parse, annotation=annotation)
            for example, parse, (_, annotation) in zip(examples, parses, copies, strict=True)
        ]

    examples = read_examples(source, split)
    for style, change in (("lower case", str.lower), ("capitals", str.upper)):
        # Character by character, since `ß` has two capitals and offsets must hold.
        texts = ("".join(change(c)[0] for c in each.parse.text) for each in examples)
        pairs = zip(texts, examples, strict=True)
        yield f"raw text in {style}", parsed([(Document("", t), e.annotation) for t, e in pairs])
    spoken = (spoken_copy(each.parse, [each.annotation]) for each in examples)
    copies = [(Document("", document.text), moved) for document, [moved] in spoken]
    yield "speech style, a sentence a line, without speakers", parsed(copies)


def written(source: str, split: Split) -> Iterator[tuple[str, list[Example]]]:
    yield "the corpus's tokens, sentences and speakers", read_examples(source, split)
    yield "raw text", read_examples(source, split, raw=True)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("--split", choices=("dev", "test"), default="dev")
    options.add_argument("--model")
    options.add_argument("--singletons", choices=("keep", "drop"), default="drop")
    options.add_argument("--styles", action="store_true")
    arguments = options.parse_args()
    model, settings = load_model(arguments.model), ScoreSettings(singletons=arguments.singletons)
    versions = restyled if arguments.styles else written
    for given, examples in versions(arguments.source, arguments.split):
        print(f"{arguments.split} split, from {given}; {settings.describe()}")
        resolved = [(example, model.resolve(example.parse)) for example in examples]
        report_scores(resolved, settings)
        report_calibration(resolved)


if __name__ == "__main__":
    main()
