"""Rebuild the bundled detector in `corefinery/data/appositions`.

Run as `python -m corefinery.appositions.build_detector gum reuters-21578`.
"""

import argparse
from collections.abc import Iterable, Iterator, Sequence

from corefinery.appositions.detect import BUNDLED_DETECTOR
from corefinery.appositions.detector import Detector
from corefinery.appositions.training import train_detector, train_phrase_stage
from corefinery.document import Annotation, Document, Record, Split
from corefinery.errors import Failure
from corefinery.formats.sources import read_source
from corefinery.formats.splits import read_annotated
from corefinery.knowledge.induction import count_name_types
from corefinery.knowledge.lexicon import Lexicon
from corefinery.parse import Parse
from corefinery.parsing.registry import load_parser, prepare_parser
from corefinery.parsing.settings import ParserSettings


def build_detector(
    examples: Sequence[tuple[Parse, Annotation]], corpus: Iterable[Parse]
) -> Detector:
    """Train without a lexicon, induce one from the corpus with that detector, and train again."""
    stage = train_phrase_stage(examples)
    first = train_detector(stage, Lexicon.empty())
    counts = count_name_types((parse, first.find(parse)) for parse in corpus)
    return train_detector(stage, Lexicon(counts))


def parse_split(source: str, split: Split) -> list[tuple[Parse, Annotation]]:
    """Parse one split from its raw text, as users' text is parsed, and pair it with its labels."""
    records = [r for r in read_annotated(source) if isinstance(r, Record) and r.split == split]
    outcomes = _parse(Document(record.document.id, record.document.text) for record in records)
    return [
        (parse, record.annotation)
        for parse, record in zip(outcomes, records, strict=True)
        if isinstance(parse, Parse) and record.annotation
    ]


def parse_corpus(source: str) -> Iterator[Parse]:
    """Parse each distinct text once."""
    documents = {
        r.document.digest(): r.document for r in read_source(source) if isinstance(r, Record)
    }
    return (parse for parse in _parse(documents.values()) if isinstance(parse, Parse))


def _parse(documents: Iterable[Document]) -> Iterator[Parse | Failure]:
    settings = ParserSettings()
    prepare_parser(settings)
    return load_parser(settings).parse(documents)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated", help="a source with all mentions and appositive links")
    parser.add_argument("corpus", help="raw text to induce the detector's lexicon from")
    arguments = parser.parse_args()
    examples = parse_split(arguments.annotated, "train")
    build_detector(examples, parse_corpus(arguments.corpus)).save(BUNDLED_DETECTOR)


if __name__ == "__main__":
    main()
