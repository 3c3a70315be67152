"""Attach punctuation as Universal Dependencies does: to the phrase that it sets off."""

from bisect import bisect

from corefinery.parsing.ud.tree import Tree

_OPENERS = {"-LRB-": "bracket", "[": "bracket", "``": "quote"}
_CLOSERS = {"-RRB-": "bracket", "]": "bracket", "''": "quote"}


def reattach_punctuation(tree: Tree) -> None:
    """Move every mark within its own sentence, without making arcs cross."""
    marks = tree.labelled({"punct"})
    for mark in marks:
        for child in list(tree.children[mark]):
            tree.attach(child, tree.heads[mark])
    words = [token for token, label in enumerate(tree.labels) if label != "punct"]
    paired = _attach_pairs(tree, words, marks)
    for mark in marks:
        if mark not in paired:
            tree.attach(mark, _find_phrase(tree, words, mark))


def _attach_pairs(tree: Tree, words: list[int], marks: list[int]) -> set[int]:
    """Attach brackets and quotes to the head of what they enclose, and return them."""
    paired: set[int] = set()
    unclosed: dict[str, list[int]] = {"bracket": [], "quote": []}
    for mark in marks:
        word, tag = tree.lowered[mark], tree.tags[mark]
        if kind := _OPENERS.get(word) or _OPENERS.get(tag):
            unclosed[kind].append(mark)
        elif (kind := _CLOSERS.get(word) or _CLOSERS.get(tag)) and unclosed[kind]:
            opener = unclosed[kind].pop()
            root = tree.lineage(mark)[-1]
            left, right = (
                _lineage_beside(tree, words, opener, 1, root),
                _lineage_beside(tree, words, mark, -1, root),
            )
            tops = [[token for token in side if opener < token < mark] for side in (left, right)]
            if all(tops) and tree.lineage(opener)[-1] == root:
                tree.attach(opener, tops[0][-1])
                tree.attach(mark, tops[1][-1])
                paired.update((opener, mark))
    return paired


def _find_phrase(tree: Tree, words: list[int], mark: int) -> int:
    """The dependent that the mark divides from its head, or the root at a sentence's edge."""
    root = tree.lineage(mark)[-1]
    left, right = (
        _lineage_beside(tree, words, mark, -1, root),
        _lineage_beside(tree, words, mark, 1, root),
    )
    if not (left and right):
        return root
    while left and right and left[-1] == right[-1]:
        common = left.pop()
        right.pop()
    return right[-1] if right and (common < mark or not left) else left[-1]


def _lineage_beside(tree: Tree, words: list[int], mark: int, step: int, root: int) -> list[int]:
    """The lineage of the nearest word on one side; empty where the sentence ends first."""
    place = bisect(words, mark) - (step < 0)
    lineage = tree.lineage(words[place]) if 0 <= place < len(words) else []
    return lineage if lineage[-1:] == [root] else []
