"""Whether a newly trained model is worth using: its score beside the default model's."""

from corefinery.storage.manifests import Manifest
from corefinery.tasks.annotated import read_splits
from corefinery.tasks.evaluate import obtain_scores
from corefinery.tasks.models import find_model
from corefinery.tasks.runtime.reporting import note
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import Artifact, stage_task
from corefinery.tasks.runtime.summary import Comparison
from corefinery.tasks.settings import EvaluationSettings

_ADVICE = (
    "`train` needs hundreds of documents. To add a few to what the "
    "default model knows, use `corefinery adapt CORPUS --corrections SOURCE`."
)


def dev_score(annotated: Artifact, model: Manifest) -> float:
    scores = obtain_scores(annotated, model, EvaluationSettings(split="dev"))
    return float(scores.details["scores"]["conll"])


@stage_task
def compare_with_default(model: Artifact, annotated: Artifact) -> None:
    """Score both on the dev split, and warn if the new one is worse, or if that is unknown."""
    documents = sum(split == "dev" for split in read_splits(annotated).values())
    if not documents:
        note(f"Warning: no document is in the dev split, so the new model is unchecked. {_ADVICE}")
        return
    before, after = (dev_score(annotated, each) for each in (find_model(None), model))
    comparison = Comparison(documents=documents, before=before, after=after)
    current_session().summary.against_bundled = comparison
    scores = f"CoNLL F1 on {documents:,} dev documents: {after:.1f}; the default has {before:.1f}."
    note(f"Warning: the new model is worse. {scores} {_ADVICE}" if after < before else scores)
