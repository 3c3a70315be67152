"""The trained head: from the encoder's output to scores of mentions, extents and links."""

from typing import NamedTuple

import numpy as np
import torch
from pydantic import BaseModel
from torch import Tensor, nn
from torch.nn import functional

from corefinery.arrays import Ints
from corefinery.resolvers.neural.candidates import EDGE_CLUES, MAX_EXTENT, Candidates
from corefinery.resolvers.neural.encoding import Encoding
from corefinery.resolvers.neural.layers import ColumnLayer, Dropout, Part, distance_buckets, take
from corefinery.resolvers.ranker.columns import Columns
from corefinery.resolvers.ranker.lessons import ENTITY_TYPES
from corefinery.resolvers.ranker.pairs import Pairs

IMPOSSIBLE = -1e4

_WIDTH = 256
_PAIR_WIDTH = 128
_EDGE_WIDTH = 64
_TOKEN_BLOCK = 4096
_BAND = 400
"""Every mention this many back is scored roughly. Further back, only suggested ones are."""
_SHORTLIST = 16
_KEPT_LAYERS = 3


class Shape(BaseModel, frozen=True):
    """What a network reads."""

    vector_width: int
    attention_width: int
    mention_features: tuple[str, ...]
    pair_features: tuple[str, ...]


class Reading(NamedTuple):
    """A document as the network has read it."""

    candidates: Candidates
    encoding: Encoding
    tokens: Tensor  # [tokens, width]
    mentions: Tensor  # [candidates, width]


class Links(NamedTuple):
    """Scores for a block of anaphors, against 0 for having no antecedent."""

    considered: Tensor  # [considered]
    rough: Tensor  # [anaphors, considered]
    shortlist: Tensor  # [anaphors, shortlist]
    fine: Tensor  # [anaphors, shortlist]


def token_features(candidates: Candidates) -> Columns:
    tokens, parse = candidates.tokens, candidates.parse
    return {
        "tag#": tokens.tag,
        "relation#": tokens.relation,
        "name type#": tokens.name_type,
        "governor offset": tokens.governor - np.arange(len(parse)),
        "is quoted": tokens.is_quoted,
        "opens a sentence": np.diff(parse.sentence, prepend=-1),
    }


class Network(Part):
    mean: Tensor
    deviation: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape = shape
        self.register_buffer("mean", torch.zeros(shape.vector_width))
        self.register_buffer("deviation", torch.ones(shape.vector_width))
        self.input_dropout, self.dropout = Dropout(0.3), Dropout(0.3)
        self.project = nn.Linear(shape.vector_width, _WIDTH)
        names = (
            "tag#",
            "relation#",
            "name type#",
            "governor offset",
            "is quoted",
            "opens a sentence",
        )
        self.token_columns = ColumnLayer(names, _WIDTH)
        self.mention_columns = ColumnLayer(shape.mention_features, _WIDTH)
        self.compose = nn.Linear(5 * _WIDTH, _WIDTH)
        self.norm = nn.LayerNorm(_WIDTH)
        self.detect = nn.Linear(_WIDTH, 2)
        """Whether a candidate is a mention in the main annotation, and in the auxiliary one."""
        # Without an auxiliary annotation, the second output is never trained and must say no.
        nn.init.zeros_(self.detect.weight)
        nn.init.constant_(self.detect.bias, -1)
        self.classify = nn.Linear(_WIDTH, max(ENTITY_TYPES.values()) + 1)
        self.edges = nn.ModuleList([EdgeScorer(is_end=False), EdgeScorer(is_end=True)])
        self.rough = RoughScorer()
        self.fine = FineScorer(shape)

    def read(self, candidates: Candidates, encoding: Encoding) -> Reading:
        blocks = torch.from_numpy(encoding.vectors).split(_TOKEN_BLOCK)
        projected = [self.project(self.input_dropout(self._standardised(b))) for b in blocks]
        tokens = torch.cat(projected) + self.token_columns(token_features(candidates))
        tokens = self.dropout(functional.gelu(tokens))
        mentions = candidates.mentions
        governor = candidates.tokens.governor[mentions.head]
        places = (mentions.head, mentions.key, mentions.first, mentions.after - 1, governor)
        words = take(tokens, self.tensor(np.column_stack(places))).flatten(1)
        composed = self.compose(words) + self.mention_columns(candidates.profiles.full)
        states = self.norm(functional.gelu(composed) + words[:, :_WIDTH])
        return Reading(candidates, encoding, tokens, self.dropout(states))

    def link(self, reading: Reading, kept: Ints, block: slice) -> Links:
        """Score antecedents among the `kept` candidates for those of `kept[block]`."""
        anaphors = kept[block]
        suggested = reading.candidates.suggested_pairs
        bounds = np.searchsorted(suggested.anaphor, (anaphors[0], anaphors[-1] + 1))
        suggested = suggested.take(slice(*bounds))
        suggested = suggested.take(
            np.isin(suggested.anaphor, anaphors) & np.isin(suggested.antecedent, kept)
        )
        considered = np.union1d(
            kept[max(block.start - _BAND, 0) : block.stop], suggested.antecedent
        )
        similarity = self._similarity(reading, anaphors, considered)
        rough = self.rough(reading, anaphors, considered, suggested, similarity)
        best = rough.topk(min(_SHORTLIST, len(considered))).indices.sort(descending=True).values
        shortlist = self.tensor(considered)[best]
        similarity = similarity.gather(1, best[..., None].expand(-1, -1, _KEPT_LAYERS))
        fine = rough.gather(1, best) + self.fine(reading, anaphors, considered, best, similarity)
        return Links(self.tensor(considered), rough, shortlist, fine)

    def _standardised(self, vectors: Tensor) -> Tensor:
        return vectors.to(self.mean).sub_(self.mean).div_(self.deviation)

    def _similarity(self, reading: Reading, anaphors: Ints, considered: Ints) -> Tensor:
        """The cosines of key words in each of the encoder's layers: [anaphors, considered, 3]."""
        keys = reading.encoding.vectors[reading.candidates.mentions.key[considered]]
        vectors = self._standardised(torch.from_numpy(keys)).unflatten(1, (_KEPT_LAYERS, -1))
        vectors = functional.normalize(vectors, dim=2).transpose(0, 1)
        later = vectors[:, self.tensor(np.searchsorted(considered, anaphors))]
        return 3 * (later @ vectors.transpose(1, 2)).permute(1, 2, 0)


