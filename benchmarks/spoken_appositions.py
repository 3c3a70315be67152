"""The bundled apposition network on transcripts, by the paper's F over exact, labelled spans.

    python -m benchmarks.spoken_appositions gum --split dev test
    python -m benchmarks.spoken_appositions gum --split dev test --recognised speech-audio

The first reads GUM in speech style. The second has recognisers hear a sample of it, and keeps their
transcripts in that folder. Each text is parsed as a user's would be. Titles are not scored.
"""

import argparse
from collections.abc import Hashable, Sequence
from itertools import chain
from pathlib import Path

import numpy as np

from benchmarks.apposition_scores import Trial, count, describe
from benchmarks.appositions import Finder, network_finder
from benchmarks.synthetic_speech import RECOGNISERS, Recording, draw_recordings, transcripts
from corefinery.appositions.neural.reader import MIN_CONFIDENCE
from corefinery.core.document import Document, Span
from corefinery.core.speech_style import CLITICS
from corefinery.experiments.speech.alignment import align
from corefinery.resolvers.model import load_model
from corefinery.training.examples import parse_all, read_examples
from corefinery.training.labelling import as_neural
from corefinery.training.transcripts.reference import speak_split
from corefinery.training.transcripts.utterance import Pair, Utterance, roles_of


def write_out(utterances: Sequence[Utterance]) -> tuple[Document, list[Span]]:
    """One utterance a line, and where each word is."""
    text, spans = "", []
    for utterance in utterances:
        for number, word in enumerate(utterance.words):
            text += f" {word}" if number and word not in CLITICS else word
            spans.append(Span(len(text) - len(word), len(text)))
        text += "\n"
    return Document("", text), spans


def span_trial(
    name: str,
    utterances: Sequence[Utterance],
    written: tuple[Document, list[Span]],
    find: Finder,
) -> Trial:
    [parse], words = parse_all([written[0]]), np.array(written[1]).reshape(-1, 2)

    def word_range(span: Span) -> tuple[int, int]:
        inside = np.flatnonzero((words[:, 1] > span.start) & (words[:, 0] < span.end)).tolist()
        return (inside[0], inside[-1] + 1) if inside else (0, 0)

    found = {
        Pair(*map(word_range, each.spans(parse))): each.confidence
        for each in find(parse)
        if each.kind != "title"
    }

    def above(threshold: float) -> set[Hashable]:
        return {*roles_of([pair for pair in found if found[pair] >= threshold]).items()}

    offsets = np.cumsum([0, *(len(each.words) for each in utterances)]).tolist()
    gold: set[Hashable] = {
        ((offset + first, offset + after), role)
        for offset, utterance in zip(offsets, utterances, strict=False)
        for (first, after), role in utterance.roles.items()
    }
    return Trial(name, above, gold)


def report_recognised(recordings: Sequence[Recording], folder: Path, find: Finder) -> None:
    def report(name: str, trials: Sequence[Trial]) -> None:
        both = zip(trials, recordings, strict=True)
        weighted = [trial._replace(weight=recording.weight) for trial, recording in both]
        print(f"{name}: {describe(count(weighted, MIN_CONFIDENCE))}")

    said = [sum(len(utterance.words) for utterance in each.utterances) for each in recordings]
    print(f"{sum(len(each.written) for each in recordings)} sentences of {sum(said)} words")
    own = [span_trial(r.document, r.utterances, write_out(r.utterances), find) for r in recordings]
    report("their own words", own)
    for recogniser in RECOGNISERS:
        trials, errors = [], 0
        for each, heard in zip(
            recordings, transcripts(recordings, recogniser, folder), strict=True
        ):
            aligned = align(each.utterances, heard)
            trials.append(
                span_trial(each.document, aligned.recognised, (heard, aligned.spans), find)
            )
            errors += aligned.word_errors
        report(f"{recogniser}, word error rate {errors / sum(said):.1%}", trials)


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", nargs="?", default="gum")
    options.add_argument("--split", nargs="+", choices=["train", "dev", "test"], default=["dev"])
    options.add_argument("--model")
    options.add_argument("--recognised", type=Path, metavar="FOLDER")
    options.add_argument("--one-in", type=int, default=12, help="of the sentences with no pair")
    arguments = options.parse_args()
    find = network_finder(as_neural(load_model(arguments.model)))
    splits = {s: read_examples(arguments.source, s, keep_trees=True) for s in arguments.split}
    if arguments.recognised:
        examples = [*chain(*splits.values())]
        recordings = list(draw_recordings(examples, speak_split(examples), arguments.one_in))
        report_recognised(recordings, arguments.recognised, find)
        return
    for split, examples in splits.items():
        spoken = speak_split(examples).items()
        own = [span_trial(name, each, write_out(each), find) for name, each in spoken]
        print(f"{split}: {describe(count(own, MIN_CONFIDENCE))}")


if __name__ == "__main__":
    main()
