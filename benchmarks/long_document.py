"""Time and peak memory for one long document, and whether a name links from end to end.

python -m benchmarks.long_document [--source SOURCE] [--words 20000 200000] [--model FOLDER]

The document is the source's texts, repeated if need be, with a sentence about one invented
person at the start, at the end and every 10,000 words. Each size runs in a fresh process.
"""

import argparse
import resource
import sys
import time
from concurrent.futures import ProcessPoolExecutor
from itertools import cycle
from multiprocessing import get_context

import corefinery
from corefinery.core.document import Record
from corefinery.formats.reading import read_source

NAME = "Philippa Quennell"
SENTENCE = f"{NAME} arrived on the evening train."
WORDS_BETWEEN = 10_000


def long_text(source: str, words: int) -> str:
    texts = [item.document.text for item in read_source(source) if isinstance(item, Record)]
    parts, total, since_name = [SENTENCE], 0, 0
    for text in cycle(texts):
        parts.append(text)
        total += len(text.split())
        since_name += len(text.split())
        if total >= words:
            break
        if since_name >= WORDS_BETWEEN:
            parts.append(SENTENCE)
            since_name = 0
    return "\n\n".join([*parts, SENTENCE])


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 2**20


def measure(text: str, model: str | None) -> str:
    resolver = corefinery.load(model)
    resolver.resolve(SENTENCE)
    loaded, start = peak_megabytes(), time.process_time()
    result = resolver.resolve(text)
    seconds, peak, words = time.process_time() - start, peak_megabytes(), len(text.split())
    linked = max((sum(m.text == NAME for m in c) for c in result.clusters), default=0)
    return (
        f"| {words:,} | {seconds:.1f} | {words / seconds:,.0f} | {peak:,.0f} "
        f"| {peak - loaded:,.0f} | {linked} of {text.count(NAME)} |"
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--source", default="sample")
    parser.add_argument("--words", type=int, nargs="+", default=[20_000, 200_000])
    parser.add_argument("--model")
    arguments = parser.parse_args()
    print("| Words | CPU s | Words a CPU s | Peak MB | MB above the models | Name in one cluster |")
    print("|---|---|---|---|---|---|")
    for words in arguments.words:
        text = long_text(arguments.source, words)
        with ProcessPoolExecutor(1, get_context("spawn")) as process:
            print(process.submit(measure, text, arguments.model).result(), flush=True)


if __name__ == "__main__":
    main()
