"""CPU time of mention detection and resolution, against stock spaCy's parse of the same texts.

python -m benchmarks.resolver_speed [SOURCE] [--documents 500] [--model M]
"""

import argparse
import time

import spacy

from benchmarks.parser_speed import STOCK_BATCH_SIZE, cpu_seconds, first_documents
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.resolvers.model import load_model
from corefinery.training.examples import parse_all


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source", nargs="?", default="reuters-21578")
    options.add_argument("--documents", type=int, default=500)
    options.add_argument("--model")
    arguments = options.parse_args()
    documents = first_documents(arguments.source, arguments.documents)
    words = sum(len(document.text.split()) for document in documents)
    nlp, model = spacy.load(find_spacy_model(None).folder), load_model(arguments.model)
    stock = cpu_seconds(nlp.pipe([d.text for d in documents], batch_size=STOCK_BATCH_SIZE))
    parse_all(documents[:1])
    began = time.process_time()
    parses = parse_all(documents)
    parsing = time.process_time() - began
    resolving = cpu_seconds(map(model.resolve, parses))
    print(f"{len(documents):,} documents, {words:,} words; CPU-seconds:")
    print(f"stock spaCy {stock:.1f}, our parser {parsing:.1f}, resolving {resolving:.1f}")
    print(f"resolving takes {resolving / stock:.0%} of the stock parse's time")
    print(f"parsing and resolving: {words / (parsing + resolving):,.0f} words a CPU-second")


if __name__ == "__main__":
    main()
