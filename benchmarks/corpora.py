"""Score a model on parsed, annotated documents."""

from collections.abc import Sequence

from corefinery.core.resolution import Example
from corefinery.resolvers.model import Model
from corefinery.scoring.scores import Scores, score_clusters
from corefinery.scoring.settings import ScoreSettings


def score_model(model: Model, examples: Sequence[Example], settings: ScoreSettings) -> Scores:
    answers = (
        (example.annotation.clusters, model.resolve(example.parse).clusters(example.parse))
        for example in examples
    )
    return score_clusters(answers, settings)
