"""The second pass: score each shortlisted pair by all that is known of it and its draft cluster."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.mentions.attributes import Gender, Kind, Number, Pronoun, Role
from corefinery.ml.boosting import Forest
from corefinery.ml.columns import (
    FAR,
    Columns,
    Timeline,
    agreement,
    as_matrix,
    pick,
    rank_in_group,
)
from corefinery.resolvers.common.pair_features import costly_features, dot, prior_scores
from corefinery.resolvers.ranker.drafting import Draft
from corefinery.resolvers.ranker.network import Network

# The detector has weighed a mention's surroundings; given them again, the trees overfit.
_BOTH_SIDES = (
    "form#", "role#", "length", "extent", "referring", "detected", "words say first",
    "words say anaphoric", "anaphoricity", "draft says unlinked", "expected anaphors",
    "back to same key", "on to same key", "back to same lemma", "depth", "place in sentence",
    "number", "animacy", "is quoted", "person", "organization",
)  # fmt: skip
_ANTECEDENT_ONLY = ("entity type#", "speaks", "place in document", "is nested", "core length")
_ANAPHOR_ONLY = ("entity type#", "same key before", "back to same string", "tokens after core")
_RECENT = 150
_CHAPTER = 1500
"""Salience is counted over these many tokens, and not from the start of a long document."""


@dataclass(frozen=True, eq=False)
class Reranker:
    forest: Forest
    network: Network

    def probabilities(self, draft: Draft) -> Floats:
        """Of each shortlisted pair."""
        blocks = map(as_matrix, reranker_features(draft))
        scores = [(self.forest.score(block) + self.network.score(block)) / 2 for block in blocks]
        total = np.concatenate(scores) + prior_scores(draft.pair_columns)
        return draft.shortlist.softmax(total, len(draft.mention_features))[0]

    def save(self, folder: Path) -> None:
        self.forest.save(folder / "reranker_forest.safetensors")
        self.network.save(folder / "reranker_network.safetensors")

    @classmethod
    def load(cls, folder: Path) -> "Reranker":
        return cls(
            Forest.load(folder / "reranker_forest.safetensors"),
            Network.load(folder / "reranker_network.safetensors"),
        )


def reranker_features(draft: Draft) -> Iterator[Columns]:
    """The features of the shortlist, a block of pairs at a time."""
    own = draft.mention_features.all_columns | draft.mention_columns | _later_references(draft)
    antecedent = {name: own[name] for name in (*_BOTH_SIDES, *_ANTECEDENT_ONLY)}
    anaphor = {name: own[name] for name in (*_BOTH_SIDES, *_ANAPHOR_ONLY)}
    whole = {**draft.pair_columns, **_competition(draft), **_entity_features(draft)}
    for block in draft.shortlist.blocks():
        pairs = draft.shortlist.take(block)
        yield {
            **{name: column[block] for name, column in whole.items()},
            **costly_features(draft.mention_features, pairs),
            "entity type overlap": dot(*(draft.entity_types[side] for side in pairs)),
            **pick(antecedent, pairs.antecedent, "antecedent "),
            **pick(anaphor, pairs.anaphor, "anaphor "),
        }


def _later_references(draft: Draft) -> Columns:
    """How many later mentions are expected to link to each mention."""
    pairs, count = draft.screened, len(draft.mention_features)
    return {"expected anaphors": np.bincount(pairs.antecedent, draft.screened_probabilities, count)}


def _competition(draft: Draft) -> Columns:
    everything, (i, j), count = draft.screened, draft.shortlist, len(draft.mention_features)
    probability = draft.pair_columns["draft probability"]
    keys, owners = np.unique(
        everything.anaphor * count + draft.entity[everything.antecedent], return_inverse=True
    )
    by_entity = np.bincount(owners, draft.screened_probabilities, len(keys))
    entity_probability = by_entity[np.searchsorted(keys, j * count + draft.entity[i])]
    linked = np.maximum(1 - draft.mention_columns["draft says unlinked"][j], 1e-6)
    return {
        "draft rank": rank_in_group(j, probability),
        "draft share": probability / linked,
        "draft entity probability": entity_probability,
        "draft entity share": entity_probability / linked,
    }


def _entity_features(draft: Draft) -> Columns:
    """Features of the antecedent's draft cluster, as far as it lies before the anaphor."""
    mentions, tokens, (i, j) = (
        draft.mention_features.mentions,
        draft.mention_features.tokens,
        draft.shortlist,
    )
    entity, row = draft.entity, np.arange(len(mentions))
    members = Timeline(entity, row)
    latest = members.order[members.bounds(entity[i], 0, j)[1] - 1]
    recent, chapter = (
        np.searchsorted(mentions.first, mentions.first[j] - reach) for reach in (_RECENT, _CHAPTER)
    )

    def having(values: Ints, wanted: Ints | int, since: Ints = chapter) -> Ints:
        """How many of the cluster's mentions have the wanted value."""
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
        "entity names described": named_alike * draft.mention_features.is_description[j],
        "entity pronouns": pronouns,
        "entity same pronoun": np.where(mentions.pronoun[j] > 0, same_pronoun, -1),
        "entity other pronouns": np.where(mentions.pronoun[j] > 0, pronouns - same_pronoun, -1),
        "entity same key": having(mentions.key_code, mentions.key_code[j]),
        "entity same string": having(
            draft.mention_features.bare_code, draft.mention_features.bare_code[j]
        ),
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
