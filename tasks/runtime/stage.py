"""What a stage is written with: its task's decorator, the cache, and the artifact that it returns.

A key is made of the stage's version, its settings and the content of its inputs. The workspace's
manifests are the only cache: Prefect's misses edited inputs, changed helpers and deleted outputs.
"""

import time
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache, wraps
from pathlib import Path
from typing import Any, ParamSpec, TypeVar

import pyarrow as pa

from corefinery import data
from corefinery.core.errors import CorefineryError
from corefinery.core.tables import Table
from corefinery.storage.catalog import set_pointer
from corefinery.storage.corpus import Shard, list_shards
from corefinery.storage.manifests import Manifest, StoredFile, checksum, make_key
from corefinery.storage.schemas import FAILURES, STAGES
from corefinery.tasks.runtime.fanout import Work, map_shards
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.summary import StageReport

P = ParamSpec("P")
T = TypeVar("T")
Tabulate = Callable[[Job, Shard], tuple[Mapping[Table, pa.Table], int]]
"""Runs on a worker. It gives one shard's rows of each table, and how many documents' are new."""

_KNOWLEDGE_SUFFIXES = (".json", ".npz", ".parquet", ".safetensors", ".txt")
_NOT_KNOWLEDGE = ("models", "sample")


class Artifact(Manifest):
    """What a stage returns: its manifest, with the source that this run made it from."""

    source: str


def stage_task(function: Callable[P, T]) -> Callable[P, T]:
    """Make each call of a function a Prefect task run. Only a call imports Prefect."""

    @wraps(function)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        from prefect import task
        from prefect.cache_policies import NO_CACHE

        current_session().task_started = time.monotonic()
        name = function.__name__.replace("_", "-")
        as_task = task(name=name, cache_policy=NO_CACHE, persist_result=False)
        return as_task(function)(*args, **kwargs)

    return run


def recipe(version: int) -> tuple[int, str]:
    """For a key: a stage's version, with the hash of the shipped word tables and detectors."""
    return version, _shipped_fingerprint()


@cache
def _shipped_fingerprint() -> str:
    folder = Path(data.__file__).parent
    files = {
        path.relative_to(folder).as_posix(): checksum(path.read_bytes())
        for path in folder.rglob("*")
        if path.suffix in _KNOWLEDGE_SUFFIXES
        and path.relative_to(folder).parts[0] not in _NOT_KNOWLEDGE
    }
    return make_key(files)


def obtain(kind: str, key: str, make: Callable[[], dict[str, Any]]) -> Manifest:
    """Reuse an artifact, or else commit the one whose manifest's fields `make` returns."""
    if found := _find_reusable(kind, [key]):
        return found[key]
    session = current_session()
    manifest = session.workspace.commit(Manifest(stage=kind, key=key, **make()))
    session.computed.add(manifest.id)
    return manifest


def obtain_shards(
    label: str,
    kind: str,
    function: Callable[..., Manifest],
    work: dict[str, Work],
    unit: str = "words",
) -> list[Manifest]:
    """Reuse each key's artifact, or have a worker commit it as `function(job, key, ...)`."""
    manifests = _find_reusable(kind, work)
    missing = [
        Work((key, *arguments), size)
        for key, (arguments, size) in work.items()
        if key not in manifests
    ]
    manifests |= {manifest.key: manifest for manifest in map_shards(label, function, missing, unit)}
    return [manifests[key] for key in work]


def _find_reusable(kind: str, keys: Iterable[str]) -> dict[str, Manifest]:
    session = current_session()
    return {
        manifest.key: manifest
        for manifest in session.workspace.find(f"{kind}/{key}" for key in keys)
        if not (session.execution.retry_failed and manifest.details.get("failed"))
    }


def gather_tables(
    parts: Sequence[Manifest], tables: Iterable[Table]
) -> dict[str, list[StoredFile]]:
    """The files of some tables over several artifacts, for a manifest's `tables`."""
    names = [table.name for table in tables]
    return {name: [file for part in parts for file in part.tables.get(name, ())] for name in names}


