"""Write CoNLL-2012 and jsonlines, which hold tokens, speakers and chains, and little else."""

import json
import re
from collections import Counter, defaultdict

from corefinery.core.document import Record
from corefinery.formats.readers.building import TextBuilder
from corefinery.formats.readers.conll2012 import ONTONOTES_NAME, ontonotes_genre
from corefinery.formats.writers.token_view import TokenView, without_crossings

_PARSE_BIT = re.compile(r"((?:\([^\s()]+\s+)*?)\(([^\s()]+) [^\s()]+\)(\)*)")


def conll2012_text(record: Record, losses: Counter[str]) -> str:
    document, view = record.document, TokenView(record, losses)
    _count_common_losses(record, view, losses)
    losses["genres"] += document.genre not in ("", ontonotes_genre(document.id))
    document_id = " ".join(document.id.split())
    losses["ids' line breaks and repeated spaces"] += document_id != document.id
    header, name, part = _header(document_id)
    cells, syntax = _coreference_cells(view, losses), _syntax_cells(record, view, losses)
    lines = [header]
    for sentence, speaker in zip(view.sentences, view.speakers, strict=True):
        for position, token in enumerate(sentence):
            word = _cell(view.words[token])
            losses["spaces inside words, written as _"] += word != view.words[token]
            row = [name, part, str(position), word, *syntax[token], "-", "-", "-", _cell(speaker)]
            lines.append("\t".join([*row, "*", cells.get(token, "-")]))
        lines.append("")
    return "\n".join([*lines, "#end document\n"])


def _header(document_id: str) -> tuple[str, str, str]:
    """The first line, and the name and part for each row: the reverse of `part_id`."""
    if found := re.fullmatch(rf"(?P<name>{ONTONOTES_NAME})(?:_(?P<part>0|[1-9]\d*))?", document_id):
        name, part = found["name"], found["part"]
    else:
        name, part = document_id, "0"
    header = f"#begin document ({name});" + (f" part {int(part):03}" if part else "")
    return header, re.sub("^#", "_", _cell(name)), part or "0"


def _cell(text: str) -> str:
    return "_".join(text.split()) or "-"


def _coreference_cells(view: TokenView, losses: Counter[str]) -> dict[int, str]:
    items: dict[int, list[str]] = defaultdict(list)
    mentions = without_crossings(view.mentions, losses)
    for mention in mentions:
        closing = ")" if mention.first == mention.last else ""
        items[mention.first].append(f"({mention.entity}{closing}")
    for mention in reversed(mentions):
        if mention.first != mention.last:
            items[mention.last].append(f"{mention.entity})")
    return {token: "|".join(cell) for token, cell in items.items()}


def _syntax_cells(record: Record, view: TokenView, losses: Counter[str]) -> list[tuple[str, str]]:
    """Each token's tag and parse bit."""
    trees = record.annotation.trees if record.annotation else ()
    bits = [
        (tag, f"{''.join(opening.split())}*{closing}")
        for tree in trees
        for opening, tag, closing in _PARSE_BIT.findall(tree)
    ]
    if len(bits) == len(view.tokens):
        return bits
    losses["constituency trees"] += len(trees)
    tags = [_cell(word.xpos) for word in record.document.syntax or ()]
    return [(tag, "-") for tag in tags or ["-"] * len(view.tokens)]


def jsonlines_text(record: Record, losses: Counter[str]) -> str:
    document, view = record.document, TokenView(record, losses)
    _count_common_losses(record, view, losses)
    row: dict[str, object] = {
        "doc_key": document.id,
        "sentences": [view.words[sentence.start : sentence.stop] for sentence in view.sentences],
        "speakers": [
            [speaker or "-"] * len(sentence)
            for sentence, speaker in zip(view.sentences, view.speakers, strict=True)
        ],
    }
    if record.annotation:
        losses["constituency trees"] += len(record.annotation.trees)
        clusters = defaultdict(list)
        for mention in view.mentions:
            clusters[mention.entity].append([mention.first, mention.last])
        row["clusters"] = [clusters[entity] for entity in sorted(clusters)]
    if document.genre:
        row["genre"] = document.genre
    return json.dumps(row, ensure_ascii=False) + "\n"


def _count_common_losses(record: Record, view: TokenView, losses: Counter[str]) -> None:
    losses["mention heads"] += sum(mention.head is not None for mention in view.mentions)
    losses["mention types"] += sum(bool(mention.entity_type) for mention in view.mentions)
    losses["gaps in discontinuous mentions"] += sum(len(m.parts) > 1 for m in view.mentions)
    losses["dependency trees"] += len(view.sentences) if record.document.syntax else 0
    losses["appositions"] += len(record.annotation.appositions) if record.annotation else 0
    losses["documents' own spacing and offsets"] += record.document.text != _respaced(view)


def _respaced(view: TokenView) -> str:
    text = TextBuilder()
    for sentence, speaker in zip(view.sentences, view.speakers, strict=True):
        text.start_sentence(speaker)
        for token in sentence:
            text.add(view.words[token])
    return text.document("").text
