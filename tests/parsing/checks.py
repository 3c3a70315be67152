"""Comparing parses, and the promises that every parse keeps."""

import re
from dataclasses import fields

import numpy as np

from corefinery.core.document import Document, Span
from corefinery.core.parse import Parse

UNIVERSAL_TAGS = {
    "ADJ", "ADP", "ADV", "AUX", "CCONJ", "DET", "INTJ", "NOUN", "NUM", "PART", "PRON", "PROPN",
    "PUNCT", "SCONJ", "SYM", "VERB", "X",
}  # fmt: skip
UNIVERSAL_RELATIONS = {
    "acl", "advcl", "advmod", "amod", "appos", "aux", "case", "cc", "ccomp", "clf", "compound",
    "conj", "cop", "csubj", "dep", "det", "discourse", "dislocated", "expl", "fixed", "flat",
    "goeswith", "iobj", "list", "mark", "nmod", "nsubj", "nummod", "obj", "obl", "orphan",
    "parataxis", "punct", "reparandum", "root", "vocative", "xcomp",
}  # fmt: skip


def tokenized(*sentences, **options):
    """A document whose given tokens are the space-separated words of the sentences."""
    text = "\n".join(sentences)
    spans = [
        tuple(Span(*word.span()) for word in re.compile(r"\S+").finditer(text, *line.span()))
        for line in re.finditer(".+", text)
    ]
    return Document("given", text, tuple(spans), **options)


def columns(parse):
    names = (field.name for field in fields(parse) if field.name != "prose")
    return {name: list(getattr(parse, name)) for name in names}


def sentence_texts(parse):
    bounds = parse.sentence_bounds
    return [parse.span_text(bounds[n], bounds[n + 1]) for n in range(len(parse.speakers))]


def assert_trees(head, sentence):
    """Every token reaches its own sentence's only root."""
    [roots] = np.nonzero(head < 0)
    assert sentence[roots].tolist() == sorted(set(sentence.tolist()))
    ancestor = np.where(head < 0, np.arange(len(head)), head)
    for _ in range(len(head).bit_length()):
        ancestor = ancestor[ancestor]
    assert (ancestor == roots[sentence]).all()


def assert_well_formed(parse):
    assert isinstance(parse, Parse), parse
    lengths = {len(c) for name, c in columns(parse).items() if name not in ("text", "speakers")}
    assert lengths == {len(parse)}
    assert (parse.start < parse.end).all()
    assert (parse.end[:-1] <= parse.start[1:]).all()
    assert all(word == word.strip() for word in parse.words)
    assert all(parse.lemma)
    assert (np.diff(parse.sentence) >= 0).all()
    assert len(parse.speakers) == len(set(parse.sentence.tolist()))
    assert_trees(parse.head, parse.sentence)
    assert ((parse.deprel == "root") == (parse.head < 0)).all()
    assert {relation.partition(":")[0] for relation in parse.deprel} <= UNIVERSAL_RELATIONS
    assert set(parse.upos) <= UNIVERSAL_TAGS
    for first, after in zip(*parse.entity_bounds, strict=True):
        assert parse.entity[first].startswith("B-")
        assert len({*parse.entity_type[first:after]}) == len({*parse.sentence[first:after]}) == 1