def finish_stage(
    stage: str, source: str, manifest: Manifest, *, computed: bool | None = None
) -> Artifact:
    """Make an artifact the current one of a stage in `STAGES`, and add it to the run's summary.

    Unless told otherwise, it counts as `computed` if `obtain` made it in this run.
    """
    session = current_session()
    set_pointer(session.workspace, source, STAGES[stage].name, manifest)
    if computed is None:
        computed = manifest.id in session.computed
    report = StageReport(
        stage=stage,
        status="computed" if computed else "reused",
        seconds=round(time.monotonic() - session.task_started, 2),
        artifact=manifest.id,
        rows={table: manifest.rows(table) for table in manifest.tables},
    )
    session.summary.stages.append(report)
    session.summary.failures += manifest.rows(FAILURES.name)
    return Artifact(source=source, **dict(manifest))


def tabulate_corpus(
    stage: str,
    corpus: Artifact,
    method: object,
    tabulate: Tabulate,
    *,
    label: str,
    knowledge: str | None = None,
    settings: Mapping[str, object] | None = None,
    inputs: Mapping[str, Manifest] | None = None,
    keep: Sequence[Manifest] = (),
) -> Artifact:
    """The whole of a stage that turns each shard of a parsed corpus into rows of its tables.

    `method` is everything besides the documents that the rows depend on: the version, the settings,
    `corpus.settings` and each model's digest. A shard is computed again only if that changes, or
    its documents do. `settings` and `inputs` are for `status`, and `gc` spares what is in `keep`.

    `knowledge` identifies a further input, on which only some rows depend. With it, each shard
    comes with its latest result by the same method, whatever its knowledge and documents were then.
    """
    workspace, whole = current_session().workspace, (method, knowledge) if knowledge else method

    def make() -> dict[str, Any]:
        shards, kind = list_shards(workspace, corpus), f"{stage}-shard"
        origins = [make_key(method, shard.file.checksum) for shard in shards]
        earlier = _latest_by_origin(kind, set(origins)) if knowledge else {}
        work = {
            make_key(whole, shard.members): Work(
                (kind, origin, tabulate, replace(shard, earlier=earlier.get(origin))), shard.words
            )
            for shard, origin in zip(shards, origins, strict=True)
        }
        parts = obtain_shards(label, kind, _commit_rows, work)
        failed = sum(part.details["failed"] for part in parts)
        if failed == sum(len(shard.documents) for shard in shards):
            reason = workspace.read(parts[0], FAILURES)["reason"][0]
            raise CorefineryError(f"{label} failed on every document ({failed}): {reason}")
        parsed_as = "annotated" if corpus.settings["annotated"] else "parse"
        made_from = {parsed_as: corpus, **(inputs or {})}
        return {
            "settings": settings or {},
            "inputs": {role: each.id for role, each in made_from.items()},
            "parts": [part.id for part in (*keep, *parts)],
            "tables": gather_tables(parts, (*STAGES[stage].tables, FAILURES)),
            "details": {"failed": failed, "computed": sum(p.details["computed"] for p in parts)},
        }

    manifest = obtain(stage, make_key(whole, corpus.details["content"]), make)
    return finish_stage(stage, corpus.source, manifest)


def _latest_by_origin(kind: str, origins: set[str]) -> dict[str, Manifest]:
    workspace = current_session().workspace
    stored = sorted(workspace.manifests(kind), key=lambda manifest: manifest.created)
    latest = {each.settings.get("origin"): each for each in stored}
    wanted = workspace.intact([latest[origin] for origin in origins if origin in latest])
    return {each.settings["origin"]: each for each in wanted}


def _commit_rows(
    job: Job, key: str, kind: str, origin: str, tabulate: Tabulate, shard: Shard
) -> Manifest:
    made, computed = tabulate(job, shard)
    tables = {table: rows for table, rows in made.items() if len(rows)}
    manifest = Manifest(
        stage=kind,
        key=key,
        settings={"origin": origin},
        tables=job.workspace.write_tables(tables),
        details={"failed": len(tables.get(FAILURES, ())), "computed": computed},
    )
    return job.workspace.commit(manifest)
