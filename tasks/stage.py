"""What every stage's task has in common."""

from collections.abc import Callable, Iterable, Sequence
from typing import Any, ParamSpec, TypeVar

from prefect import Task, task
from prefect.cache_policies import NO_CACHE

from corefinery.storage.manifests import Manifest
from corefinery.tasks.fanout import Work, map_shards
from corefinery.tasks.session import current_session

P = ParamSpec("P")
T = TypeVar("T")


def stage_task(function: Callable[P, T]) -> Task[P, T]:
    """Prefect's own cache is off: it misses edited inputs, changed helpers and deleted outputs."""
    name = function.__name__.replace("_", "-")
    return task(name=name, cache_policy=NO_CACHE, persist_result=False)(function)


def obtain_shards(
    label: str,
    stage: str,
    function: Callable[..., Manifest],
    work: dict[str, Work],
    unit: str = "words",
) -> list[Manifest]:
    """Reuse each key's artifact, or have a worker commit it as `function(job, key, ...)`."""
    found = current_session().find(f"{stage}/{key}" for key in work)
    manifests = {manifest.key: manifest for manifest in found.values()}
    missing = [
        Work((key, *arguments), size)
        for key, (arguments, size) in work.items()
        if key not in manifests
    ]
    manifests |= {manifest.key: manifest for manifest in map_shards(label, function, missing, unit)}
    return [manifests[key] for key in work]


def gather_tables(parts: Iterable[Manifest], names: Sequence[str]) -> dict[str, Any]:
    """The files of some tables over several artifacts, for a manifest's `tables`."""
    parts = list(parts)
    return {name: [file for part in parts for file in part.tables.get(name, ())] for name in names}
