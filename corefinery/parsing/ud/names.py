"""Names and numbers in Universal Dependencies, where spaCy heads them by their last word."""

from corefinery.parsing.ud.labels import NAME_TAGS, NOUN_TAGS
from corefinery.parsing.ud.tree import Tree

_INSIDE_NAME = frozenset({"compound", "nmod", "amod", "punct"})


def head_names_by_first_word(tree: Tree) -> None:
    """Make a person's name flat under its first word, with any title as `nmod:desc`."""
    for last, entity in enumerate(tree.entities):
        if not entity.endswith("PERSON") or tree.tags[last] not in NAME_TAGS:
            continue
        first = _first_of_name(tree, last)
        if first <= tree.heads[last] and _is_inside_name(tree, last):
            continue
        if first < last:
            tree.attach(first, last)
            tree.promote(first, "flat")
            for token in range(first + 1, last):
                tree.attach(token, first, "punct" if tree.labels[token] == "punct" else "flat")
        titles = [title for title in tree.dependents(first, {"compound", "nmod"}) if title < first]
        if titles and tree.tags[titles[-1]] in NOUN_TAGS:
            for modifier in titles[:-1]:
                tree.attach(modifier, titles[-1])
            tree.labels[titles[-1]] = "nmod:desc"


def _is_inside_name(tree: Tree, token: int) -> bool:
    """Whether the token only modifies a later word of the same name."""
    head = tree.heads[token]
    return head > token and all(tag[0] == "I" for tag in tree.entities[token + 1 : head + 1])


def _first_of_name(tree: Tree, last: int) -> int:
    first = last
    while (
        first > 0
        and tree.entities[first][0] == "I"
        and first <= tree.heads[first - 1] <= last
        and tree.labels[first - 1] in _INSIDE_NAME
    ):
        first -= 1
    while first < last and tree.labels[first] == "punct":
        first += 1
    return first


def head_amounts_by_currency(tree: Tree) -> None:
    """`$ 5 million` is a number of dollars."""
    for token, tag in enumerate(tree.tags):
        head = tree.heads[token]
        if tag == "$" and head > token and tree.tags[head] == "CD":
            digits = [child for child in tree.dependents(head, {"compound"}) if child > token]
            tree.promote(token, "nummod")
            for digit in digits:
                tree.attach(digit, head)


def demote_titles(tree: Tree) -> None:
    """Older UD treebanks head "President Ann Lee" by its title. Give it the present form."""
    for first in tree.labelled({"flat"}):
        title = tree.heads[first]
        is_titled = 0 <= title < first and not tree.entities[title].endswith("PERSON")
        if is_titled and tree.entities[first] == "B-PERSON":
            modifiers = tree.dependents(title, {"compound", "amod", "flat"})
            tree.promote(first, "nmod:desc")
            for modifier in [modifier for modifier in modifiers if modifier < first]:
                tree.attach(modifier, title)
