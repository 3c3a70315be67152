"""Words that may head a mention, with the ranker's features of them.

The network links these and then predicts each one's extent, so a wrong attachment in the parse
costs some features but not the mention.
"""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from corefinery.core.arrays import Bools, Ints, expand_ranges, prefix_counts
from corefinery.core.parse import Parse
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import WordVectors
from corefinery.mentions.candidates import Spans, candidate_spans, given_spans, noun_phrases
from corefinery.mentions.describe import Describer, as_mentions
from corefinery.mentions.table import Mentions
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
TOKEN_FEATURES = (
    "tag#", "relation#", "name type#", "governor offset", "is quoted", "opens a sentence"
)  # fmt: skip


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
        self._described = Describer(parse, lexicon).describe_each(*spans)
        self.mentions = as_mentions(parse, *spans, self._described)
        """With the extents that the parse suggests."""
        self.mention_features = MentionFeatures(self.tokens, self.mentions, lexicon)

    def __len__(self) -> int:
        return len(self.mentions)

    def with_extents(self, rows: Ints, first: Ints, after: Ints) -> Mentions:
        """Some candidates as mentions. Only those whose extents have moved are described again."""
        mentions, table = self.mentions, self._described[rows]
        spans = Spans(first, after, mentions.head[rows])
        has_moved = (first != mentions.first[rows]) | (after != mentions.after[rows])
        describer = Describer(self.parse, self.mention_features.lexicon)
        table[has_moved] = describer.describe_each(*spans.take(has_moved))
        return as_mentions(self.parse, *spans, table)

    @cached_property
    def suggested_pairs(self) -> Pairs:
        """What the ranker would consider, which reaches any distance for a repeated name."""
        return candidate_pairs(self.mention_features)

    def pair_features(self, pairs: Pairs) -> Columns:
        return {
            **cheap_features(self.mention_features, pairs),
            **costly_features(self.mention_features, pairs),
        }

    @cached_property
    def token_columns(self) -> Columns:
        tokens, parse = self.tokens, self.parse
        offset, opens = tokens.governor - np.arange(len(parse)), np.diff(parse.sentence, prepend=-1)
        columns = tokens.tag, tokens.relation, tokens.name_type, offset, tokens.is_quoted, opens
        return dict(zip(TOKEN_FEATURES, columns, strict=True))

    @cached_property
    def is_anchor(self) -> Bools:
        return is_anchor(self.parse)

    @cached_property
    def earlier_anchors(self) -> Ints:
        return prefix_counts(self.is_anchor)

    @cached_property
    def earlier_words(self) -> Ints:
        """How many tokens with a letter or digit precede each token."""
        has_letter = [any(map(str.isalnum, word)) for word in self.parse.words]
        return prefix_counts(np.array(has_letter, dtype=np.bool_))

    def attention_steps(self, earlier: Ints, later: Ints) -> tuple[Ints, Bools]:
        """The anchors between two tokens, and whether an encoding holds the two's attention."""
        step = self.earlier_anchors[later] - self.earlier_anchors[earlier] - 1
        is_held = self.is_anchor[earlier] & self.is_anchor[later] & (step >= 0) & (step < REACH)
        return step, is_held

    def edge_options(self, rows: Ints, *, is_end: bool) -> tuple[Ints, Ints, Ints]:
        """The tokens at which these mentions may start or end: (position in `rows`, token, clues).

        Each mention's tokens go outward from its head. The clues are bits that say what the parse
        makes of each option.
        """
        parse, head = self.parse, self.mentions.head[rows]
        bound = parse.sentence_bounds[parse.sentence[head] + is_end]
        room = bound - head if is_end else head - bound + 1
        owner, steps = expand_ranges(np.zeros_like(room), np.minimum(room, MAX_EXTENT))
        head = head[owner]
        token = head + steps if is_end else head - steps
        edge = token + is_end
        suggested = self.mentions.after if is_end else self.mentions.first
        plausible, is_name_edge = self._known_edges[is_end]
        wanted = head * (len(parse) + 1) + edge
        subtree_first, subtree_after = parse.subtree_bounds
        clues = (
            edge == suggested[rows][owner],
            plausible[np.searchsorted(plausible[:-1], wanted)] == wanted,
            (subtree_first[head] <= token) & (token < subtree_after[head]),
            edge == parse.subtree_bounds[is_end][self.tokens.governor[token]],
            is_name_edge[edge],
        )
        return owner, token, np.sum([clue << bit for bit, clue in enumerate(clues)], axis=0)

    @cached_property
    def _known_edges(self) -> list[tuple[Ints, Bools]]:
        """For starts and for ends: sorted keys of plausible (head, edge), and names' edges."""
        spans, stride, known = self._plausible, len(self.parse) + 1, []
        for edges, of_names in zip(spans[:2], self.parse.entity_bounds, strict=True):
            keys = np.append(np.sort(spans.head * stride + edges), -1)
            known.append((keys, np.bincount(of_names, minlength=stride) > 0))
        return known

    def _one_span_a_head(self) -> Spans:
        """Whole noun phrases, then other nominal words, then verbs, which may name events."""
        verbs = np.flatnonzero(self.parse.upos == "VERB")
        sources = (noun_phrases(self.parse), self._plausible, Spans(verbs, verbs + 1, verbs))
        spans = Spans(*map(np.concatenate, zip(*sources, strict=True)))
        source = np.repeat(np.arange(len(sources)), [len(s.head) for s in sources])
        preference = (spans.after - spans.first - source * len(self.parse)).astype(np.float32)
        spans = spans.take(rank_in_group(rivals(self.tokens, spans), preference) == 0)
        return spans.take(np.lexsort((-spans.after, spans.first)))
