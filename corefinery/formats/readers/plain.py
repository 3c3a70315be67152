"""Plain text, and the same with mentions marked inline: `[Mira Voss]{voss} said [she]{voss}`."""

import re
from collections.abc import Iterator

from corefinery.core import limits
from corefinery.core.document import AnnotatedMention, Annotation, Document, Record
from corefinery.core.markup import guess_markup
from corefinery.formats.inputs import InputFile, MalformedError, Outcome
from corefinery.formats.readers.building import as_clusters

_TEXT_SUFFIX = re.compile(r"\.te?xt(\.\w+)?$", re.I)
_MARKUP = re.compile(r"\\([\\\[\]{}])|(\[)|\](?:\{([^\s{}]+)\})?")


def read_text(file: InputFile) -> Iterator[Outcome]:
    """Standard input and a file without a suffix may hold markup. A `.txt` is plain."""
    text = file.text()
    is_stated = file.options.format or _TEXT_SUFFIX.search(file.place)
    document = Document(file.id, text, markup="plain" if is_stated else guess_markup(text))
    yield Record(document, place=file.place)


def read_brackets(file: InputFile) -> Iterator[Outcome]:
    text, annotation = parse_brackets(file.text())
    yield Record(Document(file.id, text), annotation, file.place)


def parse_brackets(source: str) -> tuple[str, Annotation]:
    def malformed(reason: str, position: int) -> MalformedError:
        return MalformedError(reason, source.count("\n", 0, position) + 1)

    removed = 0
    openings: list[tuple[int, int]] = []
    chains: dict[str, list[AnnotatedMention]] = {}
    for mark in _MARKUP.finditer(source):
        escaped, opening, label = mark.groups()
        offset = mark.start() - removed
        removed += len(mark[0]) - len(escaped or "")
        if opening:
            openings.append((offset, mark.start()))
            if len(openings) > limits.MAX_BRACKET_DEPTH:
                reason = f"brackets nest deeper than the limit of {limits.MAX_BRACKET_DEPTH}"
                raise malformed(reason, mark.start())
        elif not escaped:
            if not label or not openings or openings[-1][0] == offset:
                reason = r"a mention is written [words]{label}; write \] for a plain bracket"
                raise malformed(reason, mark.start())
            chains.setdefault(label, []).append(AnnotatedMention(openings.pop()[0], offset))
    if openings:
        raise malformed(r"this [ is never closed; write \[ for a plain bracket", openings[-1][1])
    clusters = sorted(as_clusters(chains.values()), key=lambda c: (c[0].start, -c[0].end))
    return _MARKUP.sub(lambda mark: mark[1] or "", source), Annotation(tuple(clusters))
