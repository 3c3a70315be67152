"""Train a student's apposition network to the end, with the encoder held as it is.

`distil --appositions` shapes the encoder for the task, but reads the labels too few times for the
network. Encoded once, they can be read many times in minutes. The model's labels come first, and
then the gold ones with a share of them, since only they show titles.
"""

import argparse
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path
from random import Random
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from corefinery.appositions.neural.network import Network, initial_weights
from corefinery.core.arrays import Floats
from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.knowledge.lexicon import Lexicon
from corefinery.ml.torch_backend import TorchBackend
from corefinery.parsing.registry import load_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.resolvers.model import load_model
from corefinery.resolvers.neural.fitting import add_gradient, take_step
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.training.apposition_labels import AppositionTargets
from corefinery.training.apposition_loss import apposition_loss
from corefinery.training.examples import read_examples
from corefinery.training.labelling import as_neural
from corefinery.training.lessons import AppositionLesson, Copier

_EPOCHS, _RATE = 6, 1e-3
_GOLD_EPOCHS, _GOLD_RATE = 3, 4e-4
_REPEATED_SHARE = 0.25
_TOKENS_A_STEP = 1500
_WARM_UP = 0.05


class Encoded(NamedTuple):
    parse: Parse
    vectors: NDArray[np.float16]
    targets: AppositionTargets


def encode(
    resolver: NeuralResolver, examples: Sequence[Example], *, knows_titles: bool
) -> Iterator[list[Encoded]]:
    """Each text as it is written, and in speech style."""
    copier = Copier(load_parser(ParserSettings()), Lexicon.empty(), resolver.vectors)
    for number, example in enumerate(examples):
        documents = [
            AppositionLesson(example, is_spoken, knows_titles).document(copier, number)
            for is_spoken in (False, True)
        ]
        windows = resolver.encoder.encode_each([each.candidates for each in documents])
        yield [
            Encoded(each.candidates.parse, np.vstack([w.vectors for w in own], dtype="f2"), each[1])
            for each, own in zip(documents, windows, strict=True)
        ]


def learn_model_labels(texts: Sequence[Encoded]) -> Network:
    weights = initial_weights(texts[0].vectors.shape[1], np.random.default_rng(0))
    return _fit(weights, [texts] * _EPOCHS, _RATE)


def learn_gold(start: Network, gold: Sequence[Encoded], texts: Sequence[Encoded]) -> Network:
    random, repeated = Random(0), int(_REPEATED_SHARE * len(texts))
    epochs = [[*gold, *random.sample(texts, repeated)] for _ in range(_GOLD_EPOCHS)]
    return _fit(start.weights, epochs, _GOLD_RATE)


def _fit(start: dict[str, Floats], epochs: Sequence[Sequence[Encoded]], rate: float) -> Network:
    torch.manual_seed(0)
    backend, random = TorchBackend(), Random(0)
    weights = {name: backend.array(each).clone().requires_grad_() for name, each in start.items()}
    network = Network(weights, backend)
    optimiser = torch.optim.AdamW(weights.values(), weight_decay=0.05, fused=True)
    order = [each for epoch in epochs for each in random.sample(epoch, len(epoch))]
    waiting = 0
    for number, (parse, vectors, targets) in enumerate(order, 1):
        add_gradient(apposition_loss(network, parse, backend.array(vectors).float(), targets))
        if (waiting := waiting + len(parse)) >= _TOKENS_A_STEP:
            share, waiting = number / len(order), 0
            optimiser.param_groups[0]["lr"] = rate * min(share / _WARM_UP, 1 - share)
            take_step(optimiser)
    return network.in_numpy()


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("start", help="A student's folder.")
    options.add_argument("output", type=Path)
    options.add_argument("--appositions", required=True, metavar="SOURCE", help="With titles.")
    options.add_argument("--gold", required=True, metavar="SOURCE")
    arguments = options.parse_args()

    model = load_model(arguments.start)
    resolver = as_neural(model)
    labelled = read_examples(arguments.appositions, "train")
    texts = [*chain(*encode(resolver, labelled, knows_titles=True))]
    annotated = read_examples(arguments.gold, "train", raw=True)
    gold = [*chain(*encode(resolver, annotated, knows_titles=False))]
    network = learn_gold(learn_model_labels(texts), gold, texts)
    replace(model, linker=replace(resolver, appositions=network)).save(arguments.output)


if __name__ == "__main__":
    main()
