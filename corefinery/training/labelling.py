"""A neural model as a teacher: its mentions, probabilities and token states for unlabelled text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

import numpy as np

from corefinery.core.document import AnnotatedMention, Clusters
from corefinery.core.parse import Parse
from corefinery.ml.columns import roots
from corefinery.resolvers.model import Model
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.decoding import Decoder
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.resolvers.neural.targets import TeacherLabels

_MIN_PROBABILITY = 0.001


def as_neural(model: Model) -> NeuralResolver:
    assert isinstance(model.linker, NeuralResolver)
    return model.linker


def label_parses(model: Model, parses: Iterable[Parse]) -> Iterator[TeacherLabels]:
    teacher = as_neural(model)
    for parse in parses:
        candidates = Candidates(model.inform(parse), model.lexicon, teacher.vectors)
        [scores] = teacher.score_each([candidates], keep_states=True)
        assert scores.token_states is not None
        decoder = Decoder(scores)
        antecedents, _ = decoder.links(teacher.decoding)
        likely = np.flatnonzero(decoder.probabilities > _MIN_PROBABILITY)
        yield TeacherLabels(
            head=candidates.mentions.head[scores.rows],
            first=scores.first,
            after=scores.after,
            detected=scores.detected,
            entity_type=scores.entity_type,
            entity=roots(antecedents),
            pairs=scores.pairs.take(likely),
            probabilities=decoder.probabilities[likely],
            states=scores.token_states,
        )


def teacher_clusters(parse: Parse, labels: TeacherLabels) -> Clusters:
    """With singletons."""
    clusters = defaultdict(list)
    edges = parse.start[labels.first].tolist(), parse.end[labels.after - 1].tolist()
    for entity, start, end in zip(labels.entity.tolist(), *edges, strict=True):
        clusters[entity].append(AnnotatedMention(start, end))
    return tuple(map(tuple, clusters.values()))
