"""Candidate appositions in an utterance, and the features that score the two phrases together."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from corefinery.core.arrays import Floats, Ints
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import NAME_TYPES, SEMANTIC_CLASSES, name_class
from corefinery.knowledge.first_names import is_first_name
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import shipped_vectors
from corefinery.ml.boosting import sigmoid
from corefinery.parsing.transcripts import network
from corefinery.parsing.transcripts.prediction import Prediction, softmax
from corefinery.parsing.transcripts.trees import Range, Tree, is_noun_phrase, parents

_MIN_APPOSED = 0.002
_MIN_MARKED = 0.12
_MIN_EDGES = 0.025
_TAG_GROUPS = ("NNP", "NN", "PRP$", "PRP", "DT", "JJ", "CD", "IN", "CC", "VB", "W", "POS")

Columns = dict[str, float]


class Pair(NamedTuple):
    """An apposition within an utterance: its HEAD and its ATTR."""

    head: Range
    attribute: Range


class Candidates(NamedTuple):
    """Pairs of touching phrases. Those with the same junction compete."""

    edges: Ints  # [pairs, (first, junction, after)]
    features: Floats  # [pairs, features]


class _Phrase(NamedTuple):
    head: int
    columns: Columns


class GoldParse(NamedTuple):
    tree: Tree
    tags: list[tuple[str, str]]


def find_candidates(
    prediction: Prediction, lexicon: Lexicon, gold: GoldParse | None = None
) -> Candidates:
    """A treebank's parse adds candidates and features, so it needs a detector of its own."""
    describer = _Describer(prediction, lexicon, gold)
    edges = sorted({*describer.propose(), *_sibling_phrases(gold.tree if gold else {})})
    rows = [list(describer.pair(*own).values()) for own in edges]
    return Candidates(np.array(edges, dtype=np.int64).reshape(-1, 3), np.array(rows, np.float32))


def _sibling_phrases(tree: Tree) -> Iterator[tuple[int, int, int]]:
    parent = parents(tree)
    starts = {(parent[span], span[0]): span[1] for span in tree if is_noun_phrase(tree[span])}
    for (above, first), junction in starts.items():
        if after := starts.get((above, junction)):
            yield first, junction, after


