"""The resolve stage, which adds the corpus's own counts to the model's."""

import time
from typing import Any

from corefinery.core.errors import CorefineryError
from corefinery.storage.corpus import list_shards
from corefinery.storage.folders import folder_digest
from corefinery.storage.manifests import Manifest, make_key
from corefinery.storage.schemas import ENTITIES, FAILURES, MENTIONS
from corefinery.tasks.fanout import Work
from corefinery.tasks.models import obtain_model
from corefinery.tasks.session import current_session
from corefinery.tasks.shards.resolve import STAGE, resolve_shard
from corefinery.tasks.stage import gather_tables, obtain_shards, stage_task
from corefinery.tasks.versions import recipe


@stage_task
def resolve_corpus(model_name: str | None, singletons: bool) -> Manifest:
    """Resolve the run's parsed corpus into `mentions` and `entities`."""
    session, started = current_session(), time.monotonic()
    corpus, lexicon = session.artifacts["parse"], session.artifacts["induce"]
    model = obtain_model(model_name, corpus)
    added = None if _carries(model, lexicon) else lexicon
    method = (
        recipe("resolve"),
        corpus.settings,
        folder_digest(model),
        folder_digest(lexicon),
        singletons,
    )

    def make() -> dict[str, Any]:
        shards = list_shards(session.workspace, corpus)
        work = {
            make_key(method, shard.members): Work((shard, model, added, singletons), shard.words)
            for shard in shards
        }
        parts = obtain_shards("Resolving", STAGE, resolve_shard, work)
        tables = gather_tables(parts, [MENTIONS.name, ENTITIES.name, FAILURES.name])
        failed = sum(part.details["failed"] for part in parts)
        if failed == sum(len(shard.members) for shard in shards):
            reason = session.workspace.read(parts[0], FAILURES)["reason"][0]
            raise CorefineryError(f"Resolving failed on every document ({failed}): {reason}")
        return {
            "settings": {"singletons": singletons},
            "inputs": {"parse": corpus.id, "induce": lexicon.id, "model": model.id},
            "parts": [model.id, *(part.id for part in parts)],
            "tables": tables,
            "details": {"failed": failed},
        }

    manifest = session.obtain("resolve", make_key(method, corpus.details["content"]), make)
    session.finish_stage("resolve", session.sources["parse"], manifest, started)
    return manifest


def _carries(model: Manifest, lexicon: Manifest) -> bool:
    """Whether the model was trained with this very lexicon, whose counts must not be doubled."""
    own = {file.checksum for file in model.folder.values()}
    return all(file.checksum in own for file in lexicon.folder.values())
