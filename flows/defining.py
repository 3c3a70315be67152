"""How a function becomes one of the product's flows."""

from collections.abc import Callable
from typing import Any, ParamSpec, TypeVar

from prefect import Flow

from corefinery.storage.location import refuse_credentials

P = ParamSpec("P")
T = TypeVar("T")


class _GuardedFlow(Flow[P, T]):
    def serialize_parameters(self, parameters: dict[str, Any]) -> dict[str, Any]:
        """Prefect records what this returns before the flow's body could refuse anything."""
        serialized = super().serialize_parameters(parameters)
        for value in serialized.values():
            refuse_credentials(str(value))
        return serialized

    def with_options(self, **options: Any) -> Flow[P, T]:
        copy = super().with_options(**options)
        copy.__class__ = type(self)  # Prefect makes a plain flow of any subclass.
        return copy


def guarded_flow(name: str) -> Callable[[Callable[P, T]], Flow[P, T]]:
    """Like `prefect.flow`, but a call with a password in a URL is refused before it is recorded."""
    return lambda function: _GuardedFlow(function, name=name, persist_result=False)
