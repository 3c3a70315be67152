"""Runs the frozen transformer over documents, a batch of windows at a time."""

from collections.abc import Iterator, Sequence
from pathlib import Path

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor
from torch.nn import functional

from corefinery.core.arrays import Bools
from corefinery.core.batches import in_batches
from corefinery.core.parse import Parse
from corefinery.ml.encoders.encoding import (
    ATTENTION_STEPS,
    KEPT_LAYERS,
    REACH,
    Encoding,
    is_anchor,
    join_encodings,
    kept_layers,
)
from corefinery.ml.encoders.transformer import Adapters, LayerOutput, Transformer
from corefinery.ml.encoders.windows import Window, cut_windows, load_tokenizer, sentence_window
from corefinery.ml.torch_backend import best_device

_BATCH_WINDOWS = {"cpu": 1, "cuda": 32}
"""Windows a batch. On a CPU, larger batches miss the cache and run slower."""
_TYPICAL_TEXT = (
    "Maria Okafor, the new director of Harbour Freight Ltd., said on Tuesday that it had lost "
    '$4.2 million in 2019. "I don\'t think we can blame the weather," she told them. Her brother '
    "laughed; he'd heard this before, and so had you. Well, um, what did they do? The old ships "
    "(two of which were built in Glasgow) lay rusting by the river, where children played until "
    "dark. These results suggest that prices depend on demand, but further study is needed."
)
"""Sets the ranges of the integer layers. Changing it changes every encoding slightly."""


class Encoder:
    def __init__(self, folder: Path, layers: int, adapters: Adapters, *, int8: bool) -> None:
        device = best_device()
        self._tokenizer = load_tokenizer((folder / "tokenizer.json").read_bytes())
        self._transformer = Transformer(folder, layers, device, adapters)
        self._kept_layers = kept_layers(layers)
        if int8 and device.type == "cpu":
            sample = self._tokenizer.encode(_TYPICAL_TEXT).ids[: self._transformer.max_pieces]
            self._transformer.round_to_int8(torch.tensor(sample))

    def encode(self, parse: Parse) -> Encoding:
        transformer = self._transformer
        channels = 2 * transformer.layer_count * transformer.attention_heads
        nothing = Encoding(
            np.empty((0, KEPT_LAYERS * transformer.width), dtype=np.float16),
            np.empty((0, REACH, channels), dtype=np.uint8),
        )
        return join_encodings([nothing, *self.encode_windows(parse)])

    def encode_windows(self, parse: Parse) -> Iterator[Encoding]:
        """The encoding of each window's own tokens in turn."""
        for vectors, attention in self._read_windows(parse):
            yield Encoding(vectors.half().cpu().numpy(), attention)

    def encode_to_learn(self, parse: Parse) -> tuple[Tensor, NDArray[np.uint8]]:
        """An encoding's fields. Gradients reach the adapters through the vectors."""
        vectors, attention = zip(*self._read_windows(parse), strict=True)
        return torch.cat(vectors), np.concatenate(attention)

    def _read_windows(self, parse: Parse) -> Iterator[tuple[Tensor, NDArray[np.uint8]]]:
        anchors, transformer = is_anchor(parse), self._transformer
        windows = cut_windows(parse, self._tokenizer, transformer.max_pieces)
        for batch in in_batches(windows, _BATCH_WINDOWS[transformer.device.type], lambda _: 1):
            for reader in self._read(batch, anchors):
                yield reader.vectors(self._kept_layers), reader.attention().numpy()

    def encode_sentences(self, sentences: Sequence[Sequence[str]]) -> Iterator[NDArray[np.float16]]:
        """Each sentence's words, read without the others, as the mean of the kept layers."""
        windows = (
            sentence_window(s, self._tokenizer, self._transformer.max_pieces) for s in sentences
        )
        batch_pieces = _BATCH_WINDOWS[self._transformer.device.type] * self._transformer.max_pieces
        for batch in in_batches(windows, batch_pieces, lambda window: len(window.pieces)):
            sequences = [torch.from_numpy(window.pieces) for window in batch]
            layers = [output.states for output in self._transformer.run(sequences)]
            kept = torch.stack([layers[layer] for layer in self._kept_layers]).mean(dim=0)
            for window, states in zip(batch, kept.split([*map(len, sequences)]), strict=True):
                means = functional.normalize(_members(window, states.device), p=1)
                yield (means @ states).half().cpu().numpy()

    def _read(self, windows: list[Window], anchors: Bools) -> list["_WindowReader"]:
        device = self._transformer.device
        readers = [_WindowReader(w, anchors[w.first : w.own_after], device) for w in windows]
        sequences = [torch.from_numpy(window.pieces) for window in windows]
        bounds = np.cumsum([0, *map(len, sequences)]).tolist()
        for states, queries, keys in self._transformer.run(sequences):
            for reader, rows in zip(readers, map(slice, bounds, bounds[1:]), strict=False):
                reader.read(LayerOutput(states[rows], queries[:, rows], keys[:, rows]))
        return readers


def _members(window: Window, device: torch.device) -> Tensor:
    """[tokens, pieces]: one where the piece is the token's."""
    piece = np.arange(len(window.pieces))
    covers = (window.piece_first[:, None] <= piece) & (piece < window.piece_after[:, None])
    return torch.from_numpy(covers).to(device, torch.float32)


class _WindowReader:
    """Turns each layer's output for the pieces of one window into output for its tokens."""

    def __init__(self, window: Window, anchors: Bools, device: torch.device) -> None:
        members = _members(window, device)
        context = window.own_first - window.first
        self._token_means = functional.normalize(members[context:], p=1)
        self._anchor_members = members[torch.from_numpy(anchors)].nonzero().T
        self._anchor_piece = torch.from_numpy(window.piece_first[anchors])
        self._later = torch.arange(int(anchors[:context].sum()), int(anchors.sum()))[:, None]
        self._earlier = self._later - 1 - torch.arange(REACH)
        self._states: list[Tensor] = []
        self._attention: list[Tensor] = []

    def read(self, layer: LayerOutput) -> None:
        self._states.append(layer.states)
        queries, keys = layer.queries.detach(), layer.keys.detach()
        queries = queries[:, self._anchor_piece] * queries.shape[-1] ** -0.5
        by_piece = (keys @ queries.transpose(1, 2)).softmax(1)  # [heads, pieces, anchors]
        anchor, piece = self._anchor_members
        weights = by_piece.new_zeros(len(queries), *[len(self._anchor_piece)] * 2)
        weights = weights.index_add_(1, anchor, by_piece.index_select(1, piece)).transpose(1, 2)
        levels = weights.log_().mul_(ATTENTION_STEPS).add_(255.5).clamp_(1, 255).to(torch.uint8)
        earlier = self._earlier.clamp(min=0)
        self._attention += [levels[:, self._later, earlier], levels[:, earlier, self._later]]

    def vectors(self, kept_layers: list[int]) -> Tensor:
        states = torch.cat([self._states[layer] for layer in kept_layers], dim=1)
        return self._token_means @ states

    def attention(self) -> Tensor:
        return torch.cat(self._attention).permute(1, 2, 0).cpu() * (self._earlier >= 0)[..., None]
