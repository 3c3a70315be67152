"""The train stage. It runs in the driver: it is one job, and may outgrow a worker's memory."""

from typing import Any

from corefinery.resolvers.model import Model
from corefinery.resolvers.neural.encoders import StoredEncodings
from corefinery.resolvers.registry import ResolverName
from corefinery.storage.corpus import read_examples
from corefinery.storage.folders import folder_digest, folder_url, store_saved
from corefinery.storage.manifests import Manifest, make_key
from corefinery.tasks import encode
from corefinery.tasks.annotated import data_label
from corefinery.tasks.models import describe_model, read_lexicon
from corefinery.tasks.runtime.reporting import Progress
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import Artifact, finish_stage, obtain, recipe, stage_task
from corefinery.training.from_labels import train_model
from corefinery.training.plan import NetworkPlan

VERSION = 1
"""Raise it whenever the stage's output changes. The golden tests insist on it."""


@stage_task
def train_resolver(
    annotated: Artifact,
    auxiliary: Artifact | None,
    lexicon: Manifest,
    resolver: ResolverName,
    plan: NetworkPlan | None,
) -> Artifact:
    """Train a model on the train split, and tune it on dev. A neural resolver needs a `plan`."""
    session = current_session()
    sources = {"annotated": annotated} | ({"auxiliary": auxiliary} if auxiliary else {})

    def make() -> dict[str, Any]:
        encodings, encoded = encode.encode_annotated(annotated, plan.frozen) if plan else (None, [])
        progress = Progress("Training", 1, "models")
        model = _train(annotated, auxiliary, lexicon, resolver, plan, encodings)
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
        contents["network"] = encode.VERSION, plan.identity
    key = make_key(recipe(VERSION), resolver, folder_digest(lexicon), contents)
    manifest = obtain("train", key, make)
    session.summary.model = folder_url(session.workspace, manifest)
    return finish_stage("train", annotated.source, manifest)


def _train(
    annotated: Artifact,
    auxiliary: Artifact | None,
    lexicon: Manifest,
    resolver: ResolverName,
    plan: NetworkPlan | None,
    encodings: StoredEncodings | None,
) -> Model:
    workspace = current_session().workspace
    data = " and ".join(data_label(each) for each in (annotated, auxiliary) if each)
    options = {"encodings": encodings, "start": plan.start and plan.start.linker} if plan else {}
    return train_model(
        read_examples(workspace, annotated, "train"),
        read_examples(workspace, annotated, "dev"),
        read_lexicon(workspace, lexicon),
        resolver=resolver,
        parser=annotated.settings["parser"],
        data=plan.describe_data(data) if plan else data,
        auxiliary=read_examples(workspace, auxiliary, "train") if auxiliary else (),
        **options,
    )
