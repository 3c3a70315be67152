"""spaCy's English models as a parser backend."""

import re
from collections.abc import Iterator, Sequence
from itertools import chain, compress
from pathlib import Path

import numpy as np
import spacy
from spacy.language import Language
from spacy.pipeline import Lemmatizer
from spacy.strings import StringStore
from spacy.tokens import Doc

from corefinery.core.arrays import Bools, Ints
from corefinery.core.errors import CorefineryError
from corefinery.core.limits import MAX_SENTENCE_TOKENS
from corefinery.core.model_files import first_line
from corefinery.core.parse import Parse
from corefinery.ml.threads import one_blas_thread
from corefinery.parsing.analysis import Analysis
from corefinery.parsing.passages import Passage
from corefinery.parsing.spacy.layers import speed_up_layers
from corefinery.parsing.spacy.names import NameDecoder
from corefinery.parsing.spacy.to_ud import convert_to_ud
from corefinery.parsing.spacy.trees import TreeDecoder
from corefinery.parsing.ud.labels import universal_tags
from corefinery.parsing.ud.tree import Tree

MAX_NEW_STRINGS = 500_000
"""New strings after which the model is loaded afresh, since spaCy never forgets one."""

_STANDARD_PIPELINE = ["tok2vec", "tagger", "parser", "attribute_ruler", "lemmatizer", "ner"]
_LEMMA_COMPONENTS = ("attribute_ruler", "lemmatizer")
_IOB_PREFIXES = {1: "I-", 3: "B-"}
_CLINGS_TO_PREVIOUS = re.compile(r"(?i)[,.;:!?%)\]}”]|n't|'(s|m|d|re|ve|ll)")
_CLINGS_TO_NEXT = frozenset("([{“$")
# The tokenizer gives contractions the norms that the model was trained on; given tokens lack them.
_CONTRACTION_NORMS = {
    "n't": "not", "'m": "am", "'re": "are", "'ve": "have", "'ll": "will", "ca": "can",
    "wo": "will", "gon": "going", "na": "to", "ta": "to",
}  # fmt: skip


class _Strings(dict[int, str]):
    """A vocabulary's strings by their hashes. spaCy would decode each anew at every look-up."""

    def __init__(self, store: StringStore) -> None:
        self._store = store

    def __missing__(self, key: int) -> str:
        return self.setdefault(key, self._store[key])

    def read(self, doc: Doc, attribute: str) -> list[str]:
        return list(map(self.__getitem__, doc.to_array(attribute).tolist()))


class SpacyBackend:
    """Runs a spaCy pipeline on passages."""

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._load()

    def _load(self) -> None:
        self._nlp = _load_pipeline(self._folder)
        self._decoders = None
        if _is_standard(self._nlp):
            speed_up_layers(self._nlp)
            _index_lemmas(self._nlp)
            parser, recognizer = map(self._nlp.get_pipe, ("parser", "ner"))
            self._decoders = TreeDecoder(parser), NameDecoder(recognizer)
        self._strings = _Strings(self._nlp.vocab.strings)
        self._lemmas: dict[tuple[str, str], str] = {}
        self._own_strings = len(self._nlp.vocab.strings)

    def __call__(self, passages: Sequence[Passage]) -> list[Analysis]:
        if len(self._nlp.vocab.strings) - self._own_strings > MAX_NEW_STRINGS:
            self._load()
        pieces = [
            (number, *piece)
            for number, passage in enumerate(passages)
            for piece in self._tokenize(passage)
        ]
        with one_blas_thread():
            docs, entities = self._annotate([doc for _, doc, _, _ in pieces])
        analyses = [Analysis() for _ in passages]
        for (number, _, start, end), doc, lemmas, tags in zip(
            pieces, docs, self._lemmatize(docs), entities, strict=True
        ):
            analysis = _analyse(doc, self._strings, start, end, lemmas, tags)
            if passages[number].is_given_sentence:
                analysis.opens_sentence = [True] + [False] * (len(doc) - 1)
            analyses[number].extend(analysis)
        return analyses

    def _tokenize(self, passage: Passage) -> Iterator[tuple[Doc, list[int], list[int]]]:
        """Yield documents no longer than a sentence may be, with their tokens' offsets."""
        if passage.is_given_sentence:
            yield doc_of_sentence(self._nlp, passage), passage.start, passage.end
            return
        doc = self._nlp.make_doc(passage.text)
        start, end = passage.locate(*_offsets(doc))
        for first in range(0, len(doc), MAX_SENTENCE_TOKENS):
            tokens = slice(first, first + MAX_SENTENCE_TOKENS)
            piece = doc[tokens].as_doc() if len(doc) > MAX_SENTENCE_TOKENS else doc
            yield piece, start[tokens].tolist(), end[tokens].tolist()

    def _annotate(self, docs: list[Doc]) -> tuple[list[Doc], list[list[str]]]:
        """Tag and parse the documents, and return them with their name tags."""
        skipped = [*_LEMMA_COMPONENTS, *(("parser", "ner") if self._decoders else ())]
        docs = list(self._nlp.pipe(docs, batch_size=len(docs), disable=skipped))
        if not self._decoders:
            return docs, [_entity_tags(doc, self._strings) for doc in docs]
        trees, names = self._decoders
        trees.parse(docs)
        return docs, names.tag(docs)

    def _lemmatize(self, docs: list[Doc]) -> list[list[str]]:
        """Run the rule-based components once a word and tag, since they are slow in Python."""
        read = self._strings.read
        keys = [list(zip(read(doc, "ORTH"), read(doc, "TAG"), strict=True)) for doc in docs]
        self._learn_lemmas(set(chain.from_iterable(keys)).difference(self._lemmas))
        return [list(map(self._lemmas.__getitem__, doc_keys)) for doc_keys in keys]

    def _learn_lemmas(self, keys: set[tuple[str, str]]) -> None:
        # A full stop after each word keeps the ruler's two-word patterns from matching.
        pairs = [pair for key in keys for pair in (key, (".", "."))]
        doc = Doc(self._nlp.vocab, [word for word, _ in pairs], tags=[tag for _, tag in pairs])
        for name, component in self._nlp.pipeline:
            if name in _LEMMA_COMPONENTS:
                doc = component(doc)
        self._lemmas.update(zip(keys, self._strings.read(doc, "LEMMA")[::2], strict=True))


