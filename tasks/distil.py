"""The distil stage. It runs in the driver: it is one job, and may outgrow a worker's memory."""

from collections.abc import Callable
from typing import Any

from corefinery.core.model_files import cache_folder
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.model import ModelInfo, load_model, model_fingerprint
from corefinery.storage.corpus import read_examples
from corefinery.storage.folders import folder_url, local_folder, store_saved
from corefinery.storage.manifests import Manifest, make_key
from corefinery.tasks.annotated import data_label, require_split
from corefinery.tasks.label import read_labelled
from corefinery.tasks.models import describe_model
from corefinery.tasks.runtime.checks import short_name
from corefinery.tasks.runtime.reporting import Progress, note
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import Artifact, finish_stage, obtain, recipe, stage_task
from corefinery.training.curriculum import MAX_TOKENS
from corefinery.training.examples import passages_fingerprint, read_passages
from corefinery.training.plan import NetworkPlan
from corefinery.training.settings import DistillationSettings

VERSION = 1
"""Raise it whenever the stage's output changes."""


@stage_task
def distil_model(
    corpus: Artifact,
    labels: Artifact,
    teacher: Manifest,
    annotated: Artifact,
    auxiliary: Artifact | None,
    plan: NetworkPlan,
    settings: DistillationSettings,
    parser: ParserSettings,
) -> Artifact:
    """Train a student on a teacher's labels and the gold train split, and tune it on dev."""
    session = current_session()
    workspace = session.workspace
    require_split(annotated, "train")
    sources = {"annotated": annotated} | ({"auxiliary": auxiliary} if auxiliary else {})
    contents = [each.details["content"] for each in (labels, *sources.values())]
    passes = {"passes": settings.passes, "gold_passes": settings.gold_passes}
    key = make_key(recipe(VERSION), passages_fingerprint(), contents, plan.identity, passes)

    def make() -> dict[str, Any]:
        from corefinery.training.from_teacher import Distillation, train_student

        start = plan.start or plan.encoder
        assert start is not None
        with local_folder(workspace, teacher) as teacher_folder:
            loaded, fingerprint = load_model(teacher_folder), model_fingerprint(teacher_folder)
        job = Distillation(
            teacher=loaded,
            teacher_fingerprint=fingerprint,
            start=start,
            labelled=read_labelled(workspace, corpus, labels),
            parser=load_parser(parser),
            train=read_examples(workspace, annotated, "train"),
            auxiliary=read_examples(workspace, auxiliary, "train") if auxiliary else (),
            passages=read_passages(load_parser(parser)),
            dev=read_examples(workspace, annotated, "dev"),
            **passes,
        )
        lengths = [n for shard in job.labelled for n in shard.lengths]
        lengths += [len(example.parse) for example in job.train]
        if long := sum(length > MAX_TOKENS for length in lengths):
            note(f"Warning: {long:,} documents of over {MAX_TOKENS:,} tokens are not trained on.")
        taught = f"{short_name(corpus.source)} labelled by a model of {job.teacher.info.data}"
        data = f"{' and '.join(map(data_label, sources.values()))}, with {taught}"
        info = ModelInfo(
            resolver="student",
            parser=corpus.settings["parser"],
            data=plan.describe_data(data),
            singletons=job.teacher.info.singletons,
        )
        # The order of the documents follows the parts, so a checkpoint is of one layout of them.
        checkpoint = cache_folder() / "checkpoints" / f"{make_key(key, labels.parts)}.safetensors"
        model = train_student(job, info, checkpoint, _report_progress)
        folder = store_saved(workspace, "models", model.save)
        checkpoint.unlink(missing_ok=True)
        return {
            "settings": passes,
            "inputs": {role: each.id for role, each in (sources | {"label": labels}).items()},
            "folder": folder,
            "details": describe_model(model),
        }

    manifest = obtain("distil", key, make)
    session.summary.model = folder_url(workspace, manifest)
    return finish_stage("distil", annotated.source, manifest)


def _report_progress(total: int) -> Callable[[int], None]:
    return Progress("Training the student", total, "tokens").advance
