"""From settings to a parser. The parsers' own libraries are imported only when one is loaded."""

from functools import cache
from pathlib import Path

from corefinery.parsing.parser import Backend, Parser
from corefinery.parsing.settings import ParserSettings
from corefinery.parsing.spacy.models import find_spacy_model
from corefinery.parsing.stanza.models import find_stanza_model

ADAPTER_VERSIONS = {"spacy": 1, "stanza": 1}
"""Raise one whenever its parses change: stored parses are reused by fingerprint."""


def prepare_parser(settings: ParserSettings) -> str:
    """Fetch the model if it is missing, and return the fingerprint of the parses that it gives."""
    find = find_stanza_model if settings.name == "stanza" else find_spacy_model
    identity = find(settings.model).identity()
    trees = "/corpus-trees" if settings.keep_trees else ""
    return f"{settings.name}/{identity}/adapter-{ADAPTER_VERSIONS[settings.name]}{trees}"


def own_folder(settings: ParserSettings) -> Path | None:
    """The model's folder, if it is the user's own and not a package that can be installed."""
    if settings.name == "stanza":
        stanza_model = find_stanza_model(settings.model)
        return None if stanza_model.package else stanza_model.folder
    spacy_model = find_spacy_model(settings.model)
    return None if spacy_model.is_packaged else spacy_model.folder


def load_parser(settings: ParserSettings) -> Parser:
    """Return the parser, fetching its model if need be. A process loads each model once."""
    return Parser(_load_backend(settings.name, settings.model), settings.keep_trees)


@cache
def _load_backend(name: str, model: str | None) -> Backend:
    if name == "stanza":
        # Before the import, so that a missing extra gets its advice.
        found = find_stanza_model(model)
        from corefinery.parsing.stanza.adapter import StanzaBackend

        return StanzaBackend(found)
    from corefinery.parsing.spacy.adapter import SpacyBackend

    return SpacyBackend(find_spacy_model(model).folder)
