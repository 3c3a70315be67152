"""Short excerpts of documents, with spans marked at their stored offsets."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from corefinery.core.prose import Prose
from corefinery.storage.manifests import Manifest
from corefinery.storage.parses import decode_prose
from corefinery.storage.report.marks import Mark, Pieces, mark_up
from corefinery.storage.report.query import Row
from corefinery.storage.schemas import DOCUMENTS, PARSES, PLACEMENTS
from corefinery.storage.views import connect_to_files
from corefinery.storage.workspace import Workspace

_OPENING, _CLOSING = 200, 40
"""The characters that are kept of a long span's two ends."""
_SHORTEST_GAP = 60
"""Fewer characters than this are not worth an ellipsis."""
_TEXTS_A_BATCH = 200
_FIRST_SPACE, _LAST_SPACE = re.compile(r"\s+"), re.compile(r"\s+\S*\Z")
_TEXTS = """
    SELECT document_id, text, prose
    FROM (FROM documents SEMI JOIN wanted USING (document_id))
    JOIN placements USING (digest) JOIN parses USING (digest, shard)
"""


class Span(NamedTuple):
    start: int
    end: int
    text: str
    """What the document said there when the offsets were stored."""
    label: str

    @classmethod
    def of(cls, row: Row, label: str, prefix: str = "") -> "Span":
        return cls(row[f"{prefix}start"], row[f"{prefix}end"], row[f"{prefix}text"], label)


@dataclass(frozen=True)
class Texts:
    """The documents of one parsed source."""

    workspace: Workspace
    parsed: Manifest | None

    def excerpts(self, wanted: Sequence[tuple[str, Sequence[Span]]], context: int) -> list[Pieces]:
        """One for each document id with its spans; empty if the text has changed under them."""
        places = defaultdict(list)
        for place, (document_id, _) in enumerate(wanted):
            places[document_id].append(place)
        excerpts: list[Pieces] = [[] for _ in wanted]
        for document_id, text, prose in self._read(list(places)):
            for place in places[document_id]:
                spans = wanted[place][1]
                if all(text[span.start : span.end] == span.text for span in spans):
                    marks = _in_prose(spans, prose)
                    excerpts[place] = excerpt(prose.text if prose else text, marks, context)
        return excerpts

    def _read(self, document_ids: list[str]) -> Iterator[tuple[str, str, Prose | None]]:
        if not (self.parsed and document_ids):
            return
        files = {t: self.parsed.tables.get(t.name, ()) for t in (DOCUMENTS, PLACEMENTS, PARSES)}
        with connect_to_files(self.workspace, files) as database:
            database.register("wanted", pa.table({"document_id": document_ids}))
            for batch in database.sql(_TEXTS).to_arrow_reader(_TEXTS_A_BATCH):
                rows = pa.Table.from_batches([batch])
                for row, document_id in enumerate(rows["document_id"].to_pylist()):
                    yield document_id, rows["text"][row].as_py(), decode_prose(rows, row)


def excerpt(text: str, marks: Sequence[Mark], context: int) -> Pieces:
    """Every mark with `context` characters around it, and an ellipsis for what lies between."""
    windows = _windows(text, marks, context)
    shown = "… " if context and text[: windows[0][0]].strip() else ""
    shifts = []
    for number, (start, end) in enumerate(windows):
        shown += " … " if number else ""
        shifts.append((end, len(shown) - start))
        shown += text[start:end]
    shown += " …" if context and text[windows[-1][1] :].strip() else ""

    def moved(offset: int) -> int:
        return offset + next(shift for end, shift in shifts if offset <= end)

    return mark_up(shown, (Mark(moved(start), moved(end), label) for start, end, label in marks))


def _in_prose(spans: Sequence[Span], prose: Prose | None) -> list[Mark]:
    starts, ends = np.array([span[:2] for span in spans]).T
    if prose:
        starts, ends = prose.from_source(starts, ends)
    return list(map(Mark, starts.tolist(), ends.tolist(), (span.label for span in spans)))


def _windows(text: str, marks: Sequence[Mark], context: int) -> list[tuple[int, int]]:
    """The ranges to show, in order, each ending at a word's edge where it can."""

    def widened(start: int, end: int, before: int, after: int) -> tuple[int, int]:
        first, last = max(start - before, 0), min(end + after, len(text))
        if first and (space := _FIRST_SPACE.search(text, first, start)):
            first = space.end()
        if last < len(text) and (space := _LAST_SPACE.search(text, end, last)):
            last = space.start()
        return first, last

    ranges = []
    for start, end, _ in marks:
        ranges.append(widened(start, start, context, min(end - start, _OPENING)))
        ranges.append(widened(end, end, min(end - start, _CLOSING), context))
    windows = [min(ranges)]
    for start, end in sorted(ranges):
        if start - windows[-1][1] < _SHORTEST_GAP:
            windows[-1] = windows[-1][0], max(end, windows[-1][1])
        else:
            windows.append((start, end))
    return windows
