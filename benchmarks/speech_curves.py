"""Why the paper's classifiers score lower on GUM: learning curves with gold parses, and by kind.

    python -m benchmarks.speech_curves gum

A third of the train and dev documents is scored, a sixth tunes PH's thresholds, and growing shares
of the rest are learned from. Names are `en_core_web_sm`'s, from the written text.
"""

import argparse
from collections import Counter
from collections.abc import Iterator, Sequence

from benchmarks.apposition_scores import Trial, count, describe
from corefinery.experiments.speech.cases import View
from corefinery.experiments.speech.phrase_classifier import PhraseClassifier
from corefinery.experiments.speech.thresholds import Thresholds
from corefinery.experiments.speech.word_classifier import WordClassifier
from corefinery.parsing.transcripts.prediction import split_tags
from corefinery.training.examples import read_examples
from corefinery.training.transcripts.reference import speak_split
from corefinery.training.transcripts.utterance import Pair, Roles, Utterance

SHARES = (8, 4, 2, 1)


def view(utterance: Utterance) -> View:
    assert utterance.syntax
    columns = utterance.syntax.columns
    tags = [xpos for _, xpos in split_tags(columns["tag"])]
    return View(utterance.words, tags, columns["entity"], utterance.syntax.tree, None)


def kind_of(utterance: Utterance, pair: Pair) -> str:
    """Broadcast news has mostly the last: a name and its description."""
    assert utterance.syntax
    marks, tags = utterance.syntax.columns["mark"], utterance.syntax.columns["tag"]
    if not all(span in utterance.syntax.tree for span in pair):
        return "not two constituents"
    if marks[max(pair)[0]] not in ("", ","):
        return "in brackets, or after a colon or dash"
    return "of a name" if "PROPN" in tags[pair.head[1] - 1] else "of no name"


def answers(
    train: Sequence[Utterance], tuning: Sequence[Utterance], scored: Sequence[Utterance]
) -> Iterator[tuple[str, list[Roles]]]:
    views, gold = [*map(view, train)], [each.roles for each in train]
    words, constituents = WordClassifier(views, gold), PhraseClassifier(views, gold)
    yield "IOB", [words.label(view(each)) for each in scored]
    scores = constituents.score([*map(view, tuning)])
    thresholds = Thresholds.tune(scores, [each.roles for each in tuning], 0)
    yield "PH", [*map(thresholds.labels, constituents.score([*map(view, scored)]))]


def trial(document: str, utterance: Utterance, found: Roles) -> Trial:
    return Trial(document, lambda _: {*found.items()}, {*utterance.roles.items()})


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", nargs="?", default="gum")
    source = options.parse_args().source
    examples = [e for s in ("train", "dev") for e in read_examples(source, s, keep_trees=True)]
    documents = list(speak_split(examples).items())
    names, scored = zip(*((name, u) for name, own in documents[::3] for u in own), strict=True)
    tuning = [each for _, own in documents[1::6] for each in own]
    rest = [own for n, (_, own) in enumerate(documents) if n % 3 and n % 6 != 1]
    kinds = Counter(kind_of(each, pair) for each in scored for pair in each.pairs)
    for share in SHARES:
        train = [each for own in rest[::share] for each in own]
        for system, found in answers(train, tuning, scored):
            score = describe(count(map(trial, names, scored, found), 0))
            print(f"{system}, {sum(len(each.pairs) for each in train)} pairs: {score}", flush=True)
            right = Counter(
                kind_of(each, pair)
                for each, roles in zip(scored, found, strict=True)
                for pair in each.pairs
                if all(span in roles for span in pair)
            )
            print("  pairs found:", "; ".join(f"{k}, {right[k]} of {n}" for k, n in kinds.items()))


if __name__ == "__main__":
    main()
