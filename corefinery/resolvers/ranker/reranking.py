"""Reranking: score each shortlisted pair by all features, those of provisional entities too."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.mentions.attributes import Gender, Kind, Number, Pronoun, Role
from corefinery.ml.boosting import Forest
from corefinery.ml.columns import FAR, Columns, Timeline, agreement, pick, rank_in_group
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.common.pair_features import costly_features, dot
from corefinery.resolvers.ranker import format_1
from corefinery.resolvers.ranker.detection import Detection
from corefinery.resolvers.ranker.loss import prior_scores
from corefinery.resolvers.ranker.network import Network
from corefinery.resolvers.ranker.screening import Shortlist

# The features of a mention that the reranker sees. The detector has weighed its surroundings;
# given them again, the trees overfit.
_BOTH_SIDES = (
    "form#", "role#", "length", "extent", "referring", "detected", "words say first",
    "words say anaphoric", "anaphoricity", "draft says unlinked", "expected anaphors",
    "back to same key", "on to same key", "back to same lemma", "depth", "place in sentence",
    "number", "animacy", "is quoted", "person", "organization",
)  # fmt: skip
_ANTECEDENT_ONLY = ("entity type#", "speaks", "place in document", "is nested", "core length")
_ANAPHOR_ONLY = ("entity type#", "same key before", "back to same string", "tokens after core")
_RECENT = 150
"""A mention is recent within this many tokens of the anaphor."""
_CHAPTER = 1500
"""Salience is counted over these many tokens, and not from the start of a long document."""


@dataclass(frozen=True, eq=False)
class Reranker:
    forest: Forest
    network: Network

    def probabilities(self, detection: Detection, shortlist: Shortlist) -> Floats:
        """The probability of each shortlisted pair, against its anaphor's others and no link."""
        blocks = reranker_features(detection, shortlist)
        scores = [(self.forest.score(block) + self.network.score(block)) / 2 for block in blocks]
        total = np.concatenate(scores) + prior_scores(shortlist.pair_columns)
        return shortlist.pairs.softmax(total, len(detection.features))[0]

    def save(self, folder: Path) -> None:
        self.forest.save(folder / "reranker_forest.safetensors")
        self.network.save(folder / "reranker_network.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Reranker":
        return cls(
            Forest.load(folder / "reranker_forest.safetensors", format_1.RERANKER),
            Network.load(folder / "reranker_network.safetensors", format_1.RERANKER),
        )


def reranker_features(detection: Detection, shortlist: Shortlist) -> Iterator[Columns]:
    """The features of the shortlist, a block of pairs at a time."""
    features = detection.features
    of_mentions = features.all_columns | detection.columns | shortlist.mention_columns
    antecedent = {name: of_mentions[name] for name in (*_BOTH_SIDES, *_ANTECEDENT_ONLY)}
    anaphor = {name: of_mentions[name] for name in (*_BOTH_SIDES, *_ANAPHOR_ONLY)}
    of_pairs = shortlist.pair_columns | _competition(shortlist) | _entities(features, shortlist)
    for block in shortlist.pairs.blocks():
        pairs = shortlist.pairs.take(block)
        yield {
            **{name: column[block] for name, column in of_pairs.items()},
            **costly_features(features, pairs),
            "entity type overlap": dot(*(detection.entity_types[side] for side in pairs)),
            **pick(antecedent, pairs.antecedent, "antecedent "),
            **pick(anaphor, pairs.anaphor, "anaphor "),
        }


def _competition(shortlist: Shortlist) -> Columns:
    """How a pair, and its antecedent's entity, fared in screening against the anaphor's others."""
    plausible, entity, (i, j) = shortlist.plausible, shortlist.entity, shortlist.pairs
    probability = shortlist.pair_columns["draft probability"]
    keys, owners = np.unique(
        plausible.anaphor * len(entity) + entity[plausible.antecedent], return_inverse=True
    )
    by_entity = np.bincount(owners, shortlist.plausible_probabilities, len(keys))
    entity_probability = by_entity[np.searchsorted(keys, j * len(entity) + entity[i])]
    linked = np.maximum(1 - shortlist.mention_columns["draft says unlinked"][j], 1e-6)
    return {
        "draft rank": rank_in_group(j, probability),
        "draft share": probability / linked,
        "draft entity probability": entity_probability,
        "draft entity share": entity_probability / linked,
    }


def _entities(features: MentionFeatures, shortlist: Shortlist) -> Columns:
    """Features of the antecedent's provisional entity, as far as it lies before the anaphor."""
    mentions, tokens, (i, j) = features.mentions, features.tokens, shortlist.pairs
    entity, row = shortlist.entity, np.arange(len(mentions))
    members = Timeline(entity, row)
    latest = members.order[members.bounds(entity[i], 0, j)[1] - 1]
    recent, chapter = (
        np.searchsorted(mentions.first, mentions.first[j] - reach) for reach in (_RECENT, _CHAPTER)
    )

    def having(values: Ints, wanted: Ints | int, since: Ints = chapter) -> Ints:
        """How many of the entity's mentions have the wanted value."""
        width = int(max(values.max(initial=0), np.max(wanted, initial=0))) + 1
        return Timeline(entity * width + values, row).count(entity[i] * width + wanted, since, j)

    def majority(values: Ints, *options: int) -> Ints:
        counts = np.array([np.zeros(len(i)), *(having(values, option) for option in options)])
        return np.asarray(np.array([0, *options])[counts.argmax(axis=0)])

    gender = majority(mentions.gender, Gender.MALE, Gender.FEMALE, Gender.NEUTER)
    number = majority(mentions.number, Number.SINGULAR, Number.PLURAL)
    speaker = tokens.speaker[mentions.head]
    is_first_person = mentions.pronoun == Pronoun.FIRST_SINGULAR
    same_pronoun = having(mentions.pronoun, mentions.pronoun[j])
    name_class = np.where(mentions.kind == Kind.NAME, mentions.semantic_class + 1, 0)
    named_alike = having(name_class, mentions.semantic_class[j] + 1)
    pronouns = having(mentions.kind, Kind.PRONOUN)
    return {
        "entity size": members.count(entity[i], chapter, j),
        "entity recent size": members.count(entity[i], recent, j),
        "entity recent subjects": having(mentions.role, Role.SUBJECT, recent),
        "entity names": having(mentions.kind, Kind.NAME),
        "entity names described": named_alike * features.is_description[j],
        "entity pronouns": pronouns,
        "entity same pronoun": np.where(mentions.pronoun[j] > 0, same_pronoun, -1),
        "entity other pronouns": np.where(mentions.pronoun[j] > 0, pronouns - same_pronoun, -1),
        "entity same key": having(mentions.key_code, mentions.key_code[j]),
        "entity same string": having(features.wording.bare_code, features.wording.bare_code[j]),
        "entity is the speaker": having((speaker + 1) * is_first_person, speaker[j] + 1),
        "entity gender": agreement(gender, mentions.gender[j]),
        "entity number": agreement(number, mentions.number[j]),
        "entity first kind": mentions.kind[entity[i]],
        "entity first place": np.minimum(entity[i], 50),
        "entity latest is subject": mentions.role[latest] == Role.SUBJECT,
        "entity token distance": np.minimum(mentions.first[j] - mentions.first[latest], FAR),
        "entity sentence distance": mentions.sentence[j] - mentions.sentence[latest],
        "entity shares a governor": having(
            tokens.governor[mentions.head], tokens.governor[mentions.head[j]]
        ),
        "entity contains anaphor": (mentions.after[latest] >= mentions.after[j]),
        "is entity's latest": latest == i,
    }
