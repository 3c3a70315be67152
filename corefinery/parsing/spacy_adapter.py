"""spaCy's English models as a parser backend."""

import re
from collections.abc import Iterator, Sequence
from itertools import compress
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.tokens import Doc

from corefinery.arrays import Bools, Ints
from corefinery.errors import CorefineryError
from corefinery.limits import MAX_SENTENCE_TOKENS
from corefinery.parse import Parse
from corefinery.parsing.analysis import Analysis
from corefinery.parsing.passages import Passage
from corefinery.parsing.to_ud import convert_to_ud
from corefinery.parsing.tree import Tree
from corefinery.parsing.ud_labels import universal_tags

MAX_VOCABULARY = 500_000
"""spaCy never forgets a string, so the model is loaded afresh once it holds this many."""

_LEMMA_COMPONENTS = ("attribute_ruler", "lemmatizer")
_IOB_PREFIXES = {1: "I-", 3: "B-"}
_CLINGS_TO_PREVIOUS = re.compile(r"(?i)[,.;:!?%)\]}”]|n['’]t|['’](s|m|d|re|ve|ll)")
_CLINGS_TO_NEXT = frozenset("([{“$")
# The tokenizer gives contractions the norms that the model was trained on; given tokens lack them.
_CONTRACTION_NORMS = {
    "n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "ca": "can",
    "wo": "will", "gon": "going", "na": "to", "ta": "to",
}  # fmt: skip


class SpacyBackend:
    """Runs a spaCy pipeline on passages."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._load()

    def _load(self) -> None:
        self._nlp = _load_pipeline(self._folder)
        self._lemmas: dict[tuple[str, str], str] = {}

    def __call__(self, passages: Sequence[Passage]) -> list[Analysis]:
        if len(self._nlp.vocab.strings) + len(self._lemmas) > MAX_VOCABULARY:
            self._load()
        pieces = [
            (number, *piece)
            for number, passage in enumerate(passages)
            for piece in self._tokenize(passage)
        ]
        unparsed = (doc for _, doc, _, _ in pieces)
        docs = list(self._nlp.pipe(unparsed, batch_size=len(pieces), disable=_LEMMA_COMPONENTS))
        keys = [list(zip(_strings(doc, "ORTH"), _strings(doc, "TAG"), strict=True)) for doc in docs]
        self._learn_lemmas({key for doc_keys in keys for key in doc_keys} - self._lemmas.keys())
        analyses = [Analysis() for _ in passages]
        for (number, _, start, end), doc, doc_keys in zip(pieces, docs, keys, strict=True):
            analysis = _analyse(doc, start, end, [self._lemmas[key] for key in doc_keys])
            if passages[number].is_given_sentence:
                analysis.opens_sentence = [True] + [False] * (len(doc) - 1)
            analyses[number].extend(analysis)
        return analyses

    def _tokenize(self, passage: Passage) -> Iterator[tuple[Doc, list[int], list[int]]]:
        """Yield documents no longer than a sentence may be, with their tokens' offsets."""
        if passage.is_given_sentence:
            yield _doc_of_sentence(self._nlp, passage), passage.start, passage.end
            return
        doc = self._nlp.make_doc(passage.text)
        start, end = passage.locate(*_offsets(doc))
        for first in range(0, len(doc), MAX_SENTENCE_TOKENS):
            tokens = slice(first, first + MAX_SENTENCE_TOKENS)
            piece = doc[tokens].as_doc() if len(doc) > MAX_SENTENCE_TOKENS else doc
            yield piece, start[tokens].tolist(), end[tokens].tolist()

    def _learn_lemmas(self, keys: set[tuple[str, str]]) -> None:
        """Run the rule-based components once a word and tag, since they are slow in Python."""
        # A full stop after each word keeps the ruler's two-word patterns from matching.
        pairs = [pair for key in keys for pair in (key, (".", "."))]
        doc = Doc(self._nlp.vocab, [word for word, _ in pairs], tags=[tag for _, tag in pairs])
        for name, component in self._nlp.pipeline:
            if name in _LEMMA_COMPONENTS:
                doc = component(doc)
        self._lemmas.update(zip(keys, _strings(doc, "LEMMA")[::2], strict=True))


