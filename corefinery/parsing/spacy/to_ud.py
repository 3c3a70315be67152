"""Convert the ClearNLP-style trees of spaCy's English models to Universal Dependencies.

Each step rearranges one construction. Until `relabel` the labels are spaCy's, except those that a
step itself settles; after it they are UD's.
"""

from corefinery.parsing.spacy.ud_punctuation import reattach_punctuation
from corefinery.parsing.ud.labels import BE, TELLING, relabel
from corefinery.parsing.ud.names import head_amounts_by_currency, head_names_by_first_word
from corefinery.parsing.ud.tree import Tree

_PREPOSITION_TAGS = frozenset({"IN", "TO", "RP"})
_FINITE_TAGS = frozenset({"VBD", "VBP", "VBZ", "MD"})
# The relation that each takes, where spaCy's for it will not do.
_FIXED_EXPRESSIONS = {
    tuple(phrase.split()): label
    for label, phrases in {
        "prep": "according to, because of, due to, instead of, out of, prior to, such as",
        "advmod": "as well, of course",
        "cc": "as well as",
        "": "rather than, so that, each other, one another",
    }.items()
    for phrase in phrases.split(", ")
}
_FIXED_OPENERS = frozenset(phrase[0] for phrase in _FIXED_EXPRESSIONS)
_COMPLEMENTS = frozenset({"dobj", "attr", "acomp", "xcomp"})
_PLACE_ADVERBS = frozenset({
    "here", "there", "where", "how", "why", "when", "back", "out", "up", "down", "over", "away",
    "home", "off", "around",
})  # fmt: skip


def convert_to_ud(tree: Tree) -> None:
    """Rearrange and relabel the tree in place."""
    head_amounts_by_currency(tree)
    head_names_by_first_word(tree)
    _join_fixed_expressions(tree)
    _demote_prepositions(tree)
    _raise_small_clause_subjects(tree)
    _flatten_coordination(tree)
    _head_run_ons_by_first_clause(tree)
    predicates = _find_predicates(tree)
    relabel(tree)
    _demote_copulas(tree, predicates)
    reattach_punctuation(tree)


def _join_fixed_expressions(tree: Tree) -> None:
    """Hang the later words of "because of" or "as well as" from the first."""
    for first, word in enumerate(tree.lowered):
        if word not in _FIXED_OPENERS:
            continue
        phrases = (tuple(tree.lowered[first : first + length]) for length in (3, 2))
        phrase = next((phrase for phrase in phrases if phrase in _FIXED_EXPRESSIONS), ())
        tokens = range(first, first + len(phrase))
        tops = [token for token in tokens if tree.heads[token] not in tokens]
        if len(tops) != 1 or tree.labels[first] == "fixed":
            continue
        [top] = tops
        label = _FIXED_EXPRESSIONS[phrase]
        if label == "prep" and not any(tree.dependents(t, {"pobj", "pcomp"}) for t in tokens):
            label = ""
        tree.attach(first, tree.heads[top], label or tree.labels[top])
        for token in tokens[1:]:
            for child in [child for child in tree.children[token] if child not in tokens]:
                tree.attach(child, first)
            tree.attach(token, first, "fixed")


def _demote_prepositions(tree: Tree) -> None:
    """Make the object of a preposition the head of its phrase."""
    for token in reversed(tree.labelled({"pobj", "pcomp"})):
        is_clause = tree.labels[token] == "pcomp" and tree.tags[token].startswith("V")
        while tree.labels[token] in ("pobj", "pcomp") and _is_preposition(tree, tree.heads[token]):
            tree.promote(token, "mark" if is_clause else "case")
    # In "out of town" and "up to me" one preposition governs the other.
    for token in reversed(tree.labelled({"prep"})):
        head = tree.heads[token]
        is_stacked = tree.leftmost(token) == head + 1 and tree.tags[head] in _PREPOSITION_TAGS
        if head >= 0 and is_stacked and tree.labels[head] == "prep":
            tree.promote(token, "case")


def _is_preposition(tree: Tree, token: int) -> bool:
    if token < 0 or tree.labels[token] in ("case", "mark") or tree.dependents(token, {"case"}):
        return False
    return tree.tags[token] in _PREPOSITION_TAGS or tree.labels[token] in ("prep", "agent")


def _raise_small_clause_subjects(tree: Tree) -> None:
    """Make the pronoun of "let them go" and "want her to stay" the first verb's object."""
    for token in tree.labelled({"ccomp"}):
        auxiliaries = [tree.tags[child] for child in tree.dependents(token, {"aux", "auxpass"})]
        head = tree.heads[token]
        is_finite = not _FINITE_TAGS.isdisjoint([tree.tags[token], *auxiliaries])
        if is_finite or not 0 <= head < token or tree.dependents(token, {"mark"}):
            continue
        if subjects := tree.dependents(token, {"nsubj", "nsubjpass"}):
            tree.attach(subjects[0], head, "dobj")
            tree.labels[token] = "oprd"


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
    for token in reversed(tree.labelled({"ccomp"})):
        head = tree.heads[token]
        if head < token:
            continue
        between = [child for child in tree.children[head] if token < child < head]
        is_separated = any(tree.tags[child] == ":" for child in between)
        complements = [other for other in tree.dependents(head, _COMPLEMENTS) if other > head]
        if not is_separated and (not complements or tree.lowered[head] in TELLING):
            continue
        tree.attach(token, tree.heads[head], tree.labels[head])
        for earlier in [child for child in tree.children[head] if child < token]:
            tree.attach(earlier, token)
        tree.attach(head, token, "parataxis")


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
