"""The resolver that `corefinery.load` returns.

Heavy modules are imported on first use: every command, worker and spaCy pipeline imports this one.
"""

import os
import warnings
from collections.abc import Iterable, Iterator
from itertools import tee
from pathlib import Path
from typing import TYPE_CHECKING

from corefinery.core.errors import CorefineryError, Failure
from corefinery.core.input import Input, as_record
from corefinery.core.markup import Markup
from corefinery.core.result import Result
from corefinery.parsing import ParserName

if TYPE_CHECKING:
    from corefinery.parsing.settings import ParserSettings
    from corefinery.resolvers.model import Model


class Resolver:
    """A model and the parser that feeds it. Get one from `load`."""

    def __init__(self, model: "Model", parser: "ParserSettings") -> None:
        self._model = model
        self._parser = parser

    def resolve(
        self, text: str | Input, *, singletons: bool = False, format: Markup | None = None
    ) -> Result:
        """Resolve one document. One that fails, or is past a limit, raises CorefineryError.

        `format` is as in `Input`, for a text that states none.
        """
        [result] = self._results([text], singletons, format)
        if result.status != "ok":
            raise CorefineryError(f"The text was not resolved: {result.reason}.")
        return result

    def pipe(
        self,
        texts: Iterable[str | Input],
        *,
        singletons: bool = False,
        format: Markup | None = None,
    ) -> Iterator[Result]:
        """Resolve lazily and in batches, giving one result a text, in order.

        A document that fails gives a warning and a result with the status `failed`.
        """
        if isinstance(texts, str):
            raise TypeError("Resolver.pipe takes several texts. For one, use Resolver.resolve.")
        return _warn_of_failures(self._results(texts, singletons, format))

    def _results(
        self, texts: Iterable[str | Input], singletons: bool, format: Markup | None
    ) -> Iterator[Result]:
        from corefinery.parsing.registry import load_parser
        from corefinery.resolving import failed_result, resolve_records

        records, ahead = tee(as_record(text, format) for text in texts)
        parser = load_parser(self._parser)
        outcomes = resolve_records(self._model, parser, ahead, singletons=singletons)
        for outcome, record in zip(outcomes, records, strict=True):
            if isinstance(outcome, Failure):
                yield failed_result(outcome, record.document.text)
            else:
                yield outcome.result


def load(
    model: str | os.PathLike[str] | None = None,
    *,
    parser: ParserName = "spacy",
    parser_model: str | None = None,
    facts: str | os.PathLike[str] | None = None,
    workspace: str | os.PathLike[str] | None = None,
) -> Resolver:
    """Load a bundled model (`fast`, `accurate` or `ranker`), or a folder that training wrote.

    `facts` is a table of what you know of names. With `workspace`, the resolver uses what was last
    induced there, and the facts given then unless you give others.

    The parser's model is fetched now if it is missing, and read when the first text comes.
    """
    from corefinery.formats.readers.facts import read_facts
    from corefinery.parsing.registry import prepare_parser
    from corefinery.parsing.settings import ParserSettings
    from corefinery.resolvers.model import load_model

    settings = ParserSettings(name=parser, model=parser_model)
    stated = None if facts is None else read_facts(os.fspath(facts))
    loaded = load_model(model if model is None or isinstance(model, str) else Path(model))
    if workspace is not None:
        from corefinery.storage.knowledge import find_induced, taught
        from corefinery.storage.workspace import Workspace

        opened = Workspace.open(workspace)
        loaded = taught(loaded, opened, find_induced(opened))
    loaded.check_parser(prepare_parser(settings))
    return Resolver(loaded.with_facts(stated), settings)


def _warn_of_failures(results: Iterable[Result]) -> Iterator[Result]:
    for position, result in enumerate(results):
        if result.status != "ok":
            name = result.id or f"at position {position}"
            warnings.warn(f"The text {name} was not resolved: {result.reason}.", stacklevel=2)
        yield result
