"""Chooses between the default model's apposition network and the quicker forests."""

from collections.abc import Iterator, Sequence
from functools import cache

from corefinery.appositions.detect import find_appositions_in_each
from corefinery.core.apposition import Apposition
from corefinery.core.parse import Parse
from corefinery.core.speech_style import is_speech_style
from corefinery.resolvers.model import Model, load_model
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.resolvers.registry import RESOLVERS

Found = Iterator[list[Apposition]]


@cache
def default_resolver() -> NeuralResolver:
    resolver = load_model().linker
    assert isinstance(resolver, NeuralResolver)
    return resolver


def best_appositions(parses: Sequence[Parse]) -> Found:
    yield from default_resolver().find_appositions([parse.plain for parse in parses])


def quick_appositions(parses: Sequence[Parse]) -> Found:
    """By the forests, except in transcripts, which lack the marks that they go by."""
    is_spoken = [is_speech_style(parse.plain.text) for parse in parses]
    both = list(zip(parses, is_spoken, strict=True))
    written = find_appositions_in_each(parse for parse, spoken in both if not spoken)
    transcribed = best_appositions([parse for parse, spoken in both if spoken])
    return (next(transcribed if spoken else written) for spoken in is_spoken)


def appositions_beside(model: Model, parses: Sequence[Parse]) -> Found:
    """For a model that finds none itself. Beside a large encoder, the small one costs little."""
    is_slow = RESOLVERS[model.info.resolver].needs_torch
    return best_appositions(parses) if is_slow else quick_appositions(parses)
