"""A dependency tree that can be rearranged."""

from bisect import insort
from collections.abc import Container


class Tree:
    """Sentences as parallel lists. Roots have the head -1."""

    def __init__(
        self,
        words: list[str],
        tags: list[str],
        heads: list[int],
        labels: list[str],
        entities: list[str],
    ) -> None:
        self.lowered = [word.lower().replace("’", "'") for word in words]
        self.tags = tags
        self.heads = list(heads)
        self.labels = list(labels)
        self.entities = entities
        # The extra last list holds the roots, so that -1 indexes it like any other head.
        self.children: list[list[int]] = [[] for _ in range(len(words) + 1)]
        for token, head in enumerate(heads):
            self.children[head].append(token)

    def __len__(self) -> int:
        return len(self.heads)

    def labelled(self, labels: Container[str]) -> list[int]:
        return [token for token, label in enumerate(self.labels) if label in labels]

    def dependents(self, token: int, labels: Container[str]) -> list[int]:
        return [child for child in self.children[token] if self.labels[child] in labels]

    def attach(self, token: int, head: int, label: str = "") -> None:
        """Move a token, with its subtree, to a head outside that subtree."""
        self.children[self.heads[token]].remove(token)
        insort(self.children[head], token)
        self.heads[token] = head
        if label:
            self.labels[token] = label

    def promote(self, token: int, label: str) -> None:
        """Put a token in its head's place. The old head becomes a leaf under it with `label`."""
        old_head = self.heads[token]
        self.attach(token, self.heads[old_head], self.labels[old_head])
        for child in list(self.children[old_head]):
            if self.labels[child] != "fixed":
                self.attach(child, token)
        self.attach(old_head, token, label)

    def lineage(self, token: int) -> list[int]:
        """The token, its head, and so on up to the root."""
        lineage = []
        while token >= 0:
            lineage.append(token)
            token = self.heads[token]
        return lineage

    def leftmost(self, token: int) -> int:
        while self.children[token] and self.children[token][0] < token:
            token = self.children[token][0]
        return token
