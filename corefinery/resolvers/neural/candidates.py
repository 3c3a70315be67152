"""Words that may head a mention, with the ranker's features of them.

The network links these and then predicts each one's extent, so a wrong attachment in the parse
costs some features but not the mention.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from corefinery.core.arrays import Bools, Ints, expand_ranges
from corefinery.core.parse import Parse
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import WordVectors
from corefinery.mentions.candidates import Spans, candidate_spans, given_spans, noun_phrases
from corefinery.mentions.describe import describe_mentions
from corefinery.ml.columns import Columns, rank_in_group
from corefinery.ml.encoders.encoding import REACH, is_anchor
from corefinery.resolvers.common.extents import rivals
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.common.pair_features import cheap_features, costly_features
from corefinery.resolvers.common.pairs import Pairs, candidate_pairs
from corefinery.resolvers.common.tokens import Tokens

MAX_EXTENT = 60
"""The most tokens that a mention has on either side of its head."""
EDGE_CLUES = 32


class Candidates:
    def __init__(
        self,
        parse: Parse,
        lexicon: Lexicon,
        vectors: WordVectors,
        given: Sequence[tuple[int, int]] | None = None,
    ) -> None:
        self.parse = parse
        self.are_given = given is not None
        self.tokens = Tokens(parse, vectors)
        self._plausible = candidate_spans(parse)
        spans = self._one_span_a_head() if given is None else given_spans(parse, list(given))
        self.mentions = describe_mentions(parse, *spans, lexicon)
        """With the extents that the parse suggests."""
        self.mention_features = MentionFeatures(self.tokens, self.mentions, lexicon)

    def __len__(self) -> int:
        return len(self.mentions)

    @cached_property
    def suggested_pairs(self) -> Pairs:
        """What the ranker would consider, which reaches any distance for a repeated name."""
        return candidate_pairs(self.mention_features)

    def pair_features(self, pairs: Pairs) -> Columns:
        return {
            **cheap_features(self.mention_features, pairs),
            **costly_features(self.mention_features, pairs),
        }

    def attention_places(self, earlier: Ints, later: Ints) -> tuple[Ints, Ints, Bools]:
        """Where an encoding holds the attention between two tokens, and whether it does."""
        anchor = self._anchor
        step = anchor[later] - anchor[earlier] - 1
        is_held = (anchor[earlier] >= 0) & (step >= 0) & (step < REACH)
        return anchor[later][is_held], step[is_held], is_held

    def edge_options(self, rows: Ints, *, is_end: bool) -> tuple[Ints, Ints, Ints]:
        """The tokens at which these mentions may start or end: (position in `rows`, token, clues).

        The clues are bits that say what the parse makes of each option.
        """
        parse, head = self.parse, self.mentions.head[rows]
        opening, closing = (parse.sentence_bounds[parse.sentence[head] + n] for n in (0, 1))
        subtree_first, subtree_after = parse.subtree_bounds
        if is_end:
            owner, token = expand_ranges(head, np.minimum(head + MAX_EXTENT, closing))
            edges = (
                self.mentions.after,
                self._plausible.after,
                subtree_after,
                parse.entity_bounds[1],
            )
        else:
            owner, token = expand_ranges(np.maximum(head - MAX_EXTENT + 1, opening), head + 1)
            edges = (
                self.mentions.first,
                self._plausible.first,
                subtree_first,
                parse.entity_bounds[0],
            )
        suggested, plausible, of_subtree, of_names = edges
        head, edge, stride = head[owner], token + is_end, len(parse) + 1
        clues = (
            edge == suggested[rows][owner],
            np.isin(head * stride + edge, self._plausible.head * stride + plausible),
            (subtree_first[head] <= token) & (token < subtree_after[head]),
            edge == of_subtree[self.tokens.governor[token]],
            np.isin(edge, of_names),
        )
        return owner, token, np.sum([clue << bit for bit, clue in enumerate(clues)], axis=0)

    @cached_property
    def _anchor(self) -> Ints:
        anchors = is_anchor(self.parse)
        return np.where(anchors, np.cumsum(anchors) - 1, -1)

    def _one_span_a_head(self) -> Spans:
        """Whole noun phrases, then other nominal words, then verbs, which may name events."""
        verbs = np.flatnonzero(self.parse.upos == "VERB")
        sources = (noun_phrases(self.parse), self._plausible, Spans(verbs, verbs + 1, verbs))
        spans = Spans(*map(np.concatenate, zip(*sources, strict=True)))
        source = np.repeat(np.arange(len(sources)), [len(s.head) for s in sources])
        preference = (spans.after - spans.first - source * len(self.parse)).astype(np.float32)
        spans = spans.take(rank_in_group(rivals(self.tokens, spans), preference) == 0)
        return spans.take(np.lexsort((-spans.after, spans.first)))
