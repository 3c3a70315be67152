"""From settings to a parser. The parsers' own libraries are imported only when one is loaded."""

from functools import cache

from corefinery.parsing.parser import Backend, Parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.spacy_models import find_spacy_model

ADAPTER_VERSIONS = {"spacy": 1, "stanza": 1}
"""Raise one whenever its parses change: stored parses are reused by fingerprint."""


def prepare_parser(settings: ParserSettings) -> str:
    """Fetch the model if it is missing, and return the fingerprint of the parses that it gives."""
    identity = find_spacy_model(settings.model).identity
    trees = "/corpus-trees" if settings.keep_trees else ""
    return f"{settings.name}/{identity}/adapter-{ADAPTER_VERSIONS[settings.name]}{trees}"


def load_parser(settings: ParserSettings) -> Parser:
    """Return the parser, fetching its model if need be. A process loads each model once."""
    return Parser(_load_backend(settings.name, settings.model), settings.keep_trees)


@cache
def _load_backend(name: str, model: str | None) -> Backend:
    from corefinery.parsing.spacy_adapter import SpacyBackend

    return SpacyBackend(find_spacy_model(model).folder)
