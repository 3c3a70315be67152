"""Everyone who might speak or be spoken to: a resolver's mentions, and the phrases it left out."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import rows
from corefinery.core.resolution import Resolution
from corefinery.knowledge.classes import SEMANTIC_CLASSES, SemanticClass
from corefinery.knowledge.lexicon import Lexicon
from corefinery.mentions.attributes import Animacy, Determiner, Kind, Number, Pronoun
from corefinery.mentions.candidates import noun_phrases
from corefinery.mentions.describe import describe_mentions
from corefinery.mentions.words import TITLE_GENDERS
from corefinery.ml.columns import roots
from corefinery.quotes.story import Story

_PERSON = SEMANTIC_CLASSES.index(SemanticClass.PERSON)
_SPEAKING_CLASSES = (_PERSON, SEMANTIC_CLASSES.index(SemanticClass.ORGANIZATION))
_HUMAN_PRONOUNS = (Pronoun.HE, Pronoun.SHE, Pronoun.FIRST_SINGULAR)


class _Span(NamedTuple):
    first: int
    after: int
    head: int
    resolved_row: int


class Cast:
    """Rows are in text order. The rules name a phrase by its head token."""

    def __init__(self, story: Story, resolution: Resolution, lexicon: Lexicon) -> None:
        self.story = story
        spans = [*_resolved_spans(resolution), *_other_spans(story, resolution)]
        spans.sort(key=lambda span: (span.first, -span.after))
        first, after, head, self.resolved_row = np.array(spans, dtype=np.int64).reshape(-1, 4).T
        """Each row's place in the resolution, or -1."""
        self.mentions = describe_mentions(story.parse, first, after, head, lexicon)

        own_rows = np.flatnonzero(self.resolved_row >= 0)
        own_rows = own_rows[np.argsort(self.resolved_row[own_rows])]
        self.antecedent = np.full(len(spans), -1)
        self.antecedent[own_rows] = np.where(
            resolution.antecedent < 0, -1, own_rows[resolution.antecedent]
        )
        self.confidence = np.full(len(spans), np.nan, dtype=np.float32)
        self.confidence[own_rows] = resolution.confidence
        self.entity: list[int] = roots(self.antecedent).tolist()
        self.row_of: dict[int, int] = {}
        """The longest phrase of each head, and of each further word of a name."""
        for row, token in enumerate(head.tolist()):
            self.row_of.setdefault(token, row)
        for row, core_first, core_after in rows(
            np.arange(len(spans)), self.mentions.core_first, self.mentions.core_after
        ):
            for token in range(core_first, core_after):
                self.row_of.setdefault(token, row)
        is_human = np.isin(self.mentions.pronoun, _HUMAN_PRONOUNS[:2])
        self._humans = {self.entity[row] for row in np.flatnonzero(is_human).tolist()}

    def is_person(self, head: int) -> bool:
        """Whether a phrase is known to stand for one person."""
        row, mentions = self.row_of.get(head), self.mentions
        if row is None or mentions.is_coordination[row]:
            return False
        if mentions.kind[row] == Kind.PRONOUN:
            return mentions.pronoun[row] in _HUMAN_PRONOUNS
        is_human = mentions.semantic_class[row] == _PERSON or self.entity[row] in self._humans
        return bool(is_human and (mentions.number[row] != Number.PLURAL or self.is_name(head)))

    def is_name(self, head: int) -> bool:
        return head in self.row_of and bool(self.mentions.kind[self.row_of[head]] == Kind.NAME)

    def may_be_person(self, head: int) -> bool:
        """Also true of a bare surname, which recognisers often take for a firm or a place."""
        if self.is_person(head):
            return True
        row, mentions = self.row_of.get(head), self.mentions
        if row is None or mentions.is_coordination[row] or mentions.kind[row] == Kind.PRONOUN:
            return False
        if mentions.kind[row] == Kind.NAME:
            is_one_word = mentions.core_after[row] - mentions.core_first[row] == 1
            is_bare = mentions.determiner[row] == Determiner.NONE
            is_plain = is_one_word and is_bare and not self.story.words[head].isupper()
            return bool(is_plain or mentions.animacy[row] != Animacy.INANIMATE)
        is_singular = mentions.number[row] != Number.PLURAL
        return bool(is_singular and mentions.animacy[row] != Animacy.INANIMATE)

    def can_speak(self, head: int) -> bool:
        """Whether a phrase stands for people or an organisation."""
        row = self.row_of.get(head)
        is_group = row is not None and self.mentions.semantic_class[row] in _SPEAKING_CLASSES
        return (
            is_group
            or self.is_person(head)
            or self.is_name(head)
            or self.story.lowered[head] in ("we", "they")
        )

    def name_words(self, row: int) -> frozenset[str]:
        """The words that tell a name or a description from others."""
        mentions = self.mentions
        if mentions.kind[row] == Kind.PRONOUN:
            return frozenset()
        core = self.story.lowered[mentions.core_first[row] : mentions.core_after[row]]
        words = frozenset(word.rstrip(".") for word in core)
        return words - TITLE_GENDERS.keys() or words

    def are_same(self, one: int, other: int | None) -> bool:
        """Whether two phrases seem to stand for one person."""
        if other is None or one not in self.row_of or other not in self.row_of:
            return one == other
        a, b = self.row_of[one], self.row_of[other]
        mentions = self.mentions
        if mentions.gender[a] * mentions.gender[b] == 2:
            return False
        if self.is_name(one) and self.is_name(other):
            words, other_words = self.name_words(a), self.name_words(b)
            return words <= other_words or other_words <= words
        if Pronoun.FIRST_SINGULAR in (mentions.pronoun[a], mentions.pronoun[b]):
            return bool(mentions.pronoun[a] == mentions.pronoun[b])
        return self.entity[a] == self.entity[b]


def _resolved_spans(resolution: Resolution) -> list[_Span]:
    numbers = np.arange(len(resolution))
    return [
        _Span(*row) for row in rows(resolution.first, resolution.after, resolution.head, numbers)
    ]


def _other_spans(story: Story, resolution: Resolution) -> list[_Span]:
    """One phrase for each noun that heads no mention, without its appositives."""
    heads, taken = set(resolution.head.tolist()), set(rows(resolution.first, resolution.after))
    by_head: defaultdict[int, list[tuple[int, int]]] = defaultdict(list)
    for first, after, head in rows(*noun_phrases(story.parse)):
        if head in heads:
            continue
        if any(story.is_quoted[token] != story.is_quoted[head] for token in (first, after - 1)):
            name = [child for child in story.children[head] if story.deprel[child] == "flat"]
            first = first if story.is_quoted[first] == story.is_quoted[head] else head
            after = max([head, *name]) + 1
        by_head[head].append((first, after))
    spans = []
    for head, longest_first in by_head.items():
        is_list = any(story.deprel[child] == "conj" for child in story.children[head])
        span = longest_first[0 if is_list else -1]
        if span not in taken:
            spans.append(_Span(*span, head, -1))
    return spans
