"""Heads for mentions whose file declares none, taken from a corpus's dependency trees."""

from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass, replace

from corefinery.core.document import AnnotatedMention, Clusters, Span, Word


@dataclass(frozen=True)
class HeadFinder:
    tokens: Sequence[Span]
    syntax: Sequence[Word]

    def complete(self, clusters: Clusters) -> Clusters:
        return tuple(
            tuple(replace(mention, head=mention.head or self._head(mention)) for mention in cluster)
            for cluster in clusters
        )

    def _head(self, mention: AnnotatedMention) -> Span:
        """The first word whose governor lies outside the mention."""
        first = bisect_right(self.tokens, mention.start, key=lambda token: token.end)
        after = bisect_left(self.tokens, mention.end, key=lambda token: token.start)
        inside = range(first, after)
        tops = [token for token in inside if self.syntax[token].head not in inside]
        if not tops:
            return Span(mention.start, mention.end)
        return self.tokens[min(tops, key=lambda token: self.syntax[token].upos == "PUNCT")]
