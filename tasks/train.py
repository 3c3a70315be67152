"""The stages that learn from labels."""

import tempfile
import time
from pathlib import Path
from typing import Any

from corefinery.core.errors import CorefineryError
from corefinery.resolvers.model import Model, ResolverName, load_model, model_fingerprint
from corefinery.resolvers.neural.plan import HeadPlan, HeadTraining
from corefinery.storage.corpus import read_examples
from corefinery.storage.folders import copy_folder, folder_digest, folder_url, store_saved
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.schemas import DOCUMENTS
from corefinery.tasks.checks import check_output
from corefinery.tasks.encode import encode_annotated
from corefinery.tasks.fanout import Work, map_shards
from corefinery.tasks.models import describe_model
from corefinery.tasks.reporting import Progress
from corefinery.tasks.session import Session, current_session
from corefinery.tasks.shards.learn import tabulate_labels
from corefinery.tasks.shards.models import read_lexicon
from corefinery.tasks.sources import data_label
from corefinery.tasks.stage import stage_task
from corefinery.tasks.versions import VERSIONS, recipe


@stage_task
def choose_lexicon() -> Manifest:
    """The lexicon that this run induced, or else the bundled model's."""
    session = current_session()
    if "induce" in session.artifacts:
        return session.artifacts["induce"]
    return session.obtain(
        "lexicon",
        model_fingerprint(),
        lambda: {"folder": store_saved(session.workspace, "lexicons", load_model().lexicon.save)},
    )


@stage_task
def learn_from_labels(lexicon: Manifest) -> Manifest:
    """Tabulate patterns, anaphoricity and coreferentiality for people to inspect.

    A resolver counts its own, so that no document's labels reach its features.
    """
    session, started = current_session(), time.monotonic()
    annotated = session.artifacts["annotated"]
    require_split(session, "train")

    def make() -> dict[str, Any]:
        work = [Work((annotated, lexicon))]
        [tables] = map_shards("Learning from labels", tabulate_labels, work, "sources")
        return {"inputs": {"annotated": annotated.id, "lexicon": lexicon.id}, "tables": tables}

    key = make_key(recipe("learn"), annotated.details["content"], folder_digest(lexicon))
    manifest = session.obtain("learn", key, make)
    session.finish_stage("learn", session.sources["annotated"], manifest, started)
    return manifest


@stage_task
def train_resolver(resolver: ResolverName, lexicon: Manifest, plan: HeadPlan | None) -> Manifest:
    """Train in this process: it is a single job, and may need more memory than workers have."""
    session, started = current_session(), time.monotonic()
    sources = {
        r: session.artifacts[r] for r in ("annotated", "auxiliary") if r in session.artifacts
    }

    def make() -> dict[str, Any]:
        head, encoded = encode_annotated(plan) if plan else (None, [])
        progress = Progress("Training", 1, "models")
        model = _train(session, resolver, lexicon, head)
        progress.finish()
        return {
            "settings": {"resolver": resolver},
            "inputs": {role: each.id for role, each in sources.items()} | {"lexicon": lexicon.id},
            "parts": encoded,
            "folder": store_saved(session.workspace, "models", model.save),
            "details": describe_model(model),
        }

    contents: dict[str, Any] = {role: each.details["content"] for role, each in sources.items()}
    if plan:
        contents["head"] = VERSIONS["encode"], plan.encoder.model_dump(), plan.start_fingerprint
    key = make_key(recipe("train"), resolver, folder_digest(lexicon), contents)
    manifest = session.obtain("train", key, make)
    session.summary.model = folder_url(session.workspace, manifest)
    session.finish_stage("train", session.sources["annotated"], manifest, started)
    return manifest


def _train(
    session: Session, resolver: ResolverName, lexicon: Manifest, head: HeadTraining | None
) -> Model:
    from corefinery.training.from_labels import train_model  # The learners take seconds to import.

    workspace, annotated = session.workspace, session.artifacts["annotated"]
    auxiliary = session.artifacts.get("auxiliary")
    roles = [role for role in ("annotated", "auxiliary") if role in session.artifacts]
    return train_model(
        read_examples(workspace, annotated, "train"),
        read_examples(workspace, annotated, "dev"),
        read_lexicon(workspace, lexicon),
        resolver=resolver,
        parser=annotated.settings["parser"],
        data=" and ".join(data_label(session.sources[r], session.artifacts[r]) for r in roles),
        auxiliary=read_examples(workspace, auxiliary, "train") if auxiliary else (),
        head=head,
    )


def list_splits(session: Session) -> set[str]:
    documents = session.workspace.read(session.artifacts["annotated"], DOCUMENTS, ["split"])
    return set(documents["split"].to_pylist())


def require_split(session: Session, split: str) -> None:
    if split not in list_splits(session):
        raise CorefineryError(
            f"{session.sources['annotated']}: no document falls in the {split} split. "
            "Add documents, or put them in folders named train, dev and test."
        )


@stage_task
def export_model(model: Manifest, output: str) -> None:
    """Copy a model out of the workspace. An earlier one there stays until the copy is whole."""
    session, folder = current_session(), Path(output).expanduser().resolve()
    check_output(output)
    folder.parent.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder.parent, prefix=".corefinery-") as staging:
        copy_folder(session.workspace, model, Path(staging, "new"))
        if folder.exists():
            folder.rename(Path(staging, "old"))
        Path(staging, "new").rename(folder)
    session.summary.model = str(folder)
