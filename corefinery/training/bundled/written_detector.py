"""Rebuild the bundled detector in `corefinery/data/appositions`.

Run as `python -m corefinery.training.bundled.written_detector gum reuters-21578 text.jsonl`.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from corefinery.appositions.detect import BUNDLED_DETECTOR
from corefinery.appositions.written.detector import WrittenDetector
from corefinery.core.document import AnnotatedApposition, Annotation
from corefinery.core.parse import Parse
from corefinery.induction.counting import count_name_types
from corefinery.knowledge.lexicon import Lexicon
from corefinery.resolvers.appositions import default_resolver
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.training.appositions import train_phrase_stage, train_written_detector
from corefinery.training.examples import parse_corpus, read_examples

_MIN_LABEL_CONFIDENCE = 0.3


def teach(resolver: NeuralResolver, parses: Iterable[Parse]) -> Iterator[tuple[Parse, Annotation]]:
    """Label texts with a network. The forests leave titles alone."""
    for parse in parses:
        pairs = (
            AnnotatedApposition(*each.spans(parse))
            for each in next(resolver.find_appositions([parse]))
            if each.kind != "title" and each.confidence >= _MIN_LABEL_CONFIDENCE
        )
        yield parse, Annotation((), tuple(pairs))


def build_detector(
    examples: Sequence[tuple[Parse, Annotation]],
    corpus: Iterable[Parse],
    taught: Iterable[tuple[Parse, Annotation]] = (),
) -> WrittenDetector:
    """Train without a lexicon, induce one from the corpus with that detector, and train again."""
    stage = train_phrase_stage(examples)
    first = train_written_detector(stage, Lexicon.empty())
    counts = count_name_types((parse, first.find(parse)) for parse in corpus)
    return train_written_detector(stage, Lexicon(counts), taught)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated", help="a source with all mentions and appositive links")
    parser.add_argument("corpus", help="raw text to induce the detector's lexicon from")
    parser.add_argument("text", help="raw text for the default model's network to label")
    parser.add_argument("--output", type=Path, default=BUNDLED_DETECTOR, help="another folder")
    arguments = parser.parse_args()
    # From the raw text, as users' text is parsed.
    train = read_examples(arguments.annotated, "train", raw=True)
    examples = [(example.parse, example.annotation) for example in train]
    taught = teach(default_resolver(), parse_corpus(arguments.text))
    build_detector(examples, parse_corpus(arguments.corpus), taught).save(arguments.output)


if __name__ == "__main__":
    main()
