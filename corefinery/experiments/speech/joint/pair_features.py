"""The features of a candidate's two phrases together, in one function for each kind of evidence.

A forest picks its features by name, so a new one may go anywhere. It counts once the detector is
trained again.
"""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial

from corefinery.experiments.speech.joint.candidates import Edges, GoldParse, Junctions
from corefinery.experiments.speech.joint.phrase_features import (
    Features,
    Phrase,
    Tags,
    describe_phrase,
    noun_phrase_probability,
    tag_group,
)
from corefinery.knowledge import wordnet
from corefinery.knowledge.classes import NAME_TYPES, name_class
from corefinery.knowledge.lexicon import Lexicon
from corefinery.knowledge.vectors import shipped_vectors
from corefinery.parsing.transcripts.network import MENTION
from corefinery.parsing.transcripts.prediction import Prediction, softmax
from corefinery.parsing.transcripts.trees import Range, Tree, is_noun_phrase, parents

_MARKS = {"comma": ",", "bracket": "(", "colon": ":"}
_CONJUNCTIONS = frozenset({"and", "or"})
_LIST_WORDS = 5
"""How many words after a candidate are searched for the conjunction that would end a list."""


def describe_pairs(
    candidates: Iterable[Edges],
    prediction: Prediction,
    junctions: Junctions,
    lexicon: Lexicon,
    gold: GoldParse | None,
) -> Iterator[Features]:
    """Yield the features of each of an utterance's candidates."""
    tags = gold.tags if gold else prediction.tags
    parent = parents(gold.tree) if gold else {}
    phrase = cache(partial(describe_phrase, prediction, tags, lexicon))
    for edges in candidates:
        left, right = phrase(edges.left), phrase(edges.right)
        yield {
            **_boundaries(junctions, edges, left, right),
            **_phrasehood(prediction, edges, left, right),
            **_punctuation(prediction, junctions, edges),
            **_dependencies(prediction, edges, left.head, right.head),
            **_likeness(prediction, edges, left.head, right.head),
            **_surroundings(prediction, tags, edges),
            **(_constituency(prediction.words, gold.tree, parent, edges) if gold else {}),
            **{f"left_{name}": value for name, value in left.features.items()},
            **{f"right_{name}": value for name, value in right.features.items()},
            **_compatibility(prediction, lexicon, left, right),
        }


def _boundaries(junctions: Junctions, edges: Edges, left: Phrase, right: Phrase) -> Features:
    """How likely the network holds the junction and the two far edges."""
    starts, ends = junctions.far_edges(edges.junction)
    start, end = starts[edges.first], ends[edges.after - edges.junction - 1]
    no_role, right_is_head, right_is_attribute = junctions.roles[edges.junction]
    marked = 1 - junctions.marks[edges.junction, 0]
    return {
        "junction_and_edges": (1 - no_role) * start * end,
        "junction": 1 - no_role,
        "marked_mentions": marked * left.features["mention"] * right.features["mention"],
        "edges": start * end,
        "start_margin": start / starts.max(),
        "end_margin": end / ends.max(),
        "attribute_leads": right_is_head / (right_is_head + right_is_attribute + 1e-9),
    }


def _phrasehood(prediction: Prediction, edges: Edges, left: Phrase, right: Phrase) -> Features:
    """How likely it is that the two phrases, and their union, are mentions and noun phrases."""
    both_mentions = left.features["mention"] * right.features["mention"]
    union_noun_phrase = noun_phrase_probability(prediction, edges.union)
    return {
        "both_mentions": both_mentions,
        "both_noun_phrases": left.features["noun_phrase"] * right.features["noun_phrase"],
        "all_phrases": both_mentions * union_noun_phrase,
        "union_noun_phrase": union_noun_phrase,
        "union_mention": prediction.chart[edges.union][MENTION],
    }


def _punctuation(prediction: Prediction, junctions: Junctions, edges: Edges) -> Features:
    """The probabilities of the marks that writing would put between the phrases, and after them."""
    between = junctions.marks[edges.junction]
    is_last = edges.after == len(prediction.words)
    return {
        "no_mark": between[0],
        "no_mark_after": -1 if is_last else junctions.marks[edges.after, 0],
        **{name: float(prediction.probability("mark", between, m)) for name, m in _MARKS.items()},
    }