class EdgeScorer(Part):
    """Scores the tokens at which a mention may start, or end."""

    def __init__(self, *, is_end: bool) -> None:
        super().__init__()
        self._is_end = is_end
        self.mention = nn.Linear(_WIDTH, 2 * _EDGE_WIDTH)
        self.inside = nn.Linear(_WIDTH, _EDGE_WIDTH)
        self.outside = nn.Linear(_WIDTH, _EDGE_WIDTH, bias=False)
        self.clues = nn.Parameter(0.1 * torch.randn(2 * EDGE_CLUES, _EDGE_WIDTH))
        self.distances = nn.Parameter(0.1 * torch.randn(32, _EDGE_WIDTH))
        self.score = nn.Linear(_EDGE_WIDTH, 1)

    def forward(self, reading: Reading, rows: Ints, is_auxiliary: Ints) -> Tensor:
        """[rows, MAX_EXTENT], by the number of tokens from the head."""
        owner, token, clues = reading.candidates.edge_options(rows, is_end=self._is_end)
        steps = self.tensor(abs(token - reading.candidates.mentions.head[rows][owner]))
        distinct, option = np.unique(token, return_inverse=True)
        beyond = (distinct + (1 if self._is_end else -1)).clip(0, len(reading.tokens) - 1)
        edges = self.inside(take(reading.tokens, self.tensor(distinct)))
        edges = edges + self.outside(take(reading.tokens, self.tensor(beyond)))
        edges = take(edges, self.tensor(option))
        mentions = self.mention(take(reading.mentions, self.tensor(rows)))
        shift, gate = take(mentions, self.tensor(owner)).chunk(2, dim=1)
        hidden = torch.addcmul(edges + shift, edges, gate)
        hidden = hidden + take(self.clues, self.tensor(clues + EDGE_CLUES * is_auxiliary[owner]))
        hidden = hidden + take(self.distances, distance_buckets(steps))
        scores = hidden.new_full((len(rows), MAX_EXTENT), IMPOSSIBLE)
        return scores.index_put((self.tensor(owner), steps), self.score(hidden.relu())[:, 0])


