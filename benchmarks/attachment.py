"""Attachment scores against a corpus's own UD trees, before and after the conversion to UD.

python -m benchmarks.attachment GUM_FOLDER [--split dev] [--model en_core_web_md]

Tokens and sentences are gold. Relations are compared without their subtypes, as in the CoNLL 2018
shared task. "Before" is stock spaCy's tree with its labels renamed and no arc moved.
"""

import argparse
from collections.abc import Iterator, Sequence
from typing import get_args

import numpy as np
import spacy

from corefinery.core.document import Document, Record, Word
from corefinery.core.parse import Parse
from corefinery.formats.options import ReadOptions
from corefinery.formats.splits import read_annotated
from corefinery.parsing import ParserName
from corefinery.parsing.passages import cut_passages
from corefinery.parsing.registry import load_parser, prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.spacy.adapter import doc_of_sentence
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.parsing.ud.labels import RELATIONS

Arc = tuple[int, str]


def unconverted_arcs(documents: Sequence[Document], model: str | None) -> Iterator[Arc]:
    nlp = spacy.load(find_spacy_model(model).folder, exclude=["ner", "lemmatizer"])
    for document in documents:
        base = 0
        for doc in nlp.pipe(doc_of_sentence(nlp, passage) for passage in cut_passages(document)):
            for token in doc:
                head = -1 if token.head.i == token.i else base + token.head.i
                yield head, RELATIONS.get(token.dep_, token.dep_)
            base += len(doc)


def converted_arcs(documents: Sequence[Document], settings: ParserSettings) -> Iterator[Arc]:
    for parse in load_parser(settings).parse(documents):
        assert isinstance(parse, Parse), parse
        yield from zip(parse.head.tolist(), parse.deprel.tolist(), strict=True)


def report(title: str, arcs: Iterator[Arc], gold: Sequence[Word]) -> None:
    # [words, (head is right, relation is right)]
    right = np.array([
        (head == word.head, relation.partition(":")[0] == word.deprel.partition(":")[0])
        for (head, relation), word in zip(arcs, gold, strict=True)
    ])  # fmt: skip
    without_punctuation = right[[word.deprel != "punct" for word in gold]]
    scores = [
        100 * share
        for rows in (right, without_punctuation)
        for share in (rows[:, 0].mean(), rows.all(axis=1).mean())
    ]
    print(f"| {title} | " + " | ".join(f"{score:.1f}" for score in scores) + " |")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("--split", default="dev")
    options.add_argument("--parser", default="spacy", choices=get_args(ParserName))
    options.add_argument("--model")
    arguments = options.parse_args()
    settings = ParserSettings(name=arguments.parser, model=arguments.model)
    documents = [
        record.document
        for record in read_annotated(arguments.source, ReadOptions())
        if isinstance(record, Record) and record.split == arguments.split and record.document.syntax
    ]
    gold = [word for document in documents for word in document.syntax or ()]
    print(f"{prepare_parser(settings)}: {len(documents)} documents, {len(gold):,} words")
    print("| Trees | UAS | LAS | UAS, no punctuation | LAS, no punctuation |")
    if settings.name == "spacy":
        report("before", unconverted_arcs(documents, settings.model), gold)
    report("after", converted_arcs(documents, settings), gold)


if __name__ == "__main__":
    main()
