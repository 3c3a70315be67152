"""A parse with its paragraphs and quoted passages, for rules that look at one word at a time."""

from bisect import bisect_left
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from corefinery.core.parse import Parse
from corefinery.quotes.marks import Stretch

_MARKS = "\"“”„«»'‘’`_* \t\r\n"
_NOMINALS = ("NOUN", "PROPN", "PRON", "NUM")
_SHARES_SUBJECT = ("conj", "xcomp", "advcl", "parataxis", "dep", "ccomp", "obl")
_BEFORE_NOUN = ("DT", "PDT", "JJ", "RB", "VBN", "VBG")
_NOUN_MODIFIERS = ("nmod:poss", "compound")
_MAX_STEPS = 8


@dataclass(slots=True)
class Passage:
    """A quoted stretch by tokens, with what the rules have found out about it."""

    stretch: Stretch
    first: int
    after: int
    """Its words are the tokens `[first, after)`, with the marks."""
    words: str
    """Its text, without the marks."""
    is_speech: bool = True
    """Whether it is an utterance of its own, and no title, scare quote or part of a sentence."""
    speaker: int | None = None
    """Like `addressee`, the head token of a phrase."""
    addressee: int | None = None
    vocative: int | None = None
    """The name by which the words call the addressee, whom the tag may name differently."""
    confidence: float = 0.0
    addressee_confidence: float = 0.0
    verb: int | None = None
    """The verb that reports it."""
    is_anonymous: bool = False
    """Whether no speaker should be guessed, as after `she was asked`."""
    in_dialogue: bool = False
    """Whether people here talk to each other. Only the first passage of a turn says."""
    continues: bool = False
    """Whether it belongs to the same turn as the passage before it."""

    def attribute(self, speaker: int | None, confidence: float) -> None:
        if speaker is not None:
            self.speaker, self.confidence = speaker, confidence

    def address(self, addressee: int | None, confidence: float) -> None:
        if addressee is not None:
            self.addressee, self.addressee_confidence = addressee, confidence