class RoughScorer(Part):
    """A bilinear score that is cheap enough for every pair in a band."""

    def __init__(self) -> None:
        super().__init__()
        self.anaphor = nn.Linear(_WIDTH, _PAIR_WIDTH + _KEPT_LAYERS + 3)
        self.antecedent = nn.Linear(_WIDTH, _PAIR_WIDTH)

    def forward(
        self,
        reading: Reading,
        anaphors: Ints,
        considered: Ints,
        suggested: Pairs,
        similarity: Tensor,
    ) -> Tensor:
        mentions = reading.candidates.mentions
        is_suggested = np.zeros((len(anaphors), len(considered)), dtype=np.bool_)
        row = np.searchsorted(anaphors, suggested.anaphor)
        is_suggested[row, np.searchsorted(considered, suggested.antecedent)] = True
        distance = anaphors[:, None] - considered
        clues = (
            is_suggested,
            mentions.key_code[anaphors, None] == mentions.key_code[considered],
            -np.log(distance.clip(1, _BAND), dtype=np.float32) / 2,
        )
        clues = torch.cat((similarity, self.tensor(np.stack(clues, axis=2))), dim=2)
        later = self.anaphor(take(reading.mentions, self.tensor(anaphors)))
        earlier = self.antecedent(take(reading.mentions, self.tensor(considered)))
        scores = later[:, :_PAIR_WIDTH] @ earlier.T / _PAIR_WIDTH**0.5 - 3
        scores = scores + (clues @ (0.5 + later[:, _PAIR_WIDTH:, None] / 4))[..., 0]
        is_impossible = (distance <= 0) | (
            mentions.head[anaphors, None] == mentions.head[considered]
        )
        return scores.masked_fill(self.tensor(is_impossible), IMPOSSIBLE)


class FineScorer(Part):
    """Rescores the shortlist with the ranker's pair features and the encoder's attention."""

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.anaphor = nn.Linear(_WIDTH, 2 * _PAIR_WIDTH)
        self.antecedent = nn.Linear(_WIDTH, 2 * _PAIR_WIDTH)
        self.product = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH)
        self.attention = nn.Linear(shape.attention_width, _PAIR_WIDTH)
        self.similarity = nn.Linear(_KEPT_LAYERS, _PAIR_WIDTH)
        self.columns = ColumnLayer(shape.pair_features, _PAIR_WIDTH)
        self.dropout = Dropout(0.15)
        self.own = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH // 2)
        self.rivals = nn.Linear(_PAIR_WIDTH, _PAIR_WIDTH // 2)
        self.score = nn.Linear(_PAIR_WIDTH // 2, 1)

    def forward(
        self, reading: Reading, anaphors: Ints, considered: Ints, best: Tensor, similarity: Tensor
    ) -> Tensor:
        antecedents = considered[best.cpu().numpy()]
        is_pair = antecedents < anaphors[:, None]
        # A shortlist with too few earlier mentions is filled up with later ones, which come first.
        pairs = Pairs(antecedents[is_pair], anaphors[np.nonzero(is_pair)[0]])
        slots = self.tensor(np.flatnonzero(is_pair))
        later = self.anaphor(take(reading.mentions, self.tensor(anaphors)))
        earlier = self.antecedent(take(reading.mentions, self.tensor(considered)))
        later_own, later_factor = later[:, None].chunk(2, dim=2)
        earlier_own, earlier_factor = take(earlier, best).chunk(2, dim=2)
        hidden = later_own + earlier_own + self.product(later_factor * earlier_factor)
        clues = self.columns(reading.candidates.pair_features(pairs))
        clues = clues + self.attention(self._attention(reading, pairs))
        hidden = hidden + self.similarity(similarity)
        hidden = hidden.flatten(0, 1).index_add(0, slots, clues).view_as(hidden)
        hidden = self.dropout(hidden.relu())
        rivals = (hidden * self.tensor(is_pair)[..., None]).max(1, keepdim=True).values
        return self.score((self.own(hidden) + self.rivals(rivals)).relu())[..., 0]

    def _attention(self, reading: Reading, pairs: Pairs) -> Tensor:
        """Between the anaphor's head and the antecedent's head or key word, whichever is more."""
        stored, mentions = reading.encoding.attention, reading.candidates.mentions
        levels = np.zeros((len(pairs.anaphor), stored.shape[2]), dtype=np.uint8)
        for token in (mentions.head, mentions.key):
            anchor, step, is_held = reading.candidates.attention_places(
                token[pairs.antecedent], mentions.head[pairs.anaphor]
            )
            levels[is_held] = np.maximum(levels[is_held], stored[anchor, step])
        return self.tensor(levels).float().div_(128).square_()
