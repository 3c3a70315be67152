"""Documents read per CPU-second: `python -m benchmarks.reading_speed SOURCE...`."""

import argparse
import time

from corefinery.core.document import Record
from corefinery.formats.reading import read_source


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sources", nargs="+")
    for source in parser.parse_args().sources:
        started = time.process_time()
        sizes = [len(r.document.text) for r in read_source(source) if isinstance(r, Record)]
        seconds = time.process_time() - started
        print(
            f"{source}: {len(sizes):,} documents, {sum(sizes):,} characters, "
            f"{seconds:.1f} CPU-seconds, {len(sizes) / seconds:,.0f} documents a second"
        )


if __name__ == "__main__":
    main()
