"""The verbs that must change when a name takes the place of a subject pronoun."""

import re
from collections.abc import Iterator

from corefinery.entities.tokens import Tokens

_CONTRACTIONS = {"s": "is", "re": "are", "ve": "have", "ll": "will", "d": "would"}
_IRREGULAR_SINGULARS = {"are": "is", "were": "was", "have": "has"}
_FINITE_TAGS = ("VBP", "VBZ", "VBD", "MD")
_PARTICIPLES = (
    # Those that are seldom passive, so that `'s` before them is `has`.
    "been got gotten had become come arrived departed died moved left returned resigned stayed "
    "remained lived worked travelled traveled fallen risen grown happened appeared disappeared "
    "emerged failed succeeded managed tried decided agreed refused spoken talked slept won",
    # Those that name a state, so that it is `is`.
    "stuck tired married divorced engaged born based located situated supposed expected scheduled "
    "worried concerned interested excited pleased satisfied disappointed surprised scared bored "
    "convinced determined committed involved allowed required bound known said believed thought",
    # Those that keep an object in the passive: `he's called Tom`.
    "called named considered given paid offered owed told",
    # Those that are spelled like their infinitives: `she'd come`.
    "come become run put cut set let hit hurt quit read cost shut split spread bet",
)
_ACTIVE_PARTICIPLES, _STATIVE_PARTICIPLES, _NAMING_PARTICIPLES, _INVARIANT_VERBS = (
    frozenset(words.split()) for words in _PARTICIPLES
)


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
    if ending == "s":
        return _is_or_has(tokens, verb)
    return _would_or_had(tokens, verb) if ending == "d" else _CONTRACTIONS[ending]


def _is_or_has(tokens: Tokens, auxiliary: int) -> str | None:
    """None where `'s` could be either, as in `she's finished`."""
    verb = _next_word(tokens, auxiliary)
    if verb is None:
        return "is"
    word = tokens.lowered[verb]
    if word in _ACTIVE_PARTICIPLES:
        return "has" if tokens.beside(verb, 1) != "by" else None
    if tokens.tag[verb] not in ("VBN", "VBD"):
        return None if tokens.tag[verb] in ("VB", "VBP") else "is"
    has_object = bool(tokens.dependents(verb, "obj", "ccomp"))
    if word in _STATIVE_PARTICIPLES:
        return None if has_object else "is"
    if has_object:
        return None if word in _NAMING_PARTICIPLES else "has"
    return (
        "is" if any(tokens.deprel[c] == "obl:agent" for c in tokens.parse.children[verb]) else None
    )


def _would_or_had(tokens: Tokens, auxiliary: int) -> str | None:
    verb = _next_word(tokens, auxiliary)
    if tokens.beside(auxiliary, 1) == "better":
        return "had"
    if verb is None or tokens.lowered[verb] in _INVARIANT_VERBS:
        return None
    return "had" if tokens.tag[verb] in ("VBN", "VBD") else "would"


def _next_word(tokens: Tokens, token: int) -> int | None:
    """The next token of the sentence that is no adverb or negation."""
    while tokens.beside(token, 1):
        token += 1
        if tokens.upos[token] not in ("ADV", "PART") or tokens.lowered[token] == "to":
            return token
    return None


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
