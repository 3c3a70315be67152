"""The forward pass of BERT and its kin, which also gives out queries and keys.

Sequences are packed end to end, so a batch of unequal lengths needs no padding. Transformers and
PEFT would give neither that, nor integer layers under the adapted ones during training.
"""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from typing import NamedTuple

import torch
from safetensors import safe_open
from torch import Tensor
from torch.nn import functional

from corefinery.ml.encoders.int8 import Int8Linear
from corefinery.ml.torch_backend import has_fast_bf16, is_plain_attention_faster

_Map = Callable[[Tensor], Tensor]
Adapters = Mapping[str, Tensor]
"""Low-rank changes to linear layers (Hu et al., 2022): `name.up @ name.down` joins the weight."""


class LayerOutput(NamedTuple):
    states: Tensor  # [pieces, width]
    queries: Tensor  # [heads, pieces, width / heads]
    keys: Tensor


class Transformer:
    def __init__(self, folder: Path, layers: int, device: torch.device, adapters: Adapters) -> None:
        config = json.loads((folder / "config.json").read_bytes())
        self.device = device
        self.layer_count = layers
        self.attention_heads: int = config["num_attention_heads"]
        self.width: int = config["hidden_size"]
        # RoBERTa numbers positions from after its padding symbol.
        is_bert = config["model_type"] == "bert"
        self._first_position: int = 0 if is_bert else config["pad_token_id"] + 1
        self.max_pieces: int = config["max_position_embeddings"] - self._first_position
        self._epsilon: float = config["layer_norm_eps"]
        self._weights = _read_weights(folder / "model.safetensors", layers, device)
        self._layers = [f"encoder.layer.{layer}." for layer in range(layers)]
        self._linears: dict[str, _Map] = {}
        self._adapters = adapters
        self._rounds = False

    def round_to_int8(self, sample: Tensor) -> None:
        """Replace each linear layer by an integer one that is fitted to its input on `sample`."""
        self._rounds = True
        for _ in self.run([sample]):
            pass

    def run(self, sequences: Sequence[Tensor]) -> Iterator[LayerOutput]:
        """The output of each layer in turn, for the sequences' pieces end to end."""
        lengths = [len(sequence) for sequence in sequences]
        states = self._embed(sequences)
        for layer in self._layers:
            packed = self._linear(layer + "attention.self", states)
            queries, keys, values = packed.view(len(states), 3, self.attention_heads, -1).permute(
                1, 2, 0, 3
            )
            parts = (part[None].split(lengths, dim=2) for part in (queries, keys, values))
            attended = [
                _attend(*sequence)[0].transpose(0, 1).flatten(1)
                for sequence in zip(*parts, strict=True)
            ]
            states = self._add(layer + "attention.output", torch.cat(attended), states)
            inner = functional.gelu(self._linear(layer + "intermediate.dense", states))
            states = self._add(layer + "output", inner, states)
            yield LayerOutput(states, queries, keys)

    def _embed(self, sequences: Sequence[Tensor]) -> Tensor:
        positions = torch.cat([torch.arange(len(sequence)) for sequence in sequences])
        tables = (
            f"embeddings.{name}_embeddings.weight" for name in ("word", "position", "token_type")
        )
        words, places, types = (self._weights[table] for table in tables)
        states = words[torch.cat(list(sequences))] + places[positions + self._first_position]
        return self._normalise("embeddings", states + types[0])

    def _add(self, name: str, inputs: Tensor, residual: Tensor) -> Tensor:
        return self._normalise(name, self._linear(name + ".dense", inputs).add_(residual))

    def _normalise(self, name: str, states: Tensor) -> Tensor:
        weight, bias = (self._weights[f"{name}.LayerNorm.{part}"] for part in ("weight", "bias"))
        return functional.layer_norm(states, weight.shape, weight, bias, self._epsilon)

    def _linear(self, name: str, inputs: Tensor) -> Tensor:
        if name not in self._linears:
            self._linears[name] = self._build_linear(name, inputs)
        return self._linears[name](inputs)

    def _build_linear(self, name: str, sample: Tensor) -> _Map:
        weight, bias = (self._weights.pop(f"{name}.{part}") for part in ("weight", "bias"))
        if f"{name}.up" in self._adapters:
            up, down = (self._adapters[f"{name}.{part}"] for part in ("up", "down"))
            if up.requires_grad:
                kind = torch.bfloat16 if has_fast_bf16() else torch.float32
                return partial(_learning_linear, weight.to(kind), bias.to(kind), up, down)
            weight = weight + up.to(weight) @ down.to(weight)
        if self._rounds:
            return Int8Linear(weight, bias, sample)
        return partial(functional.linear, weight=weight, bias=bias)


def _attend(queries: Tensor, keys: Tensor, values: Tensor) -> Tensor:
    if queries.requires_grad and is_plain_attention_faster():
        queries, keys, values = (each.bfloat16() for each in (queries, keys, values))
        return ((queries * queries.shape[-1] ** -0.5 @ keys.mT).softmax(-1) @ values).float()
    return functional.scaled_dot_product_attention(queries, keys, values)


def _learning_linear(
    weight: Tensor, bias: Tensor, up: Tensor, down: Tensor, inputs: Tensor
) -> Tensor:
    inputs, up, down = inputs.to(weight), up.to(weight), down.to(weight)
    return torch.addmm(functional.linear(inputs, weight, bias), inputs @ down.T, up.T).float()


def new_adapters(folder: Path, layers: range, rank: int) -> dict[str, Tensor]:
    """For every linear layer of these layers. They start by changing nothing."""
    config = json.loads((folder / "config.json").read_bytes())
    width, inner = config["hidden_size"], config["intermediate_size"]
    sizes = {
        "attention.self": (width, 3 * width),
        "attention.output.dense": (width, width),
        "intermediate.dense": (width, inner),
        "output.dense": (inner, width),
    }
    adapters, random = {}, torch.Generator().manual_seed(0)
    for layer in layers:
        for part, (inputs, outputs) in sizes.items():
            name = f"encoder.layer.{layer}.{part}"
            adapters[f"{name}.down"] = torch.randn(rank, inputs, generator=random) * inputs**-0.5
            adapters[f"{name}.up"] = torch.zeros(outputs, rank)
    return adapters


def _read_weights(path: Path, layers: int, device: torch.device) -> dict[str, Tensor]:
    """Read the embeddings and the first layers, with query, key and value as one matrix."""
    wanted = ("embeddings.", *(f"encoder.layer.{layer}." for layer in range(layers)))
    weights = {}
    with safe_open(path, "pt") as file:
        stored_names = file.keys()
    for stored in stored_names:
        name = stored.removeprefix("roberta.").removeprefix("bert.")
        name = name.replace(".gamma", ".weight").replace(".beta", ".bias")
        if name.startswith(wanted):
            # A tensor keeps its whole mapping of the file in memory, so each has its own.
            with safe_open(path, "pt") as file:
                weights[name] = file.get_tensor(stored).to(device, torch.float32)
    for layer in wanted[1:]:
        for part in ("weight", "bias"):
            names = (f"{layer}attention.self.{role}.{part}" for role in ("query", "key", "value"))
            weights[f"{layer}attention.self.{part}"] = torch.cat([weights.pop(n) for n in names])
    return weights
