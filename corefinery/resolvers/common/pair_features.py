"""Features of an antecedent `i` and an anaphor `j` together that need no labels.

Models select features by name, so a column may be added to any group.
"""

import numpy as np

from corefinery.core.arrays import Bools, Floats, Ints, count_earlier, is_among
from corefinery.knowledge.classes import NAME_TYPES
from corefinery.mentions.attributes import Kind, Pronoun, Role
from corefinery.ml.columns import FAR, Columns, agreement
from corefinery.resolvers.common.mention_features import MentionFeatures
from corefinery.resolvers.common.pairs import Pairs

_ANCESTORS = 4
_NAMED_CLASSES = 3
"""Person, organization and location come first among the classes."""


def cheap_features(features: MentionFeatures, pairs: Pairs) -> Columns:
    """Those cheap enough for every candidate pair. The `nearer` ones count within `pairs`."""
    columns = {
        **_distances(features, pairs),
        **_strings(features, pairs),
        **_agreements(features, pairs),
        **_voices(features, pairs),
        **_syntax(features, pairs),
    }
    agrees = (columns["gender"] >= 0) & (columns["number"] >= 0) & (columns["animacy"] >= 0)
    is_subject = features.mentions.role[pairs.antecedent] == Role.SUBJECT
    mentions, (i, j) = features.mentions, pairs
    describes = features.is_description[j] & (mentions.kind[i] == Kind.NAME)
    describes &= (columns["number"] >= 0) & (mentions.semantic_class[i] < _NAMED_CLASSES)
    describes &= ~is_among(mentions.role[i], (Role.APPOSITIVE, Role.COMPOUND))
    share = features.meaning.name_type_shares[
        j, np.minimum(mentions.semantic_class[i], _NAMED_CLASSES)
    ]
    describes_by_class = describes & columns["same class"]
    return {
        **columns,
        "describes the name": describes * np.maximum(2 * share - 1, 0),
        "nearer names described": np.where(
            describes_by_class, count_earlier(j, describes_by_class), FAR
        ),
        "nearer that agree": count_earlier(pairs.anaphor, agrees),
        "nearer subjects that agree": count_earlier(pairs.anaphor, agrees & is_subject),
        "nearer with same key": count_earlier(pairs.anaphor, columns["same key"]),
        "nearer with same string": count_earlier(pairs.anaphor, columns["same bare string"]),
    }


def costly_features(features: MentionFeatures, pairs: Pairs) -> Columns:
    """Those that gather vectors or lists for each pair, and so are for a shortlist."""
    return {
        **_word_sets(features, pairs),
        **_meanings(features, pairs),
        **_induced(features, pairs),
        **_contexts(features, pairs),
    }


def _distances(features: MentionFeatures, pairs: Pairs) -> Columns:
    mentions, (i, j) = features.mentions, pairs
    paragraph = features.tokens.paragraph[mentions.head]
    return {
        "mention distance": j - i,
        "token distance": np.minimum(mentions.first[j] - mentions.after[i], FAR),
        "sentence distance": mentions.sentence[j] - mentions.sentence[i],
        "paragraph distance": paragraph[j] - paragraph[i],
    }


def _strings(features: MentionFeatures, pairs: Pairs) -> Columns:
    mentions, wording, (i, j) = features.mentions, features.wording, pairs
    key = np.where(mentions.kind == Kind.PRONOUN, -mentions.pronoun, mentions.key_code)
    words_i, words_j = wording.core_words[i].T, wording.core_words[j].T  # [words, pairs]
    shared = sum((words_i == word).any(axis=0) & (word >= 0) for word in words_j)
    word_count = (wording.core_words >= 0).sum(axis=1)
    initials, letters = wording.aliases
    lemma, apposed = features.tokens.lemma[mentions.key], wording.apposed_lemma
    return {
        "same string": mentions.string_code[i] == mentions.string_code[j],
        "same bare string": wording.bare_code[i] == wording.bare_code[j],
        "same opening": wording.opening_code[i] == wording.opening_code[j],
        "same key": key[i] == key[j],
        "apposed key": (apposed[i] == lemma[j]).astype(np.int64) + 2 * (apposed[j] == lemma[i]),
        "shared core words": np.asarray(shared),
        "core words added": word_count[j] - shared,
        "core words dropped": word_count[i] - shared,
        "acronym": (initials[i] == letters[j]) & (letters[j] >= 0)
        | (initials[j] == letters[i]) & (letters[i] >= 0),
    }


def _agreements(features: MentionFeatures, pairs: Pairs) -> Columns:
    mentions, (i, j) = features.mentions, pairs
    return {
        "gender": agreement(mentions.gender[i], mentions.gender[j]),
        "number": agreement(mentions.number[i], mentions.number[j]),
        "animacy": agreement(mentions.animacy[i], mentions.animacy[j]),
        "same class": mentions.semantic_class[i] == mentions.semantic_class[j],
        "same role": mentions.role[i] == mentions.role[j],
    }


