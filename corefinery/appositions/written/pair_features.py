"""Pairs of phrases across a junction, and the features that score the two together."""

from typing import NamedTuple

import numpy as np

from corefinery.appositions.written.candidates import Phrases
from corefinery.appositions.written.tokens import ENTITY, KIND, RELATION, Tokens
from corefinery.core.arrays import (
    Floats,
    Ints,
    count_between,
    encode,
    expand_ranges,
    is_among,
    place_in_run,
)
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import CLASS_CODES, NAME_TYPES, name_class
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.columns import Columns

_PHRASES_A_SIDE = 3
_MIN_PHRASE_PROBABILITY = 0.02
_PARTIES = [ENTITY[name] for name in ("PERSON", "ORG", "GPE")]
_AMOUNTS = [ENTITY[name] for name in ("MONEY", "PERCENT", "QUANTITY")]
_SHARED_CATEGORIES = ("last#", "first#", "head#", "head_relation#", "head_entity#")
_SHARED_AMOUNTS = (
    "length", "before_head", "after_head", "pieces", "capitalised", "digits", "commas", "quotes",
    "conjunctions", "finite_verbs", "own_appos", "own_conj",
)  # fmt: skip


class Pairs(NamedTuple):
    """Rows of `Phrases`, ordered by junction."""

    left: Ints
    right: Ints


class ScoredPhrases(NamedTuple):
    """Proposed phrases, as the phrase forest rates them."""

    phrases: Phrases
    head: Ints
    """Each phrase's syntactic head."""
    features: Columns
    probability: Floats
    """That the phrase is a whole mention."""


def pair_phrases(scored: ScoredPhrases) -> Pairs:
    """Pair the likeliest few phrases on the left of each junction with those on its right."""
    phrases = scored.phrases
    side = 2 * phrases.junction + phrases.is_right
    order = np.lexsort((-scored.probability, side))
    rank = place_in_run(side[order])
    kept = order[(rank < _PHRASES_A_SIDE) & (scored.probability[order] > _MIN_PHRASE_PROBABILITY)]
    left, right = kept[~phrases.is_right[kept]], kept[phrases.is_right[kept]]
    junction = phrases.junction[left]
    low, high = np.searchsorted(phrases.junction[right], [junction, junction + 1])
    of_left, of_right = expand_ranges(low, high)
    left, right = left[of_left], right[of_right]
    # "Acme, 300 tonnes" is an entry in a list, of a kind that the training text hardly has.
    entity, opening = (scored.features[name] for name in ("head_entity#", "first#"))
    is_amount = is_among(entity, _AMOUNTS) & is_among(opening, (KIND["CD"], KIND["$"]))
    is_entry = is_among(entity[left], _PARTIES) & is_amount[right]
    return Pairs(left[~is_entry], right[~is_entry])


def describe_pairs(
    tokens: Tokens, scored: ScoredPhrases, pairs: Pairs, lexicon: Lexicon
) -> Columns:
    left, right = pairs
    own = scored.features
    gap_first, junction = scored.phrases.after[left], scored.phrases.junction[left]
    categories = {
        "gap_first#": np.where(gap_first < junction, tokens.kind[gap_first], 0),
        "gap_last#": tokens.kind[junction - 1],
        "previous#": own["previous#"][left],
        "next#": own["next#"][right],
        "after_next#": own["after_next#"][right],
        "left_piece#": own["left_piece#"][left],
        "right_piece#": own["right_piece#"][right],
    }
    amounts = {
        "gap_length": junction - gap_first,
        "both_whole": scored.probability[left] * scored.probability[right],
        **_syntax(tokens, scored, pairs),
        **_surroundings(tokens, scored.phrases, pairs),
        **_wording(tokens, scored, pairs),
    }
    nouns = _Nouns(tokens, scored.head, lexicon)
    amounts |= nouns.compare(pairs)
    for side, rows in zip(pairs._fields, pairs, strict=True):
        categories |= {f"{side}_{name}": own[name][rows] for name in _SHARED_CATEGORIES}
        amounts |= {f"{side}_{name}": own[name][rows] for name in _SHARED_AMOUNTS}
        categories[f"{side}_category#"] = nouns.category[rows]
        amounts[f"{side}_whole"] = scored.probability[rows]
        amounts[f"{side}_whole_margin"] = _margin(scored.probability[rows], junction)
        amounts[f"{side}_sightings"] = nouns.sightings[rows]
    return categories | amounts


def _margin(probability: Floats, junction: Ints) -> Floats:
    """How far each phrase falls short of the likeliest on its side of the junction."""
    best = np.zeros(junction.max() + 1, dtype=np.float32)
    np.maximum.at(best, junction, probability)
    return best[junction] - probability


def _syntax(tokens: Tokens, scored: ScoredPhrases, pairs: Pairs) -> Columns:
    governor = tokens.parse.head
    left, right = scored.head[pairs.left], scored.head[pairs.right]
    first, after = scored.phrases.first[pairs.left], scored.phrases.after[pairs.right]
    hangs_on_left = (governor[right] >= first) & (
        governor[right] < scored.phrases.after[pairs.left]
    )
    is_appos = tokens.relation[right] == RELATION["appos"]
    is_plural = tokens.among("NNS NNPS")
    is_coordinated = scored.features["own_conj"] > 0
    left_plural = is_plural[left] | is_coordinated[pairs.left]
    return {
        "right_on_left": hangs_on_left * 1 + (governor[right] == left),
        "appos_arc": is_appos * (1 + hangs_on_left * 1 + (governor[right] == left)),
        "left_on_right": (governor[left] > left) * (governor[left] < after) * 1
        + (governor[left] == right),
        "siblings": governor[left] == governor[right],
        "numbers_agree": left_plural == (is_plural[right] | is_coordinated[pairs.right]),
        "inside_name": tokens.continues_entity[scored.phrases.junction[pairs.left]],
    }


