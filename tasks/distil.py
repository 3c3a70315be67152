"""The distil stage. It runs in the driver: it is one job, and may outgrow a worker's memory."""

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from corefinery.core.document import Split
from corefinery.core.model_files import cache_folder
from corefinery.core.resolution import Example
from corefinery.parsing.registry import load_parser, prepare_parser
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
from corefinery.training.curriculum import MAX_TOKENS, LabelledShard
from corefinery.training.examples import passages_fingerprint, read_passages
from corefinery.training.plan import NetworkPlan
from corefinery.training.settings import DistillationSettings

if TYPE_CHECKING:
    from corefinery.training.lessons import Lesson

VERSION = 4
"""Raise it whenever the stage's output changes."""
_SUPPLEMENT_UNTIL = 0.5
"""A student that ends on short texts joins too much in long ones, so it ends on the gold."""


class Course(NamedTuple):
    """What a student learns from, and is tuned on."""

    labelled: Sequence[LabelledShard]
    gold: Sequence["Lesson"]
    dev: Sequence[Example]
    data: str
    """How the model records it."""
    change_kept: float = 1


@stage_task
def distil_model(
    corpus: Artifact,
    labels: Artifact,
    teacher: Manifest,
    annotated: Artifact,
    extras: Mapping[str, Artifact],
    plan: NetworkPlan,
    settings: DistillationSettings,
    parser: ParserSettings,
) -> Artifact:
    """Train a student on a teacher's labels and the gold train split, and tune it on dev.

    `extras` may have the sources `auxiliary`, `supplement` and `appositions`.
    """
    session = current_session()
    workspace = session.workspace
    require_split(annotated, "train")
    sources = {"annotated": annotated, **extras}
    auxiliary, supplement, apposed = map(extras.get, ("auxiliary", "supplement", "appositions"))
    contents = {role: each.details["content"] for role, each in (sources | {"": labels}).items()}
    recorded = settings.model_dump(exclude={"encoder"})
    key = make_key(recipe(VERSION), passages_fingerprint(), contents, plan.identity, recorded)

    def make() -> dict[str, Any]:
        from corefinery.training.lessons import gold_lessons, with_appositions

        gold = gold_lessons(
            read_examples(workspace, annotated, "train"),
            read_examples(workspace, auxiliary, "train") if auxiliary else (),
            read_passages(load_parser(parser)),
            settings.gold_passes,
            read_supplement(supplement, get_args(Split)) if supplement else (),
            settings.passes,
            _SUPPLEMENT_UNTIL,
        )
        taught = f"{short_name(corpus.source)} labelled by a model of {teacher.details['data']}"
        course = Course(
            labelled=read_labelled(workspace, corpus, labels),
            gold=with_appositions(
                gold, read_examples(workspace, apposed, "train") if apposed else ()
            ),
            dev=read_examples(workspace, annotated, "dev"),
            data=f"{' and '.join(map(data_label, sources.values()))}, with {taught}",
        )
        inputs = {role: each.id for role, each in (sources | {"label": labels}).items()}
        trained = teach(course, teacher, plan, settings, parser, make_key(key, labels.parts))
        return trained | {"settings": recorded, "inputs": inputs}

    manifest = obtain("distil", key, make)
    session.summary.model = folder_url(workspace, manifest)
    return finish_stage("distil", annotated.source, manifest)


def read_supplement(supplement: Manifest, splits: Sequence[str]) -> list[Example]:
    workspace = current_session().workspace
    return [each for split in splits for each in read_examples(workspace, supplement, split)]


def teach(
    course: Course,
    teacher: Manifest,
    plan: NetworkPlan,
    settings: DistillationSettings,
    parser: ParserSettings,
    checkpoint_key: str,
) -> dict[str, Any]:
    """Train and store a student. Returns its manifest's `folder` and `details`.

    The order of the documents follows the labels' parts, so `checkpoint_key` must cover those.
    """
    from corefinery.training.from_teacher import Distillation, train_student

    workspace, start = current_session().workspace, plan.start or plan.encoder
    assert start is not None
    lengths = [length for shard in course.labelled for length in shard.lengths]
    lengths += [len(parse) for parse in {lesson.parse for lesson in course.gold}]
    if long := sum(length > MAX_TOKENS for length in lengths):
        note(f"Warning: {long:,} documents of over {MAX_TOKENS:,} tokens are not trained on.")
    with local_folder(workspace, teacher) as folder:
        job = Distillation(
            teacher=load_model(folder),
            teacher_fingerprint=model_fingerprint(folder),
            start=start,
            labelled=course.labelled,
            parser=load_parser(parser),
            gold=course.gold,
            dev=course.dev,
            passes=settings.passes,
            with_states=settings.states,
            change_kept=course.change_kept,
        )
    info = ModelInfo(
        resolver="student",
        parser=prepare_parser(parser),
        data=plan.describe_data(course.data),
        singletons=job.base.info.singletons,
    )
    checkpoint = cache_folder() / "checkpoints" / f"{checkpoint_key}.safetensors"
    model = train_student(job, info, checkpoint, _report_progress)
    stored = store_saved(workspace, "models", model.save)
    checkpoint.unlink(missing_ok=True)
    return {"folder": stored, "details": describe_model(model)}


def _report_progress(total: int) -> Callable[[int], None]:
    return Progress("Training the student", total, "tokens").advance