def parse_from_doc(doc: Doc) -> Parse:
    """Convert a document that the user's own English pipeline has tagged and parsed."""
    if not (doc.has_annotation("DEP") and doc.has_annotation("TAG")) and len(doc):
        raise CorefineryError(
            "This spaCy document has no tags or no dependency parse. Put corefinery after the "
            "tagger and the parser of a pipeline such as en_core_web_sm."
        )
    start, end = _offsets(doc)
    return _analyse(doc, start.tolist(), end.tolist(), _strings(doc, "LEMMA")).to_parse(doc.text)


def _load_pipeline(folder: Path) -> Language:
    try:
        nlp = spacy.load(folder, exclude=["senter"])
    except (OSError, ValueError) as error:
        cause = str(error).strip().splitlines()[0]
        raise CorefineryError(f"{folder}: spaCy cannot load this model. {cause}") from error
    return nlp


def _doc_of_sentence(nlp: Language, passage: Passage) -> Doc:
    """Rebuild a given sentence as the model would have met it in running text."""
    words = passage.words
    # The model reads spacing, and corpora that store only tokens have a space after every one.
    spaces = [
        passage.end[token] < passage.start[token + 1]
        and words[token] not in _CLINGS_TO_NEXT
        and not _CLINGS_TO_PREVIOUS.fullmatch(words[token + 1])
        for token in range(len(words) - 1)
    ]
    doc = Doc(nlp.vocab, words, [*spaces, False], sent_starts=[True] + [False] * len(spaces))
    for token, word in enumerate(words):
        if norm := _CONTRACTION_NORMS.get(word.lower().replace("’", "'")):
            doc[token].norm_ = norm
    return doc


def _strings(doc: Doc, attribute: str) -> list[str]:
    strings = doc.vocab.strings
    return [strings[key] for key in doc.to_array(attribute).tolist()]


def _offsets(doc: Doc) -> tuple[Ints, Ints]:
    start = doc.to_array("IDX").astype(np.int64)
    return start, start + doc.to_array("LENGTH").astype(np.int64)


def _analyse(doc: Doc, start: list[int], end: list[int], lemmas: list[str]) -> Analysis:
    """Convert a parsed document, leaving out its white-space tokens."""
    words, tags, labels = (_strings(doc, attribute) for attribute in ("ORTH", "TAG", "DEP"))
    prefixes = doc.to_array("ENT_IOB").tolist()
    entities = [
        _IOB_PREFIXES[prefix] + name if name else "O"
        for prefix, name in zip(prefixes, _strings(doc, "ENT_TYPE"), strict=True)
    ]
    lemmas = [lemma or word for lemma, word in zip(lemmas, words, strict=True)]
    sentence = np.cumsum(doc.to_array("SENT_START") == 1)
    is_word = doc.to_array("IS_SPACE") == 0
    heads = _heads_among_words(doc, is_word)
    if not is_word.all():
        start, end = (list(compress(column, is_word)) for column in (start, end))
        words, tags, labels, entities, lemmas = (
            list(compress(column, is_word)) for column in (words, tags, labels, entities, lemmas)
        )
    tree = Tree(words, tags, heads, labels, entities)
    convert_to_ud(tree)
    opens_sentence = (np.diff(sentence[is_word], prepend=-1) > 0).tolist()
    upos = universal_tags(tree)
    return Analysis(
        start, end, opens_sentence, lemmas, upos, tags, tree.heads, tree.labels, entities
    )


def _heads_among_words(doc: Doc, is_word: Bools) -> list[int]:
    """Each word's nearest ancestor that is a word, as a position among the words."""
    relative = doc.to_array("HEAD").astype(np.int64)
    head = np.where(relative == 0, -1, np.arange(len(doc)) + relative)
    while (under_space := (head >= 0) & ~is_word[head]).any():
        head[under_space] = head[head[under_space]]
    heads: list[int] = np.where(head < 0, -1, np.cumsum(is_word)[head] - 1)[is_word].tolist()
    return heads
