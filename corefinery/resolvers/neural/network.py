"""The trained head: from the encoder's output to scores of mentions, extents and links."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import torch
from torch import Tensor, nn
from torch.nn import functional

from corefinery.core.arrays import Ints
from corefinery.mentions.attributes import ENTITY_TYPES
from corefinery.ml.columns import Columns
from corefinery.ml.encoders.encoding import Encoding
from corefinery.resolvers.common.pairs import Pairs
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.edges import EdgeScorer
from corefinery.resolvers.neural.entity_scorer import EntityScorer, draft_entities
from corefinery.resolvers.neural.layers import ColumnLayer, Dropout, Part, take
from corefinery.resolvers.neural.pair_scorers import BAND, FineScorer, RoughScorer
from corefinery.resolvers.neural.reading import KEPT_LAYERS, Reading, Shape

_TOKEN_BLOCK = 4096
_MENTION_BLOCK = 512
_SHORTLIST = 16
_DESCRIPTION_BONUS = 3.0
"""Lets a corpus's induced classes link `the company` to a firm. It is left out of training, where
corpora outside news have too few such links, and the head would learn to cancel it."""
_TOKEN_FEATURES = (
    "tag#", "relation#", "name type#", "governor offset", "is quoted", "opens a sentence"
)  # fmt: skip


class Links(NamedTuple):
    """Scores for a block of anaphors, against 0 for having no antecedent."""

    anaphors: Ints
    considered: Ints
    rough: Tensor  # [anaphors, considered]
    shortlist: Ints  # [anaphors, shortlist]
    fine: Tensor  # [anaphors, shortlist]
    final: Tensor  # [anaphors, shortlist]


def blocks(count: int) -> Iterator[slice]:
    """Mentions are scored so many at a time, which bounds memory."""
    return (slice(start, start + _MENTION_BLOCK) for start in range(0, count, _MENTION_BLOCK))


class Network(Part):
    mean: Tensor
    deviation: Tensor

    def __init__(self, shape: Shape) -> None:
        super().__init__()
        self.shape, width = shape, shape.width
        self.register_buffer("mean", torch.zeros(shape.vector_width))
        self.register_buffer("deviation", torch.ones(shape.vector_width))
        self.input_dropout, self.dropout = Dropout(0.3), Dropout(0.3)
        self.project = nn.Linear(shape.vector_width, width)
        self.token_columns = ColumnLayer(_TOKEN_FEATURES, width)
        self.mention_columns = ColumnLayer(shape.mention_features, width)
        self.compose = nn.Linear(5 * width, width)
        self.norm = nn.LayerNorm(width)
        self.detect = nn.Linear(width, 2)
        """Whether a candidate is a mention in the main annotation, and in the auxiliary one."""
        self.forget_auxiliary()
        self.classify = nn.Linear(width, max(ENTITY_TYPES.values()) + 1)
        self.edges = nn.ModuleList(EdgeScorer(shape, is_end=side) for side in (False, True))
        self.rough = RoughScorer(shape)
        self.fine = FineScorer(shape)
        self.entities = EntityScorer(shape)

    def forget_auxiliary(self) -> None:
        """Without an auxiliary annotation, its detector is never trained and must say no."""
        nn.init.zeros_(self.detect.weight[1])
        nn.init.constant_(self.detect.bias[1], -1)

    def read(self, candidates: Candidates, encoding: Encoding) -> Reading:
        blocks = torch.from_numpy(encoding.vectors).split(_TOKEN_BLOCK)
        projected = [self.project(self.input_dropout(self._standardised(b))) for b in blocks]
        tokens = torch.cat(projected) + self.token_columns(_token_features(candidates))
        tokens = self.dropout(functional.gelu(tokens))
        mentions = candidates.mentions
        governor = candidates.tokens.governor[mentions.head]
        places = (mentions.head, mentions.key, mentions.first, mentions.after - 1, governor)
        words = take(tokens, self.tensor(np.column_stack(places))).flatten(1)
        composed = self.compose(words) + self.mention_columns(
            candidates.mention_features.all_columns
        )
        states = self.norm(functional.gelu(composed) + words[:, : self.shape.width])
        return Reading(candidates, encoding, tokens, self.dropout(states))

    def link(self, reading: Reading, kept: Ints) -> Iterator[Links]:
        """Score antecedents among the `kept` candidates, a block of anaphors at a time."""
        entity = np.arange(len(reading.candidates))
        is_kept = np.isin(entity, kept)
        suggested = reading.candidates.suggested_pairs
        suggested = suggested.take(is_kept[suggested.anaphor] & is_kept[suggested.antecedent])
        for block in blocks(len(kept)):
            bounds = np.searchsorted(suggested.anaphor, kept[block][[0, -1]] + (0, 1))
            band = kept[max(block.start - BAND, 0) : block.stop]
            yield self._link(reading, kept[block], band, suggested.take(slice(*bounds)), entity)

    def _link(
        self, reading: Reading, anaphors: Ints, band: Ints, suggested: Pairs, entity: Ints
    ) -> Links:
        """Also enters the anaphors' draft entities in `entity`, for this block and later ones."""
        considered = np.union1d(band, suggested.antecedent)
        similarity = self._similarity(reading, anaphors, considered)
        rough = self.rough(reading, anaphors, considered, suggested, similarity)
        best = rough.topk(min(_SHORTLIST, len(considered))).indices.sort(descending=True).values
        shortlist = considered[best.cpu().numpy()]
        similarity = similarity.gather(1, best[..., None].expand(-1, -1, KEPT_LAYERS))
        fine, states, describes = self.fine(reading, anaphors, considered, best, similarity)
        fine = fine + rough.gather(1, best)
        probabilities = link_probabilities(fine.detach())
        draft_entities(entity, anaphors, shortlist, probabilities.cpu().numpy())
        gain = self.entities(
            reading, entity, anaphors, considered, shortlist, probabilities, states
        )
        if not self.training:
            gain = gain + _DESCRIPTION_BONUS * describes
        return Links(anaphors, considered, rough, shortlist, fine, fine + gain)

    def _standardised(self, vectors: Tensor) -> Tensor:
        return vectors.to(self.mean).sub_(self.mean).div_(self.deviation)

    def _similarity(self, reading: Reading, anaphors: Ints, considered: Ints) -> Tensor:
        """The cosines of key words in each of the encoder's layers: [anaphors, considered, 3]."""
        keys = reading.encoding.vectors[reading.candidates.mentions.key[considered]]
        vectors = self._standardised(torch.from_numpy(keys)).unflatten(1, (KEPT_LAYERS, -1))
        vectors = functional.normalize(vectors, dim=2).transpose(0, 1)
        later = vectors[:, self.tensor(np.searchsorted(considered, anaphors))]
        return 3 * (later @ vectors.transpose(1, 2)).permute(1, 2, 0)


def link_probabilities(scores: Tensor) -> Tensor:
    """What is missing from a row's sum is the probability of having no antecedent."""
    return functional.pad(scores, (0, 1)).softmax(1)[:, :-1]


def _token_features(candidates: Candidates) -> Columns:
    tokens, parse = candidates.tokens, candidates.parse
    offset, opens = tokens.governor - np.arange(len(parse)), np.diff(parse.sentence, prepend=-1)
    columns = tokens.tag, tokens.relation, tokens.name_type, offset, tokens.is_quoted, opens
    return dict(zip(_TOKEN_FEATURES, columns, strict=True))
