"""An utterance with its labels, and conversions between their forms.

An apposition's two phrases have the roles HEAD, the more specific, and ATTR.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from corefinery.parsing.transcripts.trees import Range, Tree

Role = Literal["HEAD", "ATTR"]
ROLES: tuple[Role, Role] = ("HEAD", "ATTR")
Roles = dict[Range, Role]


class Pair(NamedTuple):
    """An apposition within an utterance: its HEAD and its ATTR."""

    head: Range
    attribute: Range


@dataclass(frozen=True, slots=True)
class Syntax:
    """What a treebank gives, for training and for the experiment's gold condition."""

    columns: dict[str, list[str]]
    """One label a word, by name: its tag, its name type and so on."""
    governor: list[int]
    """-1 for a root."""
    tree: Tree
    mentions: list[Range]


@dataclass(frozen=True, slots=True)
class Utterance:
    words: list[str]
    pairs: list[Pair]
    roles: Roles
    """The labels of `pairs`, and in a transcript also of phrases whose partner was lost."""
    syntax: Syntax | None = None
    pauses: list[float | None] | None = None
    """Seconds of silence before each word and after the last; None where it is unknown."""
    misheard: frozenset[int] = frozenset()
    """The words that a recogniser got wrong."""


Documents = Mapping[str, Sequence[Utterance]]
"""Each document's utterances, by its id."""


def roles_of(pairs: list[Pair]) -> Roles:
    """Each phrase's role. In a series of appositives, one that is a HEAD anywhere is a HEAD."""
    roles: Roles = {pair.attribute: "ATTR" for pair in pairs}
    for pair in pairs:
        roles[pair.head] = "HEAD"
    return roles


def snap(roles: Roles, tree: Tree) -> Roles:
    """Move each label to the constituent with the closest boundaries, then the closest length."""

    def distance(a: Range, b: Range) -> tuple[int, int]:
        return abs(a[0] - b[0]) + abs(a[1] - b[1]), abs((a[1] - a[0]) - (b[1] - b[0]))

    if not tree:
        return {}
    return {min((distance(span, n), n) for n in tree)[1]: role for span, role in roles.items()}


def to_iob(labels: dict[Range, str] | Roles, length: int) -> list[str]:
    """IOB2 tags for the outermost ranges."""
    tags = ["O"] * length
    for (first, after), label in sorted(labels.items(), key=lambda item: (item[0][0], -item[0][1])):
        if tags[first] == "O":
            tags[first:after] = [f"B-{label}"] + [f"I-{label}"] * (after - first - 1)
    return tags


def from_iob(tags: list[str]) -> dict[Range, str]:
    """The labelled ranges. An `I-` that continues nothing begins one."""
    labels, first = {}, 0
    for position, (tag, following) in enumerate(zip(tags, [*tags[1:], "O"], strict=False)):
        if following != f"I-{tag[2:]}":
            if tag != "O":
                labels[first, position + 1] = tag[2:]
            first = position + 1
    return labels


def pair_up(roles: Roles, max_gap: int = 0) -> list[Pair]:
    """Every HEAD with every ATTR that is at most `max_gap` words from it."""
    heads, attributes = ([span for span in roles if roles[span] == role] for role in ROLES)
    pairs = (Pair(head, attribute) for head in heads for attribute in attributes)
    return [pair for pair in pairs if 0 <= max(pair)[0] - min(pair)[1] <= max_gap]
