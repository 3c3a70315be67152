"""The artifacts as a graph that reads from left to right."""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from graphlib import TopologicalSorter
from typing import NamedTuple

from corefinery.storage.schemas import describe_rows
from corefinery.storage.status import ArtifactStatus, name_input

_ROWS_SHOWN = 2


@dataclass
class Node:
    title: str
    lines: list[str]
    state: str
    """An artifact's state, or `outside` for an input that is not among them."""
    column: int = 0
    row: int = 0


class Graph(NamedTuple):
    nodes: list[Node]
    edges: list[tuple[Node, Node]]


def lay_out(latest: Sequence[ArtifactStatus], titles: Mapping[str, str]) -> Graph:
    """The current artifacts, and the others that went into them. `titles` are by source."""
    artifacts = _with_ancestors(latest)
    nodes = {each.artifact: _node(each, titles[each.source]) for each in artifacts}
    parents = {each.artifact: set(each.made_from.values()) for each in artifacts}
    for name in sorted(set().union(*parents.values()) - nodes.keys()):
        nodes[name] = Node(name_input(name, artifacts), [short_id(name)], "outside")
        parents[name] = set()
    order = list(TopologicalSorter(parents).static_order())
    links = _direct_links(parents, order)
    for name in order:
        nodes[name].column = max((nodes[each].column + 1 for each in parents[name]), default=0)
    # A starting point moves up to its first use, so that its edges pass behind no other node.
    for name in order:
        if not parents[name]:
            uses = (nodes[child].column for parent, child in links if parent == name)
            nodes[name].column = min(uses, default=1) - 1
    filled: Counter[int] = Counter()
    used = {parent for parent, _ in links}
    for name in sorted(nodes, key=lambda name: name not in used):
        nodes[name].row = filled[nodes[name].column]
        filled[nodes[name].column] += 1
    return Graph(list(nodes.values()), [(nodes[parent], nodes[child]) for parent, child in links])


def short_id(artifact_id: str) -> str:
    stage, _, key = artifact_id.partition("/")
    return f"{stage}/{key[:7]}"


def _with_ancestors(latest: Sequence[ArtifactStatus]) -> list[ArtifactStatus]:
    shown = [each for each in latest if each.current]
    others = {each.artifact: each for each in latest if not each.current}
    for artifact in shown:  # The list grows as it is read.
        shown += [others.pop(name) for name in artifact.made_from.values() if name in others]
    return shown


def _direct_links(parents: Mapping[str, set[str]], order: list[str]) -> list[tuple[str, str]]:
    """Leave out the links that a longer path implies."""
    ancestors: dict[str, set[str]] = {}
    links = []
    for name in order:
        indirect = set[str]().union(*(ancestors[parent] for parent in parents[name]))
        ancestors[name] = indirect | parents[name]
        links += [(parent, name) for parent in parents[name] - indirect]
    return sorted(links)


def _node(artifact: ArtifactStatus, source: str) -> Node:
    lines = describe_rows(artifact.rows)
    if not artifact.made_from:
        lines.insert(0, source)
    if "resolver" in artifact.settings:
        lines.append(f"the {artifact.settings['resolver']}")
    return Node(artifact.stage, lines[:_ROWS_SHOWN], artifact.state)
