"""From settings to a parser. The parsers' own libraries are imported only when one is loaded.

To add one, write its `Model` and its `Backend`, and name it in `_PARSERS` and `parsing.ParserName`.
"""

from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import NamedTuple, Protocol

from corefinery.parsing import ParserName
from corefinery.parsing.parser import Backend, Parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.parsing.stanza.models import find_stanza_model


class Model(Protocol):
    """A parser's model on disk."""

    @property
    def folder(self) -> Path: ...

    @property
    def is_packaged(self) -> bool:
        """Whether another machine can get it by name, as it cannot a user's own folder."""

    def identity(self) -> str:
        """A name that differs between any two models."""


class _Entry(NamedTuple):
    """One parser. Both functions take the user's choice of model, and fetch it if need be."""

    find: Callable[[str | None], Model]
    load: Callable[[str | None], Backend]
    adapter_version: int
    """Part of the fingerprint by which stored parses are reused. Raise it when parses change."""


def _load_spacy(model: str | None) -> Backend:
    from corefinery.parsing.spacy.adapter import SpacyBackend

    return SpacyBackend(find_spacy_model(model).folder)


def _load_stanza(model: str | None) -> Backend:
    # Before the import, so that a missing extra gets its advice.
    found = find_stanza_model(model)
    from corefinery.parsing.stanza.adapter import StanzaBackend

    return StanzaBackend(found)


_PARSERS: dict[ParserName, _Entry] = {
    "spacy": _Entry(find_spacy_model, _load_spacy, adapter_version=1),
    "stanza": _Entry(find_stanza_model, _load_stanza, adapter_version=1),
}


def prepare_parser(settings: ParserSettings) -> str:
    """Fetch the model if it is missing, and return the fingerprint of the parses that it gives."""
    entry = _PARSERS[settings.name]
    identity = entry.find(settings.model).identity()
    trees = "/corpus-trees" if settings.keep_trees else ""
    return f"{settings.name}/{identity}/adapter-{entry.adapter_version}{trees}"


def own_folder(settings: ParserSettings) -> Path | None:
    """The model's folder, if it is the user's own and not a package that can be installed."""
    model = _PARSERS[settings.name].find(settings.model)
    return None if model.is_packaged else model.folder


def load_parser(settings: ParserSettings) -> Parser:
    """Return the parser, fetching its model if need be. A process loads each model once."""
    return Parser(_load_backend(settings.name, settings.model), settings.keep_trees)


@cache
def _load_backend(name: ParserName, model: str | None) -> Backend:
    return _PARSERS[name].load(model)
