"""The parser with no pipeline around it. Prints its seconds, with the model already loaded.

python -m benchmarks.bare_parser TEXTS.json
"""

import json
import sys
import time
from pathlib import Path

from corefinery.core.document import Document
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings


def main() -> None:
    parser, texts = load_parser(ParserSettings()), json.loads(Path(sys.argv[1]).read_bytes())
    began = time.perf_counter()
    for _ in parser.parse(Document("", text) for text in texts):
        pass
    print(time.perf_counter() - began)


if __name__ == "__main__":
    main()
