"""Training documents, and the gold labels of the mentions that the ranker finds in them."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from corefinery.core.arrays import Ints, rows
from corefinery.core.resolution import Example
from corefinery.knowledge.vectors import WordVectors
from corefinery.mentions.attributes import ENTITY_TYPES
from corefinery.mentions.candidates import Spans
from corefinery.mentions.table import Mentions
from corefinery.resolvers.common.extents import rivals
from corefinery.resolvers.common.tokens import Tokens


@dataclass(frozen=True, eq=False)
class GoldDocument:
    """One annotation of a document."""

    example: Example
    tokens: Tokens
    is_auxiliary: bool
    """Whether it is the second annotation, which marks every mention and its entity type."""

    def entities(self, mentions: Mentions) -> Ints:
        """The gold entity of each mention, or -1."""
        return self.example.gold_entities(mentions.first, mentions.after)

    def entities_by_head(self, mentions: Mentions) -> Ints:
        """As `entities`, but a span with the right head and a wrong extent counts too."""
        parse = self.example.parse
        clusters = self.example.annotation.clusters
        gold = [
            (*parse.token_span(m.start, m.end), entity)
            for entity, cluster in enumerate(clusters)
            for m in cluster
        ]
        first, after, entity = np.array(gold, dtype=np.int64).reshape(-1, 3).T
        first, after, entity = (column[first < after] for column in (first, after, entity))
        heads = np.array([parse.span_head(*span) for span in rows(first, after)], dtype=np.int64)
        by_rivals = np.full(2 * len(parse), -1)
        by_rivals[rivals(self.tokens, Spans(first, after, heads))] = entity
        exact = self.entities(mentions)
        spans = Spans(mentions.first, mentions.after, mentions.head)
        return np.where(exact >= 0, exact, by_rivals[rivals(self.tokens, spans)])

    def entity_types(self, mentions: Mentions) -> Ints:
        """The gold type of each mention, as `ENTITY_TYPES` numbers them, or -1."""
        types = {
            (mention.start, mention.end): ENTITY_TYPES.get(mention.entity_type.lower(), -1)
            for cluster in self.example.annotation.clusters
            for mention in cluster
        }
        parse = self.example.parse
        spans = rows(parse.start[mentions.first], parse.end[mentions.after - 1])
        return np.array([types.get(span, -1) for span in spans], dtype=np.int64)


def gold_documents(
    train: Sequence[Example], auxiliary: Sequence[Example], vectors: WordVectors
) -> list[GoldDocument]:
    """Two annotations of one text share its tokens, and so its fold and its label-free work."""
    tokens: dict[str, Tokens] = {}
    documents = []
    for examples, is_auxiliary in ((train, False), (auxiliary, True)):
        for example in examples:
            text = example.parse.text
            if text not in tokens:
                tokens[text] = Tokens(example.parse, vectors)
            documents.append(GoldDocument(example, tokens[text], is_auxiliary))
    return documents
