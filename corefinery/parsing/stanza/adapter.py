"""Stanza's English models as a parser backend."""

import socket
import tempfile
from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import partial
from itertools import accumulate, count, pairwise
from pathlib import Path
from typing import Any

import numpy as np
import stanza
import torch
from filelock import BaseFileLock, FileLock, Timeout

from corefinery.core.errors import CorefineryError
from corefinery.core.model_files import cache_folder, first_line
from corefinery.parsing.analysis import Analysis
from corefinery.parsing.passages import Passage
from corefinery.parsing.stanza.models import PROCESSORS, StanzaModel
from corefinery.parsing.ud.names import demote_titles
from corefinery.parsing.ud.tree import Tree

MAX_RAW_SENTENCE_TOKENS = 250
"""The most tokens parsed as one sentence of raw text.

A longer run is a list or a table, and would take the parser seconds and gigabytes.
"""

# Models trained on older treebank releases, or on CoNLL's names, spell these differently.
_RELATIONS = {
    "obl:tmod": "obl:unmarked", "obl:npmod": "obl:unmarked", "nmod:tmod": "nmod:unmarked",
    "nmod:npmod": "nmod:unmarked", "flat:name": "flat", "<PAD>": "dep", "<UNK>": "dep",
}  # fmt: skip
_NAME_TYPES = {"PER": "PERSON"}


class StanzaBackend:
    """Runs a Stanza pipeline on passages, in bulk.

    Raw text is tokenized first and then takes the same road as given tokens. That bounds a
    sentence's length before the parser, whose memory is quadratic in it, and it tags names on
    words, so that the "'s" of a multiword token stays outside the name.
    """

    def __init__(self, model: StanzaModel) -> None:
        device, self._gpu_claim = claim_device(torch.cuda.device_count())
        try:
            self._pipeline = _load_pipeline(model, device)
        except Exception as error:
            raise CorefineryError(
                f"{model.folder}: Stanza cannot load these models ({first_line(error)}). "
                "Fetch or train them again with this version of Stanza."
            ) from error

    def __call__(self, passages: Sequence[Passage]) -> list[Analysis]:
        split = self._split_sentences(passages)
        rows = [
            [{"id": number, "text": word} for number, word in enumerate(sentence.words, start=1)]
            for sentences in split
            for sentence in sentences
        ]
        document = self._pipeline(stanza.Document(rows), processors=PROCESSORS[1:])
        parsed = iter(document.sentences)
        analyses = [Analysis() for _ in passages]
        for analysis, sentences in zip(analyses, split, strict=True):
            for sentence in sentences:
                analysis.extend(analyse_sentence(next(parsed), sentence))
        return analyses

    def _split_sentences(self, passages: Sequence[Passage]) -> list[list[Passage]]:
        texts = [passage.text for passage in passages if not passage.is_given_sentence]
        tokenized = iter(self._pipeline.bulk_process(texts, processors="tokenize"))
        return [
            [passage]
            if passage.is_given_sentence
            else list(find_sentences(next(tokenized), passage))
            for passage in passages
        ]


def claim_device(gpus: int) -> tuple[str, BaseFileLock | None]:
    """Deal this machine's GPUs out to its workers in turn. A turn lasts while its lock is kept."""
    if not gpus:
        return "cpu", None
    for turn in count():
        lock = FileLock(
            cache_folder() / f"gpu-{socket.gethostname()}-{turn}.lock", thread_local=False
        )
        with suppress(Timeout):
            lock.acquire(blocking=False)
            break
    return f"cuda:{turn % gpus}", lock


def find_sentences(document: stanza.Document, passage: Passage) -> Iterator[Passage]:
    """Read a raw passage's sentences off Stanza's tokenization of its text."""
    text = passage.text
    for sentence in document.sentences:
        spans = [span for token in sentence.tokens for span in _word_spans(token, text)]
        for first in range(0, len(spans), MAX_RAW_SENTENCE_TOKENS):
            piece = spans[first : first + MAX_RAW_SENTENCE_TOKENS]
            starts, ends = passage.locate(*np.array(piece).T)
            words = [text[start:end] for start, end in piece]
            yield Passage(words, starts.tolist(), ends.tolist(), is_given_sentence=True)


def analyse_sentence(sentence: Any, passage: Passage) -> Analysis:
    """Convert a parsed `Sentence` of Stanza's whose tokens are the passage's words."""
    words = sentence.words
    tags = [word.xpos or "" for word in words]
    entities = [_entity_tag(token.ner) for token in sentence.tokens]
    relations = [_RELATIONS.get(word.deprel, word.deprel) for word in words]
    tree = Tree(passage.words, tags, [word.head - 1 for word in words], relations, entities)
    demote_titles(tree)
    return Analysis(
        start=passage.start,
        end=passage.end,
        opens_sentence=[True] + [False] * (len(words) - 1),
        lemma=[word.lemma or word.text for word in words],
        upos=[word.upos or "X" for word in words],
        xpos=tags,
        head=tree.heads,
        deprel=tree.labels,
        entity=entities,
    )


def _load_pipeline(model: StanzaModel, device: str) -> stanza.Pipeline:
    load = partial(
        stanza.Pipeline, "en", str(model.folder), download_method=None, device=device, verbose=False
    )
    if model.is_catalogued():
        return load(package=None, processors=model.packages())
    # Stanza insists on a catalogue even when it is given every path.
    with tempfile.TemporaryDirectory() as scratch:
        catalogue = Path(scratch) / "resources.json"
        catalogue.write_text("{}")
        return load(resources_filepath=str(catalogue), **model.explicit_paths())


def _word_spans(token: Any, text: str) -> list[tuple[int, int]]:
    """Split a multiword token where its words spell it. Other words would have no offsets."""
    words = [word.text for word in token.words]
    if "".join(words).lower() != text[token.start_char : token.end_char].lower():
        return [(token.start_char, token.end_char)]
    return list(pairwise(accumulate(map(len, words), initial=token.start_char)))


def _entity_tag(bioes: str | None) -> str:
    position, _, name_type = (bioes or "O").partition("-")
    if not name_type:
        return "O"
    return ("B-" if position in "BS" else "I-") + _NAME_TYPES.get(name_type, name_type)
