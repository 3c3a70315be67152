"""The features of one phrase of an utterance, whichever phrase it is paired with."""

from typing import NamedTuple

from corefinery.core.arrays import Floats
from corefinery.knowledge.classes import CLASS_CODES, NAME_TYPES, name_class
from corefinery.knowledge.first_names import is_first_name
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.boosting import sigmoid
from corefinery.parsing.transcripts.network import CATEGORY, MENTION
from corefinery.parsing.transcripts.prediction import Prediction, softmax
from corefinery.parsing.transcripts.trees import Range

Features = dict[str, float]
"""One row's features by name. -1 stands for a value that does not apply."""
Tags = list[tuple[str, str]]
"""Each word's universal tag and its Penn tag."""

_TAG_GROUPS = ("NNP", "NN", "PRP$", "PRP", "DT", "JJ", "CD", "IN", "CC", "VB", "W", "POS")
"""Prefixes of Penn tags. The bundled forests depend on their order."""
_DEFINITE = ("the", "this", "that", "these", "those")


class Phrase(NamedTuple):
    """A described phrase."""

    head: int
    """Its syntactic head: the word whose governor is likeliest to lie outside it."""
    features: Features


def describe_phrase(prediction: Prediction, tags: Tags, lexicon: Lexicon, span: Range) -> Phrase:
    first, after = span
    governed_from_outside = _governed_from_outside(prediction, span)
    head = first + int(governed_from_outside.argmax())
    lemma, name_type = prediction.lemmas[head], prediction.entities[head][2:]
    features = {
        # The network's probabilities.
        "mention": float(sigmoid(prediction.chart[first, after, MENTION])),
        "noun_phrase": noun_phrase_probability(prediction, span),
        "apposed": sum(prediction.role_probabilities(span)),
        "subtrees": governed_from_outside.sum(),
        # The phrase's form.
        "length": after - first,
        "after_head": after - 1 - head,
        "first_tag": tag_group(tags, first),
        "last_tag": tag_group(tags, after - 1),
        "head_tag": tag_group(tags, head),
        "plural": tags[head][1].endswith("S"),
        # What it refers to.
        "name_type": NAME_TYPES.index(name_class(name_type)) if name_type else -1,
        "first_name": is_first_name(prediction.words[first]),
        "indefinite": prediction.words[first] in ("a", "an"),
        "specificity": _specificity(prediction, tags, first, head),
        "noun_class": CLASS_CODES[lexicon.semantic_class(lemma)],
        "sightings": lexicon.counts([lemma]).sum(),
    }
    return Phrase(head, features)


def noun_phrase_probability(prediction: Prediction, span: Range) -> float:
    categories = softmax(prediction.chart[span][CATEGORY])
    return float(prediction.probability("category", categories, "NP"))


def tag_group(tags: Tags, word: int) -> int:
    """The number of a word's group of tags; -1 outside the utterance."""
    if not 0 <= word < len(tags):
        return -1
    _, tag = tags[word]
    groups = (number for number, prefix in enumerate(_TAG_GROUPS) if tag.startswith(prefix))
    return next(groups, len(_TAG_GROUPS))


def _governed_from_outside(prediction: Prediction, span: Range) -> Floats:
    """For each word of a span, the probability that its governor is not in the span."""
    first, after = span
    outside: Floats = 1 - prediction.arcs[first:after, first + 1 : after + 1].sum(axis=1)
    return outside


def _specificity(prediction: Prediction, tags: Tags, first: int, head: int) -> int:
    """2 for a name, 1 for a pronoun or a definite or possessed noun, and else 0."""
    upos, _ = tags[head]
    if upos == "PROPN":
        return 2
    is_possessed = any(tag in ("PRP$", "POS") for _, tag in tags[first:head])
    return int(upos == "PRON" or is_possessed or prediction.words[first] in _DEFINITE)
