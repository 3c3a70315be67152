"""The dependency triples of common nouns, from which Lin's thesaurus is built."""

from collections.abc import Iterator

import numpy as np

from corefinery.core.parse import Parse

_CONTENT_TAGS = ("NOUN", "PROPN", "VERB", "ADJ")
_RELATIONS = {
    "nsubj": "nsubj", "obl:agent": "nsubj", "obj": "obj", "nsubj:pass": "obj", "iobj": "iobj",
    "amod": "amod", "compound": "compound", "nmod:poss": "poss", "appos": "appos", "conj": "conj",
    "nmod": "nmod", "obl": "obl", "acl": "acl",
}  # fmt: skip
"""The relations that count. A passive's arguments count as those of the active verb."""
_SYMMETRIC = ("conj", "appos")


def find_triples(parse: Parse) -> Iterator[tuple[str, str, str]]:
    """Yield (noun, relation, word) for each arc between a common noun and a content word."""
    lemmas = [lemma.lower() for lemma in parse.lemma]
    is_word = np.array([lemma.replace("-", "").isalpha() for lemma in lemmas], dtype=np.bool_)
    is_content = is_word & np.isin(parse.upos, _CONTENT_TAGS)
    is_noun = parse.upos == "NOUN"
    arcs = is_content & is_content[parse.head] & (is_noun | is_noun[parse.head]) & (parse.head >= 0)
    markers = np.flatnonzero(parse.deprel == "case")
    prepositions = dict(zip(parse.head[markers].tolist(), markers.tolist(), strict=True))
    for dependent in np.flatnonzero(arcs).tolist():
        governor, relation = parse.head[dependent], _RELATIONS.get(parse.deprel[dependent])
        if relation is None:
            continue
        if relation in ("nmod", "obl") and dependent in prepositions:
            relation = f"{relation}:{lemmas[prepositions[dependent]]}"
        if is_noun[governor]:
            yield lemmas[governor], relation, lemmas[dependent]
        if is_noun[dependent]:
            inverse = relation if relation in _SYMMETRIC else f"{relation}-of"
            yield lemmas[dependent], inverse, lemmas[governor]
