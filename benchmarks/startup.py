"""`corefinery resolve` on one page, start to exit, against importing spaCy and loading its model.

python -m benchmarks.startup [--runs N] [--model M]
"""

import argparse
import statistics
import subprocess
import sys
import tempfile
import time
from importlib.util import find_spec
from pathlib import Path

from corefinery.core.document import Record
from corefinery.formats.reading import read_source
from corefinery.parsing.spacy.models import find_spacy_model

PAGE_WORDS = 500


def one_page() -> str:
    page = ""
    for record in read_source("sample"):
        if isinstance(record, Record) and len(page.split()) < PAGE_WORDS:
            page += record.document.text + "\n"
    return page


def seconds(*arguments: str) -> float:
    start = time.perf_counter()
    subprocess.run([sys.executable, *arguments], check=True, stdout=subprocess.DEVNULL)
    return time.perf_counter() - start


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--runs", type=int, default=7)
    parser.add_argument("--model", default="fast")
    arguments = parser.parse_args()
    load_spacy = f"import spacy; spacy.load({str(find_spacy_model(None).folder)!r})"
    with tempfile.TemporaryDirectory() as folder:
        page = Path(folder) / "page.txt"
        page.write_text(text := one_page(), encoding="utf-8")
        resolve = ("-m", "corefinery", "resolve", str(page), "--model", arguments.model)
        # The two take turns, so that both meet the same load. The first pair warms the caches.
        pairs = [(seconds("-c", load_spacy), seconds(*resolve)) for _ in range(arguments.runs + 1)]
    spacy_time, resolve_time = map(statistics.median, zip(*pairs[1:], strict=True))
    print(f"Median wall time of {arguments.runs} runs; a page of {len(text.split())} words")
    if find_spec("torch"):
        print(
            "PyTorch is installed, and spaCy imports it: that pads both times and lowers the ratio"
        )
    print(f"import spaCy and load its model  {spacy_time:6.2f} s")
    print(f"corefinery resolve               {resolve_time:6.2f} s")
    print(f"ratio {resolve_time / spacy_time:.2f}")


if __name__ == "__main__":
    main()
