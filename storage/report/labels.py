"""Users' names and ids as the page shows them: short, told apart, and unable to reorder it."""

import os
import re
from collections.abc import Sequence

LONGEST_ID = 160
_LONGEST_TAB = 32
_REORDERING = re.compile("[\u202a-\u202e\u2066-\u2069]")


def spell_out_reordering(page: str) -> str:
    """Show the characters that override the direction of text, as in `[U+202E]`.

    Isolating the text is not enough, since one of them ends an isolate.
    """
    return _REORDERING.sub(lambda found: f"[U+{ord(found[0]):04X}]", page)


def elide(text: str, most: int = LONGEST_ID) -> str:
    """Cut out the middle, since paths and URLs differ at their ends."""
    return text if len(text) <= most else f"{text[: most // 2]}…{text[-((most - 1) // 2) :]}"


def tab_labels(ids: Sequence[str]) -> list[str]:
    """Short labels that all differ. Long ids lose the folders that they share."""
    labels = list(ids)
    if any(len(each) > _LONGEST_TAB for each in ids):
        shared = os.path.commonprefix([each.rstrip("/") for each in ids]).rfind("/") + 1  # noqa: RUF071
        labels = [elide(each[shared:], _LONGEST_TAB) for each in ids]
    if len(set(labels)) < len(labels):
        return [f"{number}. {label}" for number, label in enumerate(labels, start=1)]
    return labels


def source_titles(sources: Sequence[str]) -> dict[str, str]:
    """Each source without its folders, which mean nothing to a reader, unless names are alike."""
    parts = {source: source.rstrip("/").split("/") for source in sources}
    titles = {}
    for source, own in parts.items():
        others = [each for each in parts.values() if each != own]
        kept = 1
        while any(each[-kept:] == own[-kept:] for each in others):
            kept += 1
        titles[source] = "standard input" if source == "-" else elide("/".join(own[-kept:]))
    return titles
