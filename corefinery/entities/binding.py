"""Links that grammar rules out: a mention taken for the subject of its own clause."""

from collections.abc import Mapping

from corefinery.entities.naming import Name
from corefinery.entities.tokens import Tokens

_VERBS_BY_PREPOSITION = {
    "of": "relieve strip rob deprive divest cheat defraud clear acquit convict accuse cure",
    "for": "thank praise criticise criticize blame punish fire sack condemn congratulate commend "
    "reward forgive attack honour honor fine jail arrest",
    "from": "remove dismiss fire sack oust suspend evict expel release",
    "on": "congratulate compliment",
}
_ABOUT_THE_OBJECT = frozenset(
    (verb, preposition)
    for preposition, verbs in _VERBS_BY_PREPOSITION.items()
    for verb in verbs.split()
)
"""In `relieved him of his duties`, the duties are the object's."""


def is_misbound(tokens: Tokens, mention: int, names: Mapping[int, Name]) -> bool:
    """Whether a mention has its subject's name where it must mean another: `Tom described him`.

    `mention` is its head, and `names` has the name of each mention, by its head.
    """
    verb = tokens.head[mention]
    if tokens.deprel[mention] == "nmod:poss":
        verb = _verb_about_object(tokens, tokens.head[mention])
    elif tokens.relation(mention) not in ("obj", "iobj"):
        return False
    subject = _subject(tokens, verb) if verb >= 0 else None
    return subject is not None and names.get(subject) == names[mention]


def _verb_about_object(tokens: Tokens, noun: int) -> int:
    """The verb after whose object a noun stands in such a phrase, or -1."""
    verb = tokens.head[noun]
    if verb >= 0 and tokens.relation(verb) == "obj":
        verb = tokens.head[verb]
    if verb < 0 or not any(each < noun for each in tokens.dependents(verb, "obj")):
        return -1
    lemma = tokens.parse.lemma[verb].lower()
    pairs = ((lemma, tokens.lowered[case]) for case in tokens.dependents(noun, "case"))
    is_named = any(
        tokens.upos[each] in ("PROPN", "PRON") for each in tokens.dependents(verb, "obj")
    )
    return verb if is_named and not _ABOUT_THE_OBJECT.isdisjoint(pairs) else -1


def _subject(tokens: Tokens, verb: int) -> int | None:
    """The verb's own subject, or the one that it shares: `Tom rose and thanked him`."""
    while not (subjects := tokens.dependents(verb, "nsubj")):
        governor = tokens.head[verb]
        if tokens.relation(verb) == "xcomp":
            # In `Tom asked Ann to help him`, the helper is Ann.
            if tokens.dependents(governor, "obj", "iobj", "obl"):
                return None
        elif tokens.relation(verb) != "conj":
            return None
        verb = governor
    return subjects[-1]
