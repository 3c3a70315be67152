"""Words a CPU-second of the parser alone, against stock spaCy, and whether their outputs agree.

python -m benchmarks.parser_speed [SOURCE] [--documents 1000] [--model en_core_web_md]

Speed compares the parser with `nlp.pipe` on the documents' texts, models already loaded. Agreement
gives both the same passages, so that only the faster arithmetic, names and lemmas can differ.
"""

import argparse
import time
from collections import deque
from collections.abc import Iterable, Sequence
from itertools import islice

import numpy as np
import spacy
from spacy.language import Language

from corefinery.core.document import Document, Record
from corefinery.formats.reading import read_source
from corefinery.parsing.parser import Parser
from corefinery.parsing.passages import cut_passages
from corefinery.parsing.registry import load_parser, prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.spacy.adapter import parse_from_doc
from corefinery.parsing.spacy.models import find_spacy_model

STOCK_BATCH_SIZE = 64
COLUMNS = ("lemma", "upos", "xpos", "sentence", "head", "deprel", "entity")


def first_documents(source: str, count: int) -> list[Document]:
    records = (record for record in read_source(source) if isinstance(record, Record))
    return [record.document for record in islice(records, count)]


def cpu_seconds(results: Iterable[object]) -> float:
    began = time.process_time()
    deque(results, maxlen=0)
    return time.process_time() - began


def report_agreement(nlp: Language, parser: Parser, documents: Sequence[Document]) -> None:
    texts = [passage.text for document in documents for passage in cut_passages(document)]
    stock = [parse_from_doc(doc) for doc in nlp.pipe(texts, batch_size=STOCK_BATCH_SIZE)]
    ours = list(parser.parse(Document("passage", text) for text in texts))
    print(f"tokens that differ from stock spaCy's, of {sum(map(len, stock)):,}:")
    for column in COLUMNS:
        different = sum(
            np.count_nonzero(np.not_equal(getattr(one, column), getattr(other, column)))
            for one, other in zip(stock, ours, strict=True)
        )
        print(f"  {column}: {different}")


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", nargs="?", default="reuters-21578")
    options.add_argument("--documents", type=int, default=1000)
    options.add_argument("--model")
    arguments = options.parse_args()
    documents = first_documents(arguments.source, arguments.documents)
    words = sum(len(document.text.split()) for document in documents)
    settings = ParserSettings(model=arguments.model)
    nlp, parser = spacy.load(find_spacy_model(settings.model).folder), load_parser(settings)
    texts = [document.text for document in documents]
    stock = cpu_seconds(nlp.pipe(texts, batch_size=STOCK_BATCH_SIZE))
    ours = cpu_seconds(parser.parse(documents))
    print(f"{prepare_parser(settings)}: {len(documents):,} documents, {words:,} words")
    print(f"stock spaCy: {words / stock:,.0f} words a CPU-second")
    print(f"corefinery: {words / ours:,.0f} words a CPU-second, {stock / ours:.2f} times as many")
    report_agreement(nlp, parser, documents)


if __name__ == "__main__":
    main()
