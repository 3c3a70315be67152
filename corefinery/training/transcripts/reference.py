"""Reference transcripts: annotated written documents in speech style, their labels carried over."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping
from itertools import pairwise

import nltk
import numpy as np

from corefinery.core.document import Annotation, Split
from corefinery.core.errors import CorefineryError
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.parsing.transcripts.trees import Range, Tree, is_noun_phrase
from corefinery.training.transcripts.style import speak
from corefinery.training.transcripts.utterance import (
    Documents,
    Pair,
    Syntax,
    Utterance,
    from_iob,
    roles_of,
    to_iob,
)

_FUNCTION_TAGS = re.compile(r"(?<=.)[-=#].*")
_MARKS = {",": ",", "(": "(", ")": ")", ":": ":", ";": ":", "–": "-", "—": "-", "--": "-"}
logger = logging.getLogger(__name__)

MIN_TRAINING_APPOSITIONS = 50


def speak_split(examples: Iterable[Example]) -> dict[str, list[Utterance]]:
    """The utterances of each document that has a constituency tree for every sentence."""
    documents, treeless = {}, 0
    for example in examples:
        if len(example.annotation.trees) == len(example.parse.speakers):
            documents[example.id] = speak_document(example.parse, example.annotation)
        else:
            treeless += 1
    if treeless and documents:
        logger.warning("Skipped documents without constituency trees: %d", treeless)
    return documents


def check_corpus(corpus: Mapping[Split, Documents], source: str) -> None:
    for split, documents in corpus.items():
        found = sum(len(utterance.pairs) for own in documents.values() for utterance in own)
        needed = MIN_TRAINING_APPOSITIONS if split == "train" else 1
        if found < needed:
            raise CorefineryError(
                f"{source}: its {split} split has {found} appositions in documents with "
                f"constituency trees, and needs {needed}.\n"
                "Use gum, or OntoNotes' .coref files with their .parse files beside them."
            )
    if len(corpus["train"]) < 2:
        raise CorefineryError(f"{source}: two folds need at least two training documents.")


def speak_document(parse: Parse, annotation: Annotation) -> list[Utterance]:
    """One utterance for each sentence that has a word.

    `parse` is of the written text, with the corpus's own dependency trees where it has them.
    """
    mentions = np.array(
        [parse.token_span(m.start, m.end) for cluster in annotation.clusters for m in cluster],
        dtype=np.int64,
    ).reshape(-1, 2)
    pairs = [
        Pair(parse.token_span(*head), parse.token_span(*attribute))
        for head, attribute in annotation.appositions
    ]
    utterances = []
    for number, (first, after) in enumerate(pairwise(parse.sentence_bounds.tolist())):
        sentence = _Sentence(parse, first, after)
        if sentence.words:
            inside = mentions[(mentions[:, 0] >= first) & (mentions[:, 1] <= after)].tolist()
            syntax = sentence.syntax(annotation.trees[number], inside)
            own = sentence.pairs(pairs)
            utterances.append(Utterance(sentence.words, own, roles_of(own), syntax))
    return utterances


class _Sentence:
    """The spoken words of one sentence, and the way from its tokens to them."""

    def __init__(self, parse: Parse, first: int, after: int) -> None:
        spoken = speak(parse.words[first:after])
        self.words = [word for word, _ in spoken]
        self._parse, self._first, self._after = parse, first, after
        self._tokens = [first + token for _, token in spoken]
        self._last_word = {token: word for word, token in enumerate(self._tokens)}

    def pairs(self, pairs: list[Pair]) -> list[Pair]:
        inside = (p for p in pairs if self._first <= min(p)[0] and max(p)[1] <= self._after)
        ranges = ((self._range(*pair.head), self._range(*pair.attribute)) for pair in inside)
        return [Pair(head, attribute) for head, attribute in ranges if head and attribute]

    def syntax(self, brackets: str, mentions: list[list[int]]) -> Syntax:
        parse, tokens = self._parse, self._tokens
        tree = self._tree(brackets)
        is_last = [self._last_word[token] == word for word, token in enumerate(tokens)]
        columns = {
            "tag": [f"{parse.upos[token]} {parse.xpos[token]}" for token in tokens],
            "lemma": [
                self._lemma_rule(word, t) for word, t in zip(self.words, tokens, strict=True)
            ],
            "entity": self._entities(),
            "chunk": to_iob(_base_noun_phrases(tree), len(tokens)),
            "mark": [self._mark_before(*step) for step in pairwise([tokens[0], *tokens])],
            "relation": [
                str(parse.deprel[token]) if last else "compound"
                for token, last in zip(tokens, is_last, strict=True)
            ],
        }
        governor = [
            self._governor(token) if last else self._last_word[token]
            for token, last in zip(tokens, is_last, strict=True)
        ]
        ranges = [found for mention in mentions if (found := self._range(*mention))]
        return Syntax(columns, governor, tree, ranges)

    def _range(self, first: int, after: int) -> Range | None:
        words = [word for word, token in enumerate(self._tokens) if first <= token < after]
        return (words[0], words[-1] + 1) if words else None

    def _governor(self, token: int) -> int:
        """The word of the nearest ancestor that is said."""
        token = int(self._parse.head[token])
        while token >= 0 and token not in self._last_word:
            token = int(self._parse.head[token])
        return self._last_word.get(token, -1)

    def _lemma_rule(self, word: str, token: int) -> str:
        """The ending to remove and the one to add, such as `ies>y`."""
        lemma = self._parse.lemma[token].lower() if word == self._parse.lowered[token] else word
        stem = max(n for n in range(len(word) + 1) if lemma.startswith(word[:n]))
        return f"{word[stem:]}>{lemma[stem:]}"

    def _entities(self) -> list[str]:
        names = from_iob(self._parse.entity[self._first : self._after].tolist())
        spoken = {
            words: label
            for (first, after), label in names.items()
            if (words := self._range(self._first + first, self._first + after))
        }
        return to_iob(spoken, len(self.words))

    def _mark_before(self, previous: int, token: int) -> str:
        silent = reversed(self._parse.words[previous + 1 : token])
        return next((_MARKS[mark] for mark in silent if mark in _MARKS), "")

    def _tree(self, brackets: str) -> Tree:
        chains: dict[Range, list[str]] = {}
        for first, after, label in _constituents(nltk.Tree.fromstring(brackets), self._first):
            if label not in ("ROOT", "TOP") and (words := self._range(first, after)):
                chains.setdefault(words, []).append(_FUNCTION_TAGS.sub("", label))
        return {words: "+".join(dict.fromkeys(chain)) for words, chain in chains.items()}


def _constituents(node: nltk.Tree, first: int) -> Iterator[tuple[int, int, str]]:
    if isinstance(node[0], str):
        return
    yield first, first + len(node.leaves()), node.label()
    for child in node:
        yield from _constituents(child, first)
        first += len(child.leaves())


def _base_noun_phrases(tree: Tree) -> Tree:
    phrases = [span for span, label in tree.items() if is_noun_phrase(label)]
    return {
        (first, after): "NP"
        for first, after in phrases
        if sum(first <= start and end <= after for start, end in phrases) == 1
    }
