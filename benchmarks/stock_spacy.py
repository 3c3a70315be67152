"""The baseline: what a user would write. Prints the seconds of `nlp.pipe` alone.

python -m benchmarks.stock_spacy MODEL TEXTS.json PROCESSES
"""

import json
import sys
import time
from pathlib import Path

import spacy

BATCH_SIZE = 64


def main() -> None:
    model, path, processes = sys.argv[1:]
    nlp, texts = spacy.load(model), json.loads(Path(path).read_bytes())
    began = time.perf_counter()
    for _ in nlp.pipe(texts, batch_size=BATCH_SIZE, n_process=int(processes)):
        pass
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main()