def _surroundings(tokens: Tokens, phrases: Phrases, pairs: Pairs) -> Columns:
    """Signs of a list, a table or a reference around the pair."""
    first, after = phrases.first[pairs.left], phrases.after[pairs.right]
    gap_first, junction = phrases.after[pairs.left], phrases.first[pairs.right]
    begin, end = tokens.sentence_first[first], tokens.sentence_after[first]
    near_begin, near_end = np.maximum(begin, first - 6), np.minimum(end, after + 8)
    commas, verbs = tokens.among("COMMA SEMICOLON"), tokens.among("VBD VBP VBZ MD VB")
    return {
        "tokens_before": first - begin,
        "tokens_after": end - after,
        "commas_before": count_between(commas, near_begin, first),
        "commas_after": count_between(commas, after, near_end),
        "conjunctions_after": count_between(tokens.among("AND OR"), after, near_end),
        "closed_alike": tokens.beside(tokens.kind, after - 1, 1) == tokens.kind[gap_first],
        "next_starts_alike": tokens.beside(tokens.kind, after - 1, 2) == tokens.kind[junction],
        "starts_alike": tokens.kind[first] == tokens.kind[junction],
        "years": count_between(tokens.among("YEAR"), junction, near_end),
        "verbs_before": count_between(verbs, begin, first),
        "verbs_after": count_between(verbs, after, end),
        "sentence_digits": count_between(tokens.has_digit, begin, end) / (end - begin),
        "sentence_capitals": count_between(tokens.is_capitalised, begin, end) / (end - begin),
    }


def _wording(tokens: Tokens, scored: ScoredPhrases, pairs: Pairs) -> Columns:
    words, lemma = tokens.parse.words, encode(tokens.parse.lemma)
    first, after = scored.phrases.first, scored.phrases.after
    abbreviates = np.zeros(len(pairs.left), dtype=np.float32)
    is_acronym = tokens.among("ACRONYM")[scored.head] & (after - first <= 2)
    for short, long in (pairs, pairs[::-1]):
        for row in np.flatnonzero(is_acronym[short]).tolist():
            spelled_out = words[first[long[row]] : after[long[row]]]
            abbreviates[row] += _initials_match(words[scored.head[short[row]]], spelled_out)
    return {
        "abbreviates": abbreviates,
        "same_head": lemma[scored.head[pairs.left]] == lemma[scored.head[pairs.right]],
        "same_start": lemma[first[pairs.left]] == lemma[first[pairs.right]],
        "length_ratio": (after - first)[pairs.left] / (after - first)[pairs.right],
    }


def _initials_match(acronym: str, words: list[str]) -> float:
    """The overlap of an acronym's letters with a phrase's initials, from 0 to 1."""
    letters = {letter for letter in acronym if letter.isupper()}
    initials = {word[0].upper() for word in words if len(word) > 3 or word.isupper()}
    return len(letters & initials) / max(len(letters | initials), 1)


class _Nouns:
    """World knowledge about each phrase's head."""

    def __init__(self, tokens: Tokens, head: Ints, lexicon: Lexicon) -> None:
        parse = tokens.parse
        heads, row = np.unique(head, return_inverse=True)
        lemmas = [parse.lemma[token].lower() for token in heads.tolist()]
        entries = [wordnet.look_up(lemma) for lemma in lemmas]
        types = parse.entity_type[heads].tolist()
        self.is_name = parse.entity_type[head] != ""
        self.name_type = np.array([NAME_TYPES.index(name_class(label)) for label in types])[row]
        self.category = np.array([entry.lexicographer_file for entry in entries])[row]
        self.sightings = lexicon.counts(lemmas).sum(axis=1)[row]
        self.shares = lexicon.distributions(lemmas)[row]
        classes = [CLASS_CODES[lexicon.semantic_class(lemma)] for lemma in lemmas]
        self.noun_class = np.array(classes)[row]

    def compare(self, pairs: Pairs) -> Columns:
        left, right = pairs
        own_class = np.where(self.is_name, self.name_type, self.noun_class)
        describes = [
            np.where(self.is_name[name] & ~self.is_name[noun], self._fit(noun, name), -1)
            for noun, name in (pairs, pairs[::-1])
        ]
        return {
            "left_describes_right": describes[0],
            "right_describes_left": describes[1],
            "classes_agree": own_class[left] == own_class[right],
            "categories_agree": self.category[left] == self.category[right],
            "names": self.is_name[left] * 1 + self.is_name[right],
            "names_agree": self.is_name[left]
            * self.is_name[right]
            * (own_class[left] == own_class[right]),
        }

    def _fit(self, noun: Ints, name: Ints) -> Floats:
        """How usual it is for the noun to be said of that type of name."""
        agrees = self.noun_class[noun] == self.name_type[name]
        seen = self.shares[noun, self.name_type[name]] * self.sightings[noun]
        fit: Floats = (seen + agrees) / (self.sightings[noun] + 2)
        return fit