def _dependencies(
    prediction: Prediction, edges: Edges, left_head: int, right_head: int
) -> Features:
    """How likely it is that the right phrase depends on the left, and by which relation."""
    # The network numbers governors from 1, since 0 is the root.
    scorer, arcs = prediction.scorer, prediction.arcs
    relations = softmax(scorer.relations(scorer.states[[left_head + 1]])[right_head])
    arc = arcs[right_head, left_head + 1]
    appos = float(prediction.probability("relation", relations, "appos"))
    return {
        "arc": arc,
        "arc_into_left": arcs[right_head, edges.first + 1 : edges.junction + 1].sum(),
        "arc_backwards": arcs[left_head, right_head + 1],
        "appos": appos,
        "appos_arc": appos * arc,
        "conj": float(prediction.probability("relation", relations, "conj")),
    }


def _likeness(prediction: Prediction, edges: Edges, left_head: int, right_head: int) -> Features:
    """How alike the two phrases are. The items of a list are more so than apposed phrases."""
    words, heads = prediction.words, (left_head, right_head)
    left, right = words[edges.first : edges.junction], words[edges.junction : edges.after]
    left_vector, right_vector = shipped_vectors().of([words[head] for head in heads])
    left_noun, right_noun = (wordnet.look_up(prediction.lemmas[head]) for head in heads)
    left_type, right_type = (prediction.entities[head][2:] for head in heads)
    return {
        "abbreviates": max(_abbreviates(left, right), _abbreviates(right, left)),
        "same_head": words[left_head] == words[right_head],
        "same_start": left[0] == right[0],
        "similarity": left_vector @ right_vector,
        "same_category": 0 < left_noun.lexicographer_file == right_noun.lexicographer_file,
        "same_name_type": left_type != "" and left_type == right_type,
    }


def _abbreviates(short: Sequence[str], long: Sequence[str]) -> float:
    """How well a run of single letters spells the other phrase's initials, from 0 to 1."""
    spelled = short[1:] if short[0] == "the" else short
    letters = "".join(spelled)
    if not 1 < len(letters) == len(spelled):
        return 0
    initials = {word[0] for word in long if len(word) > 3}
    in_order = re.search(".*".join(map(re.escape, letters)), "".join(long)) is not None
    return (in_order + len({*letters} & initials) / len({*letters} | initials)) / 2


def _surroundings(prediction: Prediction, tags: Tags, edges: Edges) -> Features:
    """Where the candidate stands in its utterance, and whether it cuts a name or a list."""
    following = prediction.words[edges.after :]
    return {
        "inside_name": prediction.entities[edges.junction].startswith("I-"),
        "previous_tag": tag_group(tags, edges.first - 1),
        "next_tag": tag_group(tags, edges.after),
        "words_before": edges.first,
        "words_after": len(following),
        "conjunction_follows": not _CONJUNCTIONS.isdisjoint(following[:_LIST_WORDS]),
    }


def _constituency(
    words: Sequence[str], tree: Tree, parent: dict[Range, Range | None], edges: Edges
) -> Features:
    """How the phrases sit in a treebank's tree, around the parent of the right one."""

    def node(span: Range) -> int:
        """2 for a noun phrase, 1 for another constituent, and else 0."""
        return (span in tree) + is_noun_phrase(tree.get(span, ""))

    above = parent.get(edges.right) or edges.right
    daughters = [span for span in tree if parent[span] == above]
    loose_words = set(range(*above)).difference(*(range(*span) for span in daughters))
    lowest_label = tree.get(above, "").rpartition("+")[2]
    return {
        "left_node": node(edges.left),
        "right_node": node(edges.right),
        "union_node": node(edges.union),
        "siblings": parent.get(edges.left) == above,
        "under_noun_phrase": is_noun_phrase(lowest_label),
        "daughters": len(daughters),
        "loose_words": len(loose_words),
        "coordinated": any(words[word] in _CONJUNCTIONS for word in loose_words),
        "parent_before": edges.first - above[0],
        "parent_after": above[1] - edges.after,
    }


def _compatibility(
    prediction: Prediction, lexicon: Lexicon, left: Phrase, right: Phrase
) -> Features:
    """Whether the two phrases could name one thing, and which is the more specific."""
    return {
        "left_describes_right": _describes(prediction, lexicon, left.head, right.head),
        "right_describes_left": _describes(prediction, lexicon, right.head, left.head),
        "same_number": left.features["plural"] == right.features["plural"],
        "specificity": right.features["specificity"] - left.features["specificity"],
    }


def _describes(prediction: Prediction, lexicon: Lexicon, noun: int, name: int) -> float:
    """How usual it is for the noun to be said of that type of name; -1 unless they are such."""
    lemma, entity = prediction.lemmas[noun], prediction.entities[name][2:]
    if not entity or prediction.entities[noun] != "O":
        return -1
    name_type, counts = name_class(entity), lexicon.counts([lemma])[0]
    agrees = lexicon.semantic_class(lemma) == name_type
    return float((counts[NAME_TYPES.index(name_type)] + agrees) / (counts.sum() + 2))
