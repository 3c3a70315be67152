"""The verbs that must change when a name takes the place of a subject pronoun."""

import re
from collections.abc import Iterator

from corefinery.entities.tokens import Tokens

_CONTRACTIONS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_IRREGULAR_SINGULARS = {"are": "is", "were": "was", "have": "has"}
_FINITE_TAGS = ("VBP", "VBZ", "VBD", "MD")


def change_verbs(tokens: Tokens, pronoun: int, *, to_singular: bool) -> dict[int, str]:
    """New text by token: contractions spelled out, and plural verbs made singular if need be."""
    changes = {}
    if full_form := _full_form(tokens, pronoun):
        changes[pronoun + 1] = full_form
    if to_singular:
        for verb in _agreeing_verbs(tokens, pronoun):
            word = changes.get(verb, tokens.lowered[verb])
            if word == "were" or (tokens.tag[verb] in ("VBP", "VB") and word.isalpha()):
                changes[verb] = word if word == "ai" else _singular(word)
    return {
        verb: " " * (verb == pronoun + 1 and tokens.is_joined(verb))
        + _in_case_of(tokens.words[verb], word)
        for verb, word in changes.items()
        if word != tokens.lowered[verb]
    }


def has_contraction(tokens: Tokens, pronoun: int) -> bool:
    word = tokens.beside(pronoun, 1)
    ending = word.lstrip("'’")
    return ending in _CONTRACTIONS and (ending != word or tokens.is_joined(pronoun + 1))


def _full_form(tokens: Tokens, pronoun: int) -> str | None:
    verb = pronoun + 1
    # "it's" for "its" is a common slip, and its ending suits a name as it stands.
    if not has_contraction(tokens, pronoun) or tokens.tag[verb] == "POS":
        return None
    ending = tokens.lowered[verb].lstrip("'’")
    if ending == "s" and _is_perfect(tokens, verb):
        return "has"
    if ending == "d" and (_is_perfect(tokens, verb) or tokens.beside(verb, 1) == "better"):
        return "had"
    return _CONTRACTIONS[ending]


def _is_perfect(tokens: Tokens, auxiliary: int) -> bool:
    """Whether the next verb is a participle that `have` governs, as in `she's left a note`."""
    following = auxiliary + 1
    while tokens.beside(following - 1, 1) and tokens.upos[following] in ("ADV", "PART"):
        following += 1
    if not tokens.beside(following - 1, 1) or tokens.tag[following] not in ("VBN", "VBD"):
        return False
    if tokens.lowered[auxiliary].endswith("d") or tokens.lowered[following] in ("been", "got"):
        return True
    return tokens.deprel[auxiliary] == "aux" or bool(tokens.dependents(following, "obj"))


def _agreeing_verbs(tokens: Tokens, subject: int) -> Iterator[int]:
    """The finite verb of the subject's clause, and of each conjunct that shares the subject."""
    if tokens.relation(subject) != "nsubj" or tokens.dependents(subject, "conj"):
        return
    predicate = tokens.head[subject]
    main = _first_verb(tokens, predicate)
    yield main
    for conjunct in tokens.dependents(predicate, "conj"):
        if tokens.dependents(conjunct, "nsubj", "csubj", "expl"):
            break
        verb = _first_verb(tokens, conjunct)
        # Taggers often take the second verb of "they buy and sell" for an infinitive.
        is_parallel = main == predicate and tokens.tag[main] == "VBP"
        if tokens.tag[verb] in _FINITE_TAGS or is_parallel:
            yield verb


def _first_verb(tokens: Tokens, predicate: int) -> int:
    return min(tokens.dependents(predicate, "aux", "cop"), default=predicate)


def _singular(verb: str) -> str:
    if verb in _IRREGULAR_SINGULARS:
        return _IRREGULAR_SINGULARS[verb]
    if verb in ("be", "will", "would"):
        return verb
    if re.search(r"[^aeiou]y$", verb):
        return verb[:-1] + "ies"
    return verb + ("es" if re.search(r"([sxz]|[cs]h|[^o]o)$", verb) else "s")


def _in_case_of(model: str, word: str) -> str:
    return word.upper() if model.isupper() else word.capitalize() if model.istitle() else word
