"""Lin's published thesaurus, from NLTK's `lin_thesaurus` corpus, as a `THESAURUS` table."""

import io
import re
from collections.abc import Iterable, Iterator

import nltk
import pyarrow as pa

from corefinery.core.errors import CorefineryError
from corefinery.core.tables import table_from_rows
from corefinery.induction.thesaurus import NEIGHBOURS_KEPT
from corefinery.knowledge.tables import THESAURUS

_ENTRY = re.compile(r"\((.+) \(desc ([0-9.e+-]+)\) \(sims")
_COMMON_NOUN = re.compile(r"[a-z]+(-[a-z]+)*")


def read_published_thesaurus() -> pa.Table:
    """Read the one-word common nouns, which are all that a mention's head can be."""
    # NLTK's own reader would hold the entries of all parts of speech, over a gigabyte.
    try:
        pointer = nltk.data.find("corpora/lin_thesaurus/simN.lsp")
    except LookupError:
        raise CorefineryError(
            "NLTK has no readable copy of Lin's thesaurus. "
            "Run `python -m nltk.downloader lin_thesaurus`, or set NLTK_DATA to where it lies."
        ) from None
    with io.TextIOWrapper(pointer.open(), encoding="latin-1") as lines:
        return table_from_rows(sorted(parse_entries(lines)), THESAURUS)


def parse_entries(lines: Iterable[str]) -> Iterator[tuple[str, int, str, float, float]]:
    """Yield the rows of a file that lists each noun's neighbours, nearest first."""
    noun, information, wanted = "", 0.0, 0
    for line in lines:
        if line.startswith("(") and (entry := _ENTRY.match(line)):
            noun, information = entry[1], float(entry[2])
            wanted = NEIGHBOURS_KEPT if _COMMON_NOUN.fullmatch(noun) else 0
        elif wanted:
            neighbour, _, similarity = line.partition("\t")
            if neighbour != noun and _COMMON_NOUN.fullmatch(neighbour):
                wanted -= 1
                yield noun, NEIGHBOURS_KEPT - wanted, neighbour, float(similarity), information
