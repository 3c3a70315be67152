"""The `Entity=` attribute of CoNLL-U: mentions, their heads and types, and GUM's appositions."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from urllib.parse import unquote

from corefinery.core.document import AnnotatedApposition, AnnotatedMention, Annotation, Span, Word
from corefinery.formats.inputs import MalformedError
from corefinery.formats.readers.building import OpenBrackets, as_clusters

COREFUD_FIELDS = ["eid", "etype", "head", "other"]

_CHUNK = re.compile(r"(\(?)([^()]+)(\)?)")
_PART = re.compile(r"(.+)\[(\d+)/(\d+)\]")
_FIELD_ALIASES = {"GRP": "eid", "entity": "etype"}
_DEFINITE_DETERMINERS = {"the", "this", "that", "these", "those"}


@dataclass
class _Mention:
    fields: dict[str, str]
    ranges: list[range] = field(default_factory=list)
    """The words of each part that is closed."""
    nodes: list[range] = field(default_factory=list)
    """The same parts counted with empty nodes, as `head` and `minspan` count."""
    parts_opened: int = 1

    @property
    def words(self) -> list[int]:
        return [word for words in self.ranges for word in words]

    @property
    def is_apposed(self) -> bool:
        other = self.fields.get("other", "").split(",")
        return self.fields.get("link") == "appos" or "link:appos" in other


class EntityReader:
    """Collects one document's mentions as its words go by."""

    def __init__(self, fields: list[str]) -> None:
        self._fields = [_FIELD_ALIASES.get(name, name) for name in fields]
        self._brackets: OpenBrackets[tuple[_Mention, int, int]] = OpenBrackets()
        self._chains: dict[str, list[_Mention]] = {}
        self._empty_nodes: set[int] = set()
        """The position of each among all nodes."""

    @property
    def has_mentions(self) -> bool:
        return bool(self._chains)

    def note_empty_node(self, words_before: int) -> None:
        self._empty_nodes.add(words_before + len(self._empty_nodes))

    def read(self, value: str, first: int, after: int, line: int) -> None:
        """Read the brackets on the word `first`, or on an empty node where `first == after`."""
        node = first + len(self._empty_nodes)
        for opens, content, closes in _CHUNK.findall(value):
            if not opens and not closes:
                raise MalformedError(f"Entity={value} has an item without a bracket", line)
            fields = dict(zip(self._fields, content.split("-"), strict=False))
            label = fields.get("eid", content)
            if opens:
                self._brackets.open(label, (self._open(label, fields, line), first, node), line)
            if closes:
                mention, first_word, first_node = self._brackets.close(label, line)
                mention.ranges.append(range(first_word, after))
                mention.nodes.append(range(first_node, node + 1))

    def _open(self, label: str, fields: dict[str, str], line: int) -> _Mention:
        part = _PART.fullmatch(label)
        chain = self._chains.setdefault(part[1] if part else label, [])
        if not part or part[2] == "1":
            chain.append(_Mention(fields))
            return chain[-1]
        for mention in reversed(chain):
            awaits_part = len(mention.ranges) == mention.parts_opened == int(part[2]) - 1
            if awaits_part and mention.fields["eid"].endswith(f"/{part[3]}]"):
                mention.parts_opened += 1
                return mention
        raise MalformedError(f"{label} continues a mention whose earlier part is missing", line)

    def annotation(
        self, tokens: Sequence[Span], syntax: Sequence[Word] | None
    ) -> tuple[Annotation, int]:
        """The labels, and the number of mentions left out because they have no word."""
        self._brackets.check_all_closed()
        chains, appositions, zeros = [], [], 0
        for chain in self._chains.values():
            spoken = [mention for mention in chain if any(mention.ranges)]
            zeros += len(chain) - len(spoken)
            heads = [self._head(mention, syntax) for mention in spoken]
            mentions = [_annotate(m, head, tokens) for m, head in zip(spoken, heads, strict=True)]
            chains.append(mentions)
            for second, mention in enumerate(spoken):
                if mention.is_apposed and second:
                    pair = [_closest_before(mentions, second), second]
                    pair.sort(key=lambda i: -_specificity(spoken[i].words, heads[i], syntax))
                    spans = (Span(mentions[i].start, mentions[i].end) for i in pair)
                    appositions.append(AnnotatedApposition(*spans))
        return Annotation(as_clusters(chains), tuple(sorted(appositions, key=min))), zeros

    def _head(self, mention: _Mention, syntax: Sequence[Word] | None) -> int | None:
        """The stated head, else the top of the minimal span or of the mention in the gold tree."""
        stated = self._stated_words(mention)
        if len(stated) == 1 or not syntax:
            return stated[-1] if stated else None
        words = stated or mention.words
        inside = set(words)
        return min(words, key=lambda w: (syntax[w].upos == "PUNCT", syntax[w].head in inside))

    def _stated_words(self, mention: _Mention) -> list[int]:
        stated = mention.fields.get("head") or mention.fields.get("minspan")
        if not stated:
            return []
        positions = {int(number) for number in stated.split(",") if number.isdecimal()}
        words = iter(mention.words)
        nodes = (node for nodes in mention.nodes for node in nodes)
        by_position = [None if node in self._empty_nodes else next(words) for node in nodes]
        return [w for n, w in enumerate(by_position, start=1) if n in positions and w is not None]


def _annotate(mention: _Mention, head: int | None, tokens: Sequence[Span]) -> AnnotatedMention:
    parts = [Span(tokens[r[0]].start, tokens[r[-1]].end) for r in mention.ranges if r]
    return AnnotatedMention(
        parts[0].start,
        parts[-1].end,
        None if head is None else tokens[head],
        unquote(mention.fields.get("etype", "")),
        tuple(parts) if len(parts) > 1 else (),
    )


def _closest_before(mentions: list[AnnotatedMention], second: int) -> int:
    ended = [i for i in range(second) if mentions[i].end <= mentions[second].start]
    return max(ended, key=lambda i: mentions[i].end, default=second - 1)


def _specificity(words: list[int], head: int | None, syntax: Sequence[Word] | None) -> int:
    """A name ranks above a definite phrase, and that above an indefinite one."""
    if not syntax or head is None:
        return 0
    if syntax[head].upos == "PROPN":
        return 2
    dependents = (syntax[word] for word in words if syntax[word].head == head)
    return syntax[head].upos == "PRON" or any(
        word.deprel == "nmod:poss" or (word.deprel == "det" and word.lemma in _DEFINITE_DETERMINERS)
        for word in dependents
    )
