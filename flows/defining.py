"""What flows are written with: public flows, downstream flow runs, and a run's start and end."""

import os
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import wraps
from inspect import Signature, signature
from typing import Any, ParamSpec, TypeVar
from uuid import UUID

from prefect import Flow
from prefect.runtime import deployment, flow_run
from pydantic import BaseModel

from corefinery.core.errors import CorefineryError
from corefinery.storage.activity import take_turn
from corefinery.storage.location import has_credentials, refuse_credentials
from corefinery.storage.manifests import Manifest
from corefinery.tasks.runtime.checks import check_sources
from corefinery.tasks.runtime.reporting import note, publish_failures, publish_summary
from corefinery.tasks.runtime.session import open_session
from corefinery.tasks.runtime.summary import Summary
from corefinery.tasks.settings import Execution

P = ParamSpec("P")
T = TypeVar("T")


class _GuardedFlow(Flow[P, T]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Prefect records what this returns before the flow's body could refuse anything."""
        serialized = super().serialize_parameters(parameters)
        for value in serialized.values():
            refuse_credentials(str(value))
        return serialized

    def validate_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        if deployment.id and any(has_credentials(str(each)) for each in parameters.values()):
            raise CorefineryError(
                "A URL holds a password or token, and Prefect has stored it with this run. Delete "
                "the run, take the secret out of the deployment and its schedules, and change it. "
                "Set it in the environment of `serve` or in fsspec's configuration instead."
            )
        return super().validate_parameters({k: _trimmed(v) for k, v in parameters.items()})

    def with_options(self, **options: Any) -> Flow[P, T]:
        copy = super().with_options(**options)
        copy.__class__ = type(self)  # Prefect makes a plain flow of any subclass.
        return copy


def _trimmed(value: object) -> object:
    """A form's box keeps the newline or space after a pasted path."""
    if isinstance(value, dict):
        return {k: v.strip("\r\n") if isinstance(v, str) else v for k, v in value.items()}
    return value.strip() if isinstance(value, str) and not os.path.lexists(value) else value


def guarded_flow(name: str) -> Callable[[Callable[P, T]], Flow[P, T]]:
    """Like `prefect.flow`, but a call with a password in a URL is refused before it is recorded."""
    return lambda function: _GuardedFlow(function, name=name, persist_result=False)


class _DownstreamFlow(Flow[P, T]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Prefect limits a run's recorded parameters in size, so an artifact is just its id."""
        return super().serialize_parameters({k: _recorded(v) for k, v in parameters.items()})


def _recorded(value: object) -> object:
    if isinstance(value, Manifest):
        return value.id
    is_setting = isinstance(value, str | int | float | BaseModel | None)
    return value if is_setting else f"<{type(value).__name__}>"


def downstream(name: str, stage: Callable[P, T]) -> Callable[P, T]:
    """A stage as a flow run of its own, which Prefect shows below the calling flow's."""

    @wraps(stage)
    def run(*args: P.args, **kwargs: P.kwargs) -> T:
        return stage(*args, **kwargs)

    # Prefect makes a form from the annotations, and fails on some that no form could hold.
    untyped = [each.replace(annotation=Any) for each in signature(stage).parameters.values()]
    run.__signature__ = Signature(untyped)  # type: ignore[attr-defined]
    return _DownstreamFlow(run, name=name, validate_parameters=False, persist_result=False)


@contextmanager
def running(workspace: str | None, execution: Execution, *sources: str | None) -> Iterator[Summary]:
    """Check the sources, and wait for other runs on them. Yields the summary that stages fill."""
    if "-" in sources and deployment.id:
        raise CorefineryError("A deployment's run has no standard input. Name a file or folder.")
    names = check_sources(workspace, *(source or None for source in sources))
    with open_session(workspace, execution) as session, ExitStack() as turns:
        session.page.flow_run = UUID(flow_run.id)
        # A fixed order keeps two runs from waiting for each other.
        for name in sorted(set(names)):
            turns.enter_context(take_turn(session.workspace, name, _note_wait))
        yield session.summary
        publish_summary(session.summary)
        if session.summary.failures:
            publish_failures(session.summary)


def _note_wait(source: str) -> None:
    note(f"Waiting for another run on {source}.")
