"""Write CorefUD's CoNLL-U, as Udapi loads it."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

from corefinery.core.document import Document, Record, Word
from corefinery.formats.readers.building import PARAGRAPH_GAP
from corefinery.formats.readers.conllu import SPACE_ESCAPES
from corefinery.formats.readers.conllu_entities import COREFUD_FIELDS
from corefinery.formats.writers.token_view import TokenMention, TokenView, without_crossings

_RESERVED_IN_FIELDS = re.compile(r"[-=|()%\s]")


def one_line(text: str) -> str:
    return " ".join(text.split())


def conllu_text(record: Record, losses: Counter[str], entity_numbers: Iterator[int]) -> str:
    """A document in CoNLL-U.

    CorefUD's entity ids are unique in a whole file, so its documents share `entity_numbers`.
    """
    document, view = record.document, TokenView(record, losses)
    if not view.tokens:
        losses["documents without words"] += 1
        return ""
    document_id = one_line(document.id)
    losses["ids' line breaks and repeated spaces"] += document_id != document.id
    lines = [f"# newdoc id = {document_id}"]
    if record.annotation:
        losses["appositions"] += len(record.annotation.appositions)
        losses["constituency trees"] += len(record.annotation.trees)
        lines.append(f"# global.Entity = {'-'.join(COREFUD_FIELDS)}")
    if document.genre:
        lines.append(f"# meta::genre = {one_line(document.genre)}")
    mentions = without_crossings(_within_sentences(view, losses), losses)
    entities = _entity_values(mentions, entity_numbers, losses)
    gaps = _gaps(document, view, losses)
    for index, sentence in enumerate(view.sentences):
        if index == 0 or gaps[sentence[0]].count("\n") > 1:
            lines.append("# newpar")
        lines.append(f"# sent_id = {re.sub(r'[ /]', '_', document_id)}-{index + 1}")
        if view.speakers[index]:
            lines.append(f"# speaker = {one_line(view.speakers[index])}")
        spaced = (view.words[token] + gaps[token + 1][:1] for token in sentence)
        lines.append(f"# text = {one_line(''.join(spaced))}")
        for token in sentence:
            misc = [f"Entity={entities[token]}"] if token in entities else []
            misc += _spacing(view, gaps, index, token)
            word = document.syntax[token] if document.syntax else None
            columns = _columns(view.words[token], word, token - sentence[0], sentence[0])
            lines.append("\t".join([*columns, "|".join(misc) or "_"]))
        lines.append("")
    return "\n".join(lines) + "\n"


def _columns(form: str, word: Word | None, position: int, base: int) -> list[str]:
    if word is None:
        # Udapi warns of every word whose HEAD is empty.
        return [str(position + 1), one_line(form), "_", "_", "_", "_", "0", "_", "_"]
    head = str(word.head - base + 1 if word.head >= 0 else 0)
    cells = (form, word.lemma, word.upos, word.xpos, "_", head, word.deprel, "_")
    return [str(position + 1), *(one_line(cell) or "_" for cell in cells)]


def _gaps(document: Document, view: TokenView, losses: Counter[str]) -> list[str]:
    """The white space before each token, and after the last."""
    edges = [0, *(edge for token in view.tokens for edge in token), len(document.text)]
    gaps = [document.text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True)]
    losses["characters outside any token"] += sum(len("".join(gap.split())) for gap in gaps)
    return [re.sub(r"\S", " ", gap) if gap.strip() else gap for gap in gaps]


def _spacing(view: TokenView, gaps: list[str], sentence: int, token: int) -> Iterator[str]:
    """State each gap that a reader would not assume, so that offsets survive."""
    gap, assumed = gaps[token + 1], (" ", "")
    if token + 1 == len(view.tokens):
        assumed = ("", "")
    elif token == view.sentences[sentence][-1] and gap:
        is_new_turn = view.speakers[sentence] != view.speakers[sentence + 1]
        assumed = (PARAGRAPH_GAP, "") if is_new_turn or gap.count("\n") > 1 else assumed
    if not gap and token + 1 < len(view.tokens):
        yield "SpaceAfter=No"
    if gap not in assumed:
        yield f"SpacesAfter={_escape_spaces(gap)}"
    if token == 0 and gaps[0]:
        yield f"SpacesBefore={_escape_spaces(gaps[0])}"


def _escape_spaces(gap: str) -> str:
    return "".join(SPACE_ESCAPES.get(space) or f"\\u{ord(space):04X}" for space in gap)


def _within_sentences(view: TokenView, losses: Counter[str]) -> Iterator[TokenMention]:
    sentence_of = [number for number, sentence in enumerate(view.sentences) for _ in sentence]
    for mention in view.mentions:
        if sentence_of[mention.first] != sentence_of[mention.last]:
            losses["mentions that cross a sentence boundary"] += 1
        elif any(left.stop > right.start for left, right in pairwise(mention.parts)):
            losses["gaps in discontinuous mentions"] += 1
            yield replace(mention, parts=(range(mention.first, mention.last + 1),))
        else:
            yield mention


def _entity_values(
    mentions: list[TokenMention], entity_numbers: Iterator[int], losses: Counter[str]
) -> dict[int, str]:
    labels = {e: f"e{next(entity_numbers)}" for e in dict.fromkeys(m.entity for m in mentions)}
    types: dict[int, str] = {}
    brackets: list[tuple[range, str, str]] = []
    for mention in mentions:
        # CorefUD types the entity, not the mention.
        entity_type = types.setdefault(mention.entity, mention.entity_type)
        losses["mention types that differ from their entity's"] += (
            entity_type != mention.entity_type
        )
        fields = _fields(mention, entity_type)
        for number, part in enumerate(mention.parts, start=1):
            of_parts = f"[{number}/{len(mention.parts)}]" if len(mention.parts) > 1 else ""
            brackets.append((part, f"{labels[mention.entity]}{of_parts}", fields))
    return _chunks_by_token(brackets)


def _chunks_by_token(brackets: list[tuple[range, str, str]]) -> dict[int, str]:
    # Longer mentions open first and close last, and a word's closings precede its openings.
    brackets.sort(key=lambda bracket: (bracket[0].start, -bracket[0].stop))
    openings: dict[int, str] = defaultdict(str)
    closings: dict[int, str] = defaultdict(str)
    singles: dict[int, str] = defaultdict(str)
    for part, label, fields in brackets:
        if len(part) == 1:
            singles[part[0]] += f"({label}{fields})"
        else:
            openings[part[0]] += f"({label}{fields}"
            closings[part[-1]] = f"{label})" + closings[part[-1]]
    return {
        token: closings[token] + openings[token] + singles[token]
        if openings[token]
        else singles[token] + closings[token]
        for token in {*openings, *closings, *singles}
    }


def _fields(mention: TokenMention, entity_type: str) -> str:
    escaped = _RESERVED_IN_FIELDS.sub(lambda found: f"%{ord(found[0]):02X}", entity_type)
    if mention.head is None:
        # Udapi cannot load a discontinuous mention without a head.
        return f"-{escaped}-1" if len(mention.parts) > 1 else f"-{escaped}".rstrip("-")
    words = [token for part in mention.parts for token in part]
    return f"-{escaped}-{words.index(mention.head) + 1}"