def parse_from_doc(doc: Doc) -> Parse:
    """Convert a document that the user's own English pipeline has tagged and parsed."""
    if not (doc.has_annotation("DEP") and doc.has_annotation("TAG")) and len(doc):
        raise CorefineryError(
            "This spaCy document has no tags or no dependency parse. Put corefinery after the "
            "tagger and the parser of a pipeline such as en_core_web_sm."
        )
    start, end = _offsets(doc)
    strings = _Strings(doc.vocab.strings)
    lemmas, entities = strings.read(doc, "LEMMA"), _entity_tags(doc, strings)
    return _analyse(doc, strings, start.tolist(), end.tolist(), lemmas, entities).to_parse(doc.text)


def _is_standard(nlp: Language) -> bool:
    """Whether the pipeline is built like en_core_web_sm, _md and _lg."""
    return nlp.pipe_names == _STANDARD_PIPELINE and all(
        (config := nlp.get_pipe_config(name))["factory"] == name
        and config["model"]["@architectures"] == "spacy.TransitionBasedParser.v2"
        and config["model"]["use_upper"]
        and not config["model"]["extra_state_tokens"]
        for name in ("parser", "ner")
    )


def _index_lemmas(nlp: Language) -> None:
    """spaCy would search lists of up to 55,000 words from the start, several times a word."""
    if isinstance(lemmatizer := nlp.get_pipe("lemmatizer"), Lemmatizer):
        known = lemmatizer.lookups.get_table("lemma_index", {})
        for part_of_speech in list(known):
            known[part_of_speech] = frozenset(known[part_of_speech])


def _load_pipeline(folder: Path) -> Language:
    try:
        return spacy.load(folder, exclude=["senter"])
    except (OSError, ValueError) as error:
        raise CorefineryError(
            f"{folder}: spaCy cannot load this model. {first_line(error)}"
        ) from error


def doc_of_sentence(nlp: Language, passage: Passage) -> Doc:
    """Rebuild a given sentence as the model would have met it in running text."""
    words = passage.words
    # The model reads spacing, and corpora that store only tokens have a space after every one.
    spaces = [
        passage.end[token] < passage.start[token + 1]
        and words[token] not in _CLINGS_TO_NEXT
        and not _CLINGS_TO_PREVIOUS.fullmatch(words[token + 1])
        for token in range(len(words) - 1)
    ]
    doc = Doc(nlp.vocab, words, [*spaces, False], sent_starts=[True, *(False for _ in spaces)])
    for token, word in enumerate(words):
        if norm := _CONTRACTION_NORMS.get(word.lower()):
            doc[token].norm_ = norm
    return doc


def _offsets(doc: Doc) -> tuple[Ints, Ints]:
    start = doc.to_array("IDX").astype(np.int64)
    return start, start + doc.to_array("LENGTH").astype(np.int64)


def _entity_tags(doc: Doc, strings: _Strings) -> list[str]:
    prefixes = doc.to_array("ENT_IOB").tolist()
    return [
        _IOB_PREFIXES[prefix] + name if name else "O"
        for prefix, name in zip(prefixes, strings.read(doc, "ENT_TYPE"), strict=True)
    ]


def _analyse(
    doc: Doc,
    strings: _Strings,
    start: list[int],
    end: list[int],
    lemmas: list[str],
    entities: list[str],
) -> Analysis:
    """Convert a parsed document, leaving out its white-space tokens."""
    words, tags, labels = (strings.read(doc, attribute) for attribute in ("ORTH", "TAG", "DEP"))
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