def _voices(features: MentionFeatures, pairs: Pairs) -> Columns:
    tokens, named = features.tokens, features.named_speaker
    head_i, head_j = (features.mentions.head[side] for side in pairs)
    speaker_i, speaker_j = tokens.speaker[head_i], tokens.speaker[head_j]
    return {
        "same speaker": agreement(speaker_i, speaker_j),
        "turn distance": tokens.turn[head_j] - tokens.turn[head_i],
        "quotation distance": tokens.quotation[head_j] - tokens.quotation[head_i],
        "names the speaker": (named[pairs.antecedent] == speaker_j)
        | (named[pairs.anaphor] == speaker_i),
    }


def _syntax(features: MentionFeatures, pairs: Pairs) -> Columns:
    mentions, tokens, (i, j) = features.mentions, features.tokens, pairs
    head_i, head_j = mentions.head[i], mentions.head[j]
    governor_i = tokens.governor[head_i]
    # How many arcs above the anaphor the antecedent's governor stands: binding and control.
    height = np.zeros(len(i), dtype=np.int64)
    ancestor = head_j
    for step in range(1, _ANCESTORS + 1):
        ancestor = tokens.governor[ancestor]
        height[(height == 0) & (ancestor == governor_i)] = step
    return {
        "contains": mentions.after[i] >= mentions.after[j],
        "governs": (tokens.governor[head_j] == head_i).astype(np.int64) - (governor_i == head_j),
        "command height": height,
        "is reflexive": features.is_reflexive[j],
    }


def _word_sets(features: MentionFeatures, pairs: Pairs) -> Columns:
    columns: Columns = {}
    for name, sets in features.wording.word_sets.items():
        earlier, later = sets[pairs.antecedent], sets[pairs.anaphor]
        columns[f"{name} shared"] = np.bitwise_count(earlier & later)
        columns[f"{name} added"] = np.bitwise_count(~earlier & later)
        columns[f"{name} dropped"] = np.bitwise_count(earlier & ~later)
    return columns


def _meanings(features: MentionFeatures, pairs: Pairs) -> Columns:
    tokens, mentions, (i, j) = features.tokens, features.mentions, pairs
    meaning, apposed = features.meaning, features.wording.apposed[i]
    key_i, key_j = tokens.vector(mentions.key[i]), tokens.vector(mentions.key[j])
    senses, ancestors = meaning.synsets
    sign = (mentions.pronoun == Pronoun.SHE).astype(np.int64) - (mentions.pronoun == Pronoun.HE)
    category = meaning.category
    return {
        "key similarity": dot(key_i, key_j),
        "phrase similarity": dot(meaning.phrase_vectors[i], meaning.phrase_vectors[j]),
        "apposed similarity": dot(tokens.vector(apposed), key_j) * (apposed >= 0),
        "gender by vectors": meaning.femininity[i] * sign[j] + meaning.femininity[j] * sign[i],
        "same category": agreement(category[i], category[j]),
        "synonyms": _intersect(senses[i], senses[j]),
        "anaphor is a hypernym": _intersect(ancestors[i], senses[j]),
        "antecedent is a hypernym": _intersect(ancestors[j], senses[i]),
    }


def _induced(features: MentionFeatures, pairs: Pairs) -> Columns:
    """What the corpus taught: the kinds of name that a noun describes, and its neighbours."""
    mentions, (i, j) = features.mentions, pairs
    is_name_of_type = mentions.semantic_class[:, None] == np.arange(len(NAME_TYPES))
    shares = (
        features.meaning.name_type_shares + is_name_of_type * (mentions.kind == Kind.NAME)[:, None]
    )
    neighbours, key = features.meaning.neighbours, mentions.key_code[:, None]
    ace_classes = features.meaning.ace_classes
    return {
        "name type overlap": dot(shares[i], shares[j]),
        "shared ACE class": ace_classes[i] & ace_classes[j] != 0,
        "thesaurus neighbours": _intersect(neighbours[i], key[j])
        | _intersect(neighbours[j], key[i]),
    }


def _contexts(features: MentionFeatures, pairs: Pairs) -> Columns:
    tokens, mentions, (i, j) = features.tokens, features.mentions, pairs
    governor = tokens.governor[mentions.head]
    possessor = tokens.dependent("nmod:poss")[mentions.head]
    owner = np.where(possessor >= 0, tokens.lemma[possessor] + 1, 0)
    return {
        "same governor word": tokens.lemma[governor[i]] == tokens.lemma[governor[j]],
        "governor similarity": dot(tokens.vector(governor[i]), tokens.vector(governor[j])),
        "fit to anaphor's governor": dot(
            tokens.vector(mentions.key[i]), tokens.vector(governor[j])
        ),
        "same possessor": agreement(owner[i], owner[j]),
        "same key form": tokens.word[mentions.key[i]] == tokens.word[mentions.key[j]],
        "same name type": agreement(*(tokens.name_type[mentions.key[side]] for side in pairs)),
    }


def dot(left: Floats, right: Floats) -> Floats:
    return np.asarray(np.einsum("ij,ij->i", left, right), dtype=np.float32)


def _intersect(left: Ints, right: Ints) -> Bools:
    """Whether each row of `left` shares an id with that of `right`; -1 is padding."""
    matches = (left[:, :, None] == right[:, None, :]) & (left[:, :, None] >= 0)
    return np.asarray(matches.any(axis=(1, 2)))
