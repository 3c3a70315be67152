"""Penn brackets: the Treebank, BLLIP, and the trees that lie beside GUM's and OntoNotes' files."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from functools import partial
from itertools import count, islice

from corefinery.core import limits
from corefinery.core.document import Record
from corefinery.formats.inputs import InputFile, Line, MalformedError, Outcome, check_decoded
from corefinery.formats.readers.building import PENN_ESCAPES, TextBuilder

TREES_PER_DOCUMENT = 5_000
"""The most trees in a document.

A file marks no documents, so a longer one is cut up for the workers to share.
"""

_ITEM = re.compile(r"\(\s*([^\s()]+)\s+([^\s()]+)\s*\)|\(\s*([^\s()]*)|(\))|([^\s()]+)")
_JOINT = re.compile(r"\)\s*(?=\()")
_NOT_WORDS = ("-NONE-", "CODE")


@dataclass
class Tree:
    """One sentence, without its null elements and the phrases that held nothing else."""

    words: list[str] = field(default_factory=list)
    is_word: list[bool] = field(default_factory=list)
    """For each leaf of the original, whether it was kept."""
    brackets: str = ""


def escape_leaf(word: str) -> str:
    return word.replace("(", "-LRB-").replace(")", "-RRB-")


def read_penn(file: InputFile) -> Iterator[Outcome]:
    sources = split_trees(file.lines())
    for number in count():
        if not (batch := list(islice(sources, TREES_PER_DOCUMENT))):
            return
        document_id = f"{file.id}_{number}" if number else file.id
        yield file.attempt(document_id, batch[0][0], partial(_read, document_id, batch, file))


def _read(document_id: str, sources: list[Line], file: InputFile) -> Record:
    text = TextBuilder()
    trees = [tree for tree in map(parse_tree, sources) if tree.words]
    for tree in trees:
        text.start_sentence()
        for word in tree.words:
            text.add(word)
    file.omissions.layers["constituency trees"] += len(trees)
    return Record(text.document(document_id), place=file.at(sources[0][0]))


def split_trees(lines: Iterable[Line]) -> Iterator[Line]:
    """Each tree's source with its first line. An unbalanced one is left for `parse_tree`."""
    pending: list[str] = []
    first_line = depth = 0
    for number, line in lines:
        # The Treebank's files open with a copyright box made of `*x*`.
        if not pending and (not line.strip() or line.startswith(("*x*", "#"))):
            continue
        for piece in _split_line(line, depth):
            first_line = first_line if pending else number
            pending.append(piece)
            depth += piece.count("(") - piece.count(")")
            if depth <= 0:
                yield first_line, "".join(pending)
                pending, depth = [], 0
    if pending:
        yield first_line, "".join(pending)


def _split_line(line: str, depth: int) -> Iterator[str]:
    """Cut a line wherever one tree ends and the next begins."""
    start = counted = 0
    if line.count(")") >= depth:
        for joint in _JOINT.finditer(line):
            end = joint.end()
            depth += line.count("(", counted, end) - line.count(")", counted, end)
            counted = end
            if depth == 0:
                yield line[start:end]
                start = end
    yield line[start:]


def parse_tree(source: Line) -> Tree:
    line, brackets = source
    check_decoded(brackets, line)
    tree = Tree()
    pieces: list[str] = []
    phrases: list[tuple[int, int]] = []
    for tag, word, label, closing, stray in _ITEM.findall(brackets):
        if word:
            tree.is_word.append(tag not in _NOT_WORDS)
            if tree.is_word[-1]:
                tree.words.append(_unescape(word))
                pieces.append(f" ({tag} {word})")
        elif stray or (closing and not phrases):
            raise MalformedError(f"{(stray or closing)[:40]!r} stands outside a leaf or tree", line)
        elif closing:
            piece, first_word = phrases.pop()
            if first_word == len(tree.words):
                del pieces[piece:]
            else:
                pieces.append(")")
        elif len(phrases) == limits.MAX_BRACKET_DEPTH:
            reason = f"brackets nest deeper than the limit of {limits.MAX_BRACKET_DEPTH}"
            raise MalformedError(reason, line)
        else:
            phrases.append((len(pieces), len(tree.words)))
            pieces.append(f" ({label or 'TOP'}")
    if phrases:
        raise MalformedError("this tree lacks a closing bracket", line)
    tree.brackets = "".join(pieces).lstrip()
    return tree


def _unescape(word: str) -> str:
    return PENN_ESCAPES.get(word) or word.replace("\\/", "/").replace("\\*", "*")


def read_trees(companion: InputFile) -> list[Tree]:
    try:
        return [parse_tree(source) for source in split_trees(companion.lines())]
    except MalformedError as error:
        raise MalformedError(f"{companion.at(error.line)}: {error}") from None


def with_trees(record: Record, companion: InputFile) -> Record:
    """Add the trees of another file, where their leaves are the document's tokens."""
    if record.annotation is None:
        return record
    try:
        trees = read_trees(companion)
    except MalformedError:
        trees = []
    if [len(tree.words) for tree in trees] != [len(s) for s in record.document.sentences or ()]:
        companion.omissions.skip("tree files that are damaged or do not fit", companion.place)
        return record
    annotation = replace(record.annotation, trees=tuple(tree.brackets for tree in trees))
    return replace(record, annotation=annotation)
