"""The adapt stage: a student learns a corpus from a teacher's labels, and from corrections."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, get_args

from dask.system import CPU_COUNT

from corefinery.core.document import Annotation, Split
from corefinery.core.errors import CorefineryError
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example, Resolution
from corefinery.knowledge.facts import Facts
from corefinery.ml.encoders.registry import require_extra
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.model import Model
from corefinery.storage.catalog import set_pointer
from corefinery.storage.corpus import list_shards
from corefinery.storage.folders import folder_digest, folder_url, local_folder
from corefinery.storage.manifests import Manifest, make_key
from corefinery.tasks import distil
from corefinery.tasks.annotated import data_label, read_splits
from corefinery.tasks.label import obtain_labels, read_labelled
from corefinery.tasks.models import find_model, read_model
from corefinery.tasks.promotion import decide_promotion
from corefinery.tasks.runtime.checks import short_name
from corefinery.tasks.runtime.reporting import escape, note, publish_markdown
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import Artifact, finish_stage, obtain, recipe, stage_task
from corefinery.tasks.runtime.summary import Adaptation, Comparison
from corefinery.tasks.sample import sample_corpus
from corefinery.training.duration import adaptation_minutes
from corefinery.training.examples import passages_fingerprint, read_passages
from corefinery.training.labelling import teacher_clusters
from corefinery.training.plan import plan_student
from corefinery.training.settings import DistillationSettings

VERSION = 2
"""Raise it whenever the stage's output changes."""
_SETTINGS = DistillationSettings(passes=2)
_CORRECTION_PASSES = 4
_CHANGE_KEPT = 0.5
"""With corrections, which pull the model toward one person's scheme."""
_MIN_CORRECTIONS_TO_SCORE = 3
"""With fewer in dev and test, a score would say little, and they are trained on too."""


def find_student(name: str) -> Manifest:
    student = find_model(name)
    if (kind := student.details["resolver"]) != "student":
        raise CorefineryError(
            f"{name} is a {kind} model. Only fast, or a model made from it or by distil, can adapt."
        )
    require_extra("transformers")
    return student


@stage_task
def adapt_model(
    corpus: Artifact,
    words: int,
    corrections: Artifact | None,
    facts: Facts | None,
    start: Manifest,
    teacher: Manifest,
    parser: ParserSettings,
) -> Artifact:
    """Teach `start` a sample of the corpus, and promote the result unless it is worse.

    The teacher is told the facts and the student is not, so that it learns what they imply.
    """
    session = current_session()
    workspace = session.workspace
    corrected = list_shards(workspace, corrections) if corrections else []
    sample = sample_corpus(corpus, words, {m.digest for each in corrected for m in each.members})
    held_out = _held_out_splits(corrections)
    sources = [each.details["content"] for each in (sample, corrections) if each]
    method = recipe(VERSION), distil.VERSION, passages_fingerprint()
    key = make_key(method, sources, facts and facts.all, *map(folder_digest, (start, teacher)))

    @cache
    def labels() -> Manifest:
        found = obtain_labels(sample, teacher, facts)
        # So that `gc` spares what the next adaptation will mostly reuse.
        set_pointer(workspace, corpus.source, "sample", sample)
        set_pointer(workspace, corpus.source, "sample-labels", found)
        return found

    @cache
    def checks() -> dict[str, list[Example]]:
        """What a model is scored against, on documents that it has not trained on."""
        shards = read_labelled(workspace, sample, labels(), "dev")
        taught = [
            Example("", "", parse, Annotation(teacher_clusters(parse, own)))
            for shard in shards
            for parse, own in shard.read()
        ]
        if corrections and held_out:
            return {"teacher": taught, "gold": distil.read_supplement(corrections, held_out)}
        return {"teacher": taught}

    def make() -> dict[str, Any]:
        from corefinery.training.lessons import gold_lessons

        size = sum(shard.words for shard in list_shards(workspace, sample))
        minutes = adaptation_minutes(size, _SETTINGS.passes, session.execution.workers or CPU_COUNT)
        note(f"Adapting to {size:,} words will take about {minutes} min. If stopped, it resumes.")
        splits = [split for split in get_args(Split) if split not in held_out]
        own = distil.read_supplement(corrections, splits) if corrections else []
        # The passages keep the student from forgetting what this corpus seldom shows.
        gold = gold_lessons((), (), read_passages(load_parser(parser)), 1, own, _CORRECTION_PASSES)
        data = f"{short_name(corpus.source)} labelled by a teacher"
        course = distil.Course(
            labelled=read_labelled(workspace, sample, labels(), "train"),
            gold=gold,
            dev=(),
            data=f"{data_label(corrections)}, with {data}" if corrections else data,
            change_kept=_CHANGE_KEPT if corrections else 1,
        )
        with local_folder(workspace, start) as folder:
            plan = plan_student(_SETTINGS, str(folder))
        checkpoint_key = make_key(key, labels().parts)
        trained = distil.teach(course, teacher, plan, _SETTINGS, parser, checkpoint_key)
        models = start, Manifest(stage="adapt", key=key, folder=trained["folder"])
        before, after = (_scores(read_model(workspace, each), checks()) for each in models)
        trained["details"]["comparisons"] = {
            name: {"documents": len(examples), "before": before[name], "after": after[name]}
            for name, examples in checks().items()
        }
        inputs = {"parse": corpus.id, "model": start.id}
        inputs |= {"supplement": corrections.id} if corrections else {}
        return trained | {"settings": {"words": words}, "inputs": inputs}

    manifest = obtain("adapt", key, make)
    found = {name: Comparison(**each) for name, each in manifest.details["comparisons"].items()}
    session.summary.model = folder_url(workspace, manifest)
    session.summary.adaptation = adaptation = Adaptation(**found)
    judge = "gold" if adaptation.gold else "teacher"

    def score(model: Manifest) -> float:
        if model.id == manifest.id:
            return found[judge].after
        return _scores(read_model(workspace, model), {judge: checks()[judge]})[judge]

    measure = "on your held-out corrections" if adaptation.gold else "against the teacher"
    decide_promotion(manifest, score, measure, at_least=found[judge].before)
    lines = session.summary.describe_adaptation()
    publish_markdown("adaptation", "Before and after adapting", "\n\n".join(map(escape, lines)))
    return finish_stage("adapt", corpus.source, manifest)


def _held_out_splits(corrections: Artifact | None) -> Sequence[str]:
    splits = read_splits(corrections).values() if corrections else ()
    is_enough = sum(split != "train" for split in splits) >= _MIN_CORRECTIONS_TO_SCORE
    return ("dev", "test") if is_enough and "train" in splits else ()


def _scores(model: Model, checks: dict[str, list[Example]]) -> dict[str, float]:
    """CoNLL F1, with exact match and no singletons."""
    # Scoring imports SciPy, which a run with nothing to compute is spared.
    from corefinery.scoring.scores import score_clusters
    from corefinery.scoring.settings import ScoreSettings

    # The teacher's labels are its network's alone, without what quotations add.
    resolve: dict[str, Callable[[Parse], Resolution]] = {
        "teacher": lambda parse: model.linker.resolve(parse, model.lexicon),
        "gold": model.resolve,
    }
    return {
        name: score_clusters(
            ((e.annotation.clusters, resolve[name](e.parse).clusters(e.parse)) for e in examples),
            ScoreSettings(singletons="drop"),
        ).conll
        for name, examples in checks.items()
    }
