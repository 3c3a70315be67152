"""The kinds of resolver. Each is imported when it is needed, since some take seconds to import."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from pathlib import Path
from pkgutil import resolve_name
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, Protocol, runtime_checkable

if TYPE_CHECKING:
    from corefinery.core.parse import Parse
    from corefinery.core.resolution import Given, Resolution
    from corefinery.knowledge.lexicon import Lexicon

ResolverName = Literal["tree", "ranker", "neural"]
"""The kinds that `train` learns from labels."""


class Linker(Protocol):
    """The learned part of a model. Its class has `load(folder)`."""

    def resolve(self, parse: Parse, lexicon: Lexicon, given: Given | None = None) -> Resolution: ...

    def save(self, folder: Path) -> None: ...


@runtime_checkable
class BatchLinker(Protocol):
    """A linker that is faster on several documents at once."""

    def resolve_each(
        self, documents: Sequence[tuple[Parse, Given | None]], lexicon: Lexicon
    ) -> Iterator[Resolution]: ...


class ResolverKind(NamedTuple):
    """Where its parts are, as `module:name` within this package."""

    linker: str
    trainer: str | None
    """A function of `(train, dev, lexicon, auxiliary)` that returns the linker."""
    needs_torch: bool = False

    def load(self, folder: Path) -> Linker:
        linker: Linker = resolve_name(f"{__package__}.{self.linker}").load(folder)
        return linker

    def train(self, *arguments: Any, **options: Any) -> Linker:
        linker: Linker = resolve_name(f"{__package__}.{self.trainer}")(*arguments, **options)
        return linker


RESOLVERS = {
    "tree": ResolverKind("tree.resolver:TreeResolver", "tree.resolver:TreeResolver.train"),
    "ranker": ResolverKind("ranker.resolver:RankerResolver", "ranker.training:train_ranker"),
    "neural": ResolverKind(
        "neural.resolver:NeuralResolver", "neural.training:train_neural", needs_torch=True
    ),
    "student": ResolverKind("neural.resolver:NeuralResolver", trainer=None),
}
