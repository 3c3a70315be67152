"""Convert the ClearNLP-style trees of spaCy's English models to Universal Dependencies.

Each step rearranges one construction. Until `relabel` the labels are spaCy's, except those that a
step itself settles; after it they are UD's.
"""

from corefinery.parsing.tree import Tree
from corefinery.parsing.ud_labels import BE, relabel
from corefinery.parsing.ud_names import head_amounts_by_currency, head_names_by_first_word

_PREPOSITION_TAGS = frozenset({"IN", "TO", "RP"})
_PLACE_ADVERBS = frozenset({
    "here", "there", "where", "how", "why", "when", "back", "out", "up", "down", "over", "away",
    "home", "off", "around",
})  # fmt: skip


def convert_to_ud(tree: Tree) -> None:
    """Rearrange and relabel the tree in place."""
    head_amounts_by_currency(tree)
    head_names_by_first_word(tree)
    _demote_prepositions(tree)
    _flatten_coordination(tree)
    _head_run_ons_by_first_clause(tree)
    predicates = _find_predicates(tree)
    relabel(tree)
    _demote_copulas(tree, predicates)
    _reattach_punctuation(tree)


def _demote_prepositions(tree: Tree) -> None:
    """Make the object of a preposition the head of its phrase."""
    for token in reversed(tree.labelled({"pobj", "pcomp"})):
        is_clause = tree.labels[token] == "pcomp" and tree.tags[token].startswith("V")
        if tree.labels[token] == "pcomp" and _is_second_half_of_preposition(tree, token):
            tree.labels[token] = "fixed"
        while tree.labels[token] in ("pobj", "pcomp") and _is_preposition(tree, tree.heads[token]):
            tree.promote(token, "mark" if is_clause else "case")
    # In "out of town" and "up to me" one preposition governs the other.
    for token in reversed(tree.labelled({"prep"})):
        head = tree.heads[token]
        if head >= 0 and tree.labels[head] == "prep" and tree.leftmost(token) == head + 1:
            if tree.tags[head] in _PREPOSITION_TAGS or tree.lowered[head] == "according":
                tree.promote(token, "case")


def _is_second_half_of_preposition(tree: Tree, token: int) -> bool:
    return tree.tags[token] == "IN" and tree.heads[token] == token - 1 and not tree.children[token]


def _is_preposition(tree: Tree, token: int) -> bool:
    if token < 0 or tree.labels[token] in ("case", "mark") or tree.dependents(token, {"case"}):
        return False
    return tree.tags[token] in _PREPOSITION_TAGS or tree.labels[token] in ("prep", "agent")


def _flatten_coordination(tree: Tree) -> None:
    """Hang every conjunct from the first, and each conjunction from the conjunct after it."""
    for token in tree.labelled({"cc"}):
        later = [other for other in tree.dependents(tree.heads[token], {"conj"}) if other > token]
        if later:
            tree.attach(token, later[0])
    for token in tree.labelled({"conj"}):
        head = tree.heads[token]
        if head >= 0 and tree.labels[head] == "conj":
            tree.attach(token, tree.heads[head])


def _head_run_ons_by_first_clause(tree: Tree) -> None:
    """spaCy makes "A; B" look like reported speech, with A the complement of B."""


def _find_predicates(tree: Tree) -> list[tuple[int, int]]:
    """Pair each copula with the word that will take its place."""
    pairs = []
    for token, word in enumerate(tree.lowered):
        if word not in BE or not tree.tags[token].startswith("V"):
            continue
        if any(tree.lowered[child] == "there" for child in tree.dependents(token, {"expl"})):
            continue
        later = [child for child in tree.children[token] if child > token]
        candidates = (
            tree.dependents(token, {"acomp"})
            or tree.dependents(token, {"attr"})
            or [child for child in later if tree.labels[child] in ("prep", "ccomp", "xcomp")]
            or [c for c in tree.dependents(token, {"advmod"}) if tree.lowered[c] in _PLACE_ADVERBS]
        )
        if candidates:
            pairs.append((token, candidates[0]))
    return pairs


def _demote_copulas(tree: Tree, predicates: list[tuple[int, int]]) -> None:
    # Right to left, so that in "the point is that it is late" the inner clause is settled first.
    replacements: dict[int, int] = {}
    for copula, predicate in reversed(predicates):
        while predicate in replacements:
            predicate = replacements[predicate]
        if tree.heads[predicate] != copula:
            continue
        if tree.tags[predicate].startswith("V") or tree.dependents(predicate, {"cop"}):
            for subject in tree.dependents(copula, {"nsubj", "csubj"}):
                tree.labels[subject] += ":outer"
        tree.promote(predicate, "cop")
        replacements[copula] = predicate


def _reattach_punctuation(tree: Tree) -> None:
    pass