class Story:
    def __init__(self, parse: Parse, paragraphs: list[int], stretches: list[Stretch]) -> None:
        self.parse = parse
        self.words = parse.words
        self.lowered = parse.lowered
        self.children = parse.children
        self.governor: list[int] = parse.head.tolist()
        self.upos: list[str] = parse.upos.tolist()
        self.tag: list[str] = parse.xpos.tolist()
        self.deprel: list[str] = parse.deprel.tolist()
        self.paragraph: list[int] = np.searchsorted(paragraphs, parse.start, "right").tolist()
        self.has_paragraphs = len(paragraphs) > 1
        self.passages = list(self._passages(stretches))
        self.is_quoted = [False] * len(parse)
        for passage in self.passages:
            self.is_quoted[passage.first : passage.after] = [True] * (passage.after - passage.first)
        self._sentence_starts: list[int] = parse.sentence_bounds.tolist()

    def _passages(self, stretches: list[Stretch]) -> Iterator[Passage]:
        parse, reached = self.parse, 0
        for stretch in stretches:
            words = parse.text[stretch.start : stretch.end].strip(_MARKS)
            first, after = parse.token_span(stretch.start, stretch.end)
            # A token such as `said,"We` belongs to the narration.
            first += first < after and parse.text[parse.start[first] : stretch.start][:1].isalpha()
            if max(first, reached) < after and any(map(str.isalnum, words)):
                yield Passage(stretch, max(first, reached), after, words)
                reached = after

    def lemma(self, token: int) -> str:
        return self.parse.lemma[token].lower()

    def is_word(self, token: int) -> bool:
        return any(map(str.isalnum, self.words[token]))

    def is_nominal(self, token: int) -> bool:
        return self.upos[token] in _NOMINALS and not self.tag[token].startswith("W")

    def is_verb(self, token: int) -> bool:
        return self.upos[token] == "VERB"

    def shares_paragraph(self, token: int, other: int) -> bool:
        return min(token, other) >= 0 and self.paragraph[token] == self.paragraph[other]

    def shares_sentence(self, earlier: Passage, later: Passage) -> bool:
        return (
            self.shares_paragraph(earlier.first, later.first)
            and earlier.words[-1] not in ".!?"
            and not any(map(self.ends_sentence, range(earlier.after, later.first)))
        )

    def is_inner(self, passage: Passage, token: int) -> bool:
        """Whether a token is in a quotation within the passage, where someone else speaks."""
        offset = int(self.parse.start[token])
        inner = passage.stretch.inner
        before = bisect_left(inner, (offset, offset))
        return before > 0 and offset < inner[before - 1][1]

    def ends_sentence(self, token: int) -> bool:
        """By punctuation: parsers often cut a sentence at a quotation mark, or run on past one."""
        word = self.words[token]
        if word in (".", "!", "?"):
            return True
        following = bisect_left(self._sentence_starts, token + 1)
        return word.endswith(".") and self._sentence_starts[following] == token + 1

    def narration_after(self, token: int, limit: int) -> range:
        """The unquoted tokens from this one to the end of its sentence, at most `limit`."""
        after = token
        while after < min(token + limit, len(self.words)) and self._narrates(after, token - 1):
            after += 1
            if self.ends_sentence(after - 1):
                break
        return range(token, after)

    def narration_before(self, after: int, limit: int) -> range:
        """The unquoted tokens of the sentence that reaches up to `after`, at most `limit`."""
        first = after
        while first > max(after - limit, 0) and self._narrates(first - 1, after - 1):
            if first < after and self.ends_sentence(first - 1):
                break
            first -= 1
        return range(first, after)

    def _narrates(self, token: int, beside: int) -> bool:
        return not self.is_quoted[token] and self.paragraph[token] == self.paragraph[beside]

    def dependent(self, token: int, *relations: str) -> int | None:
        """The last unquoted dependent with one of these relations."""
        for child in reversed(self.children[token]):
            if self.deprel[child] in relations and not self.is_quoted[child]:
                return child
        return None

    def subject(self, verb: int) -> int | None:
        """Who does what the verb says, also where another clause names them."""
        for _ in range(_MAX_STEPS):
            subject = self.dependent(verb, "nsubj", "obl:agent")
            is_relative = subject is None or self.tag[subject].startswith("W")
            governor = self.governor[verb]
            if self.deprel[verb].startswith("acl") and is_relative:
                verb = governor
                if self.is_nominal(verb):
                    return None if self.is_quoted[verb] else verb
            elif subject is not None:
                return subject if self.lowered[subject] not in ("that", "which", "who") else None
            elif self.deprel[verb] == "xcomp" and self.lemma(governor) == "hear":
                return self.dependent(governor, "obj")
            elif (patient := self.dependent(verb, "nsubj:pass")) is not None:
                return patient if self.lemma(verb) not in ("ask", "tell", "call") else None
            elif self.deprel[verb].partition(":")[0] in _SHARES_SUBJECT:
                verb = governor
            else:
                break
        return None

    def phrase_head(self, tokens: range) -> int | None:
        """The head of the noun phrase that opens a range, whatever the tree makes of the rest."""
        for head in tokens:
            if self.is_nominal(head) or (self.tag[head] == "MD" and self.words[head].istitle()):
                break
            is_inner_mark = head > tokens.start and self.words[head] in ("-", ",")
            if not is_inner_mark and not self.tag[head].startswith(_BEFORE_NOUN):
                return None
        else:
            return None
        head += self.tag[head] == "MD" and head + 1 in tokens  # "Will Doyle"
        while (governor := self.governor[head]) in tokens:
            if not self.is_nominal(governor) and self.deprel[head] not in _NOUN_MODIFIERS:
                break
            head = governor
        return head