class _Describer:
    def __init__(self, prediction: Prediction, lexicon: Lexicon, gold: GoldParse | None) -> None:
        self._prediction, self._lexicon = prediction, lexicon
        self._tree = gold[0] if gold else None
        self._tags = gold[1] if gold else prediction.tags
        self._parent = parents(self._tree or {})
        self._junctions = softmax(prediction.scorer.column("junction"))
        self._marks = softmax(prediction.scorer.column("mark"))
        self._phrases: dict[Range, _Phrase] = {}

    def propose(self) -> Iterator[tuple[int, int, int]]:
        """Where an apposition is not out of the question, or a mark may stand between mentions."""
        apposed, marked = 1 - self._junctions[1:, 0], 1 - self._marks[1:, 0]
        for gap in np.flatnonzero((apposed > _MIN_APPOSED) | (marked > _MIN_MARKED)).tolist():
            junction = gap + 1
            edges = np.outer(*self._far_edges(junction))
            mentions = self._prediction.chart[..., network.MENTION]
            left, right = mentions[:junction, junction], mentions[junction, junction + 1 :]
            both = np.outer(sigmoid(left), sigmoid(right))
            is_likely = (apposed[gap] > _MIN_APPOSED) | (marked[gap] * both > _MIN_MARKED)
            for first, extra in np.argwhere(is_likely & (edges > _MIN_EDGES)).tolist():
                yield first, junction, junction + 1 + extra

    def pair(self, first: int, junction: int, after: int) -> Columns:
        left, right = self._phrase((first, junction)), self._phrase((junction, after))
        return {
            **self._network_scores(first, junction, after),
            **self._attachment(left.head, right.head, first, junction),
            **self._wording(first, junction, after, left.head, right.head),
            **self._constituency(first, junction, after),
            **{f"left_{name}": value for name, value in left.columns.items()},
            **{f"right_{name}": value for name, value in right.columns.items()},
            "left_describes_right": self._describes(left.head, right.head),
            "right_describes_left": self._describes(right.head, left.head),
            "same_number": left.columns["plural"] == right.columns["plural"],
            "specificity": right.columns["specificity"] - left.columns["specificity"],
        }

    def _far_edges(self, junction: int) -> tuple[Floats, Floats]:
        """Given an apposition here, where its left phrase starts and where its right one ends."""
        chart = self._prediction.chart
        sides = {
            network.LEFT: chart[:junction, junction],
            network.RIGHT: chart[junction, junction + 1 :],
        }
        # The scores of sides are learned from few examples, and those of mentions from many.
        left, right = (
            softmax((scores[:, side] - np.logaddexp(0, -scores[:, network.MENTION])) / 2)
            for side, scores in sides.items()
        )
        return left, right

    def _network_scores(self, first: int, junction: int, after: int) -> Columns:
        prediction = self._prediction
        starts, ends = self._far_edges(junction)
        start, end = starts[first], ends[after - junction - 1]
        none, head_last, head_first = self._junctions[junction]
        left, right = (
            self._phrase(span).columns for span in ((first, junction), (junction, after))
        )
        marks = {
            mark: prediction.probability("mark", self._marks[junction], mark) for mark in ",(:"
        }
        return {
            "joint": (1 - none) * start * end,
            "junction": 1 - none,
            "marked_mentions": (1 - self._marks[junction, 0]) * left["mention"] * right["mention"],
            "edges": start * end,
            "start_margin": start / starts.max(),
            "end_margin": end / ends.max(),
            "head_last": head_last / (head_last + head_first + 1e-9),
            "both_mentions": left["mention"] * right["mention"],
            "both_noun_phrases": left["noun_phrase"] * right["noun_phrase"],
            "all_phrases": left["mention"] * right["mention"] * self._noun_phrase((first, after)),
            "union_noun_phrase": self._noun_phrase((first, after)),
            "union_mention": prediction.chart[first, after, network.MENTION],
            "no_mark": self._marks[junction, 0],
            "no_mark_after": self._marks[after, 0] if after < len(prediction.words) else -1,
            **{mark: float(chance) for mark, chance in marks.items()},
        }

    def _attachment(self, left: int, right: int, first: int, junction: int) -> Columns:
        prediction = self._prediction
        governors = prediction.scorer.states[[left + 1]]
        relations = softmax(prediction.scorer.relations(governors)[right])
        arc = prediction.arcs[right, left + 1]
        appos, conj = (
            float(prediction.probability("relation", relations, r)) for r in ("appos", "conj")
        )
        return {
            "arc": arc,
            "arc_into_left": prediction.arcs[right, first + 1 : junction + 1].sum(),
            "arc_backwards": prediction.arcs[left, right + 1],
            "appos": appos,
            "appos_arc": appos * arc,
            "conj": conj,
        }

    def _wording(self, first: int, junction: int, after: int, left: int, right: int) -> Columns:
        words, entities = self._prediction.words, self._prediction.entities
        one, other = words[first:junction], words[junction:after]
        nouns = [wordnet.look_up(self._prediction.lemmas[head]) for head in (left, right)]
        vectors = shipped_vectors().of([words[left], words[right]])
        return {
            "abbreviates": max(_abbreviates(one, other), _abbreviates(other, one)),
            "same_head": words[left] == words[right],
            "same_start": one[0] == other[0],
            "similarity": vectors[0] @ vectors[1],
            "same_category": 0 < nouns[0].lexicographer_file == nouns[1].lexicographer_file,
            "same_name_type": "" != entities[left][2:] == entities[right][2:],
            "inside_name": entities[junction].startswith("I-"),
            "previous_tag": self._tag_group(first - 1),
            "next_tag": self._tag_group(after),
            "words_before": first,
            "words_after": len(words) - after,
            "conjunction_follows": bool({"and", "or"} & set(words[after : after + 5])),
        }

    def _constituency(self, first: int, junction: int, after: int) -> Columns:
        if self._tree is None:
            return {}
        tree, parent = self._tree, self._parent
        left, right = (first, junction), (junction, after)
        above = parent.get(right) or right
        daughters = [span for span in tree if parent[span] == above]
        loose = set(range(*above)).difference(*(range(*span) for span in daughters))
        return {
            "left_node": (left in tree) + is_noun_phrase(tree.get(left, "")),
            "right_node": (right in tree) + is_noun_phrase(tree.get(right, "")),
            "union_node": ((first, after) in tree) + is_noun_phrase(tree.get((first, after), "")),
            "siblings": parent.get(left) == above,
            "under_noun_phrase": is_noun_phrase(tree.get(above, "").rpartition("+")[2]),
            "daughters": len(daughters),
            "loose_words": len(loose),
            "coordinated": any(self._prediction.words[word] in ("and", "or") for word in loose),
            "parent_before": first - above[0],
            "parent_after": above[1] - after,
        }

    def _phrase(self, span: Range) -> _Phrase:
        if span not in self._phrases:
            self._phrases[span] = self._describe_phrase(*span)
        return self._phrases[span]

    def _describe_phrase(self, first: int, after: int) -> _Phrase:
        prediction = self._prediction
        outside = 1 - prediction.arcs[first:after, first + 1 : after + 1].sum(axis=1)
        head = first + int(outside.argmax())
        upos, xpos = self._tags[head]
        name_type = prediction.entities[head][2:]
        is_definite = prediction.words[first] in ("the", "this", "that", "these", "those") or any(
            tag in ("PRP$", "POS") for _, tag in self._tags[first:head]
        )
        columns = {
            "mention": float(sigmoid(prediction.chart[first, after, network.MENTION])),
            "noun_phrase": self._noun_phrase((first, after)),
            "role": sum(prediction.role_probabilities((first, after))),
            "pieces": outside.sum(),
            "length": after - first,
            "after_head": after - 1 - head,
            "first_tag": self._tag_group(first),
            "last_tag": self._tag_group(after - 1),
            "head_tag": self._tag_group(head),
            "plural": xpos.endswith("S"),
            "name_type": NAME_TYPES.index(name_class(name_type)) if name_type else -1,
            "first_name": is_first_name(prediction.words[first]),
            "indefinite": prediction.words[first] in ("a", "an"),
            "specificity": 2 if upos == "PROPN" else is_definite or upos == "PRON",
            "noun_class": SEMANTIC_CLASSES.index(
                self._lexicon.semantic_class(prediction.lemmas[head])
            ),
            "sightings": self._lexicon.counts([prediction.lemmas[head]]).sum(),
        }
        return _Phrase(head, columns)

    def _noun_phrase(self, span: Range) -> float:
        shares = softmax(self._prediction.chart[span][network.CATEGORY])
        return float(self._prediction.probability("category", shares, "NP"))

    def _tag_group(self, word: int) -> int:
        if not 0 <= word < len(self._prediction.words):
            return -1
        tag = self._tags[word][1]
        return next((n for n, g in enumerate(_TAG_GROUPS) if tag.startswith(g)), len(_TAG_GROUPS))

    def _describes(self, noun: int, name: int) -> float:
        """World knowledge: how usual it is for the noun to be said of that type of name."""
        lemma, entity = self._prediction.lemmas[noun], self._prediction.entities[name][2:]
        if not entity or self._prediction.entities[noun] != "O":
            return -1
        name_type, counts = name_class(entity), self._lexicon.counts([lemma])[0]
        agrees = self._lexicon.semantic_class(lemma) == name_type
        return float((counts[NAME_TYPES.index(name_type)] + agrees) / (counts.sum() + 2))


def _abbreviates(short: Sequence[str], long: Sequence[str]) -> float:
    """How well a run of single letters spells the other phrase's initials, from 0 to 1."""
    letters = "".join(short[short[0] == "the" :])
    if not 1 < len(letters) == len(short) - (short[0] == "the"):
        return 0
    initials = "".join(word[0] for word in long if len(word) > 3)
    in_order = re.search(".*".join(map(re.escape, letters)), "".join(long)) is not None
    return (in_order + len({*letters} & {*initials}) / len({*letters, *initials})) / 2
