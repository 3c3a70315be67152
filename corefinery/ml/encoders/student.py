"""A small encoder as one 8-bit ONNX graph, which runs without PyTorch.

Besides word pieces it reads some categories of each piece's token, such as its letter case.
"""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from tokenizers import Tokenizer

from corefinery.core.arrays import Floats, Ints
from corefinery.core.parse import Parse
from corefinery.ml.backend import Array, Backend
from corefinery.ml.boosting import MAX_CATEGORIES
from corefinery.ml.encoders.windows import Window, cut_windows, load_tokenizer

CONFIG, GRAPH, TOKENIZER = "config.json", "model.onnx", "tokenizer.json"
CATEGORY_ROWS = MAX_CATEGORIES + 1
"""Each kind of category has a row for every value, and one for pieces outside any token."""

_SHORT_TOKENS = 48
"""Documents of up to this length are batched. A longer one keeps a core busy by itself."""
_BATCH_PIECES = 512


class StudentInput(NamedTuple):
    parse: Parse
    categories: Ints  # [tokens, kinds]

    def category_rows(self, window: Window) -> Ints:
        """[pieces, kinds]: positions in the table of category embeddings."""
        is_token = (window.owners >= 0)[:, None]
        values = np.where(is_token, self.categories[window.owners], MAX_CATEGORIES)
        return values + CATEGORY_ROWS * np.arange(values.shape[1])


def own_token_vectors(window: Window, states: Array, backend: Backend) -> Array:
    """The mean of each token's pieces, for the tokens that the window owns."""
    own = slice(window.own_first - window.first, None)
    first, after = window.piece_first[own], window.piece_after[own]
    totals = backend.take(states, first)
    for step in range(1, (after - first).max()):
        longer = np.flatnonzero(first + step < after)
        totals[longer] += backend.take(states, first[longer] + step)
    return totals / backend.array((after - first)[:, None])


@dataclass(frozen=True, eq=False)
class StudentEncoder:
    files: Mapping[str, bytes]

    @classmethod
    def load(cls, folder: Path) -> "StudentEncoder":
        return cls({name: (folder / name).read_bytes() for name in (CONFIG, GRAPH, TOKENIZER)})

    def save(self, folder: Path) -> None:
        folder.mkdir(exist_ok=True)
        for name, content in self.files.items():
            (folder / name).write_bytes(content)

    def encode_each(self, documents: Sequence[StudentInput]) -> Iterator[Iterable[Floats]]:
        """For each document, the vectors of each window's own tokens in turn.

        Only windows of equal length share a batch. With no padding and with fixed integer ranges,
        a document's vectors do not depend on its neighbours.
        """
        by_length: defaultdict[int, list[tuple[int, Window]]] = defaultdict(list)
        for place, document in enumerate(documents):
            if len(document.parse) <= _SHORT_TOKENS and len(own := [*self._windows(document)]) == 1:
                by_length[len(own[0].pieces)].append((place, own[0]))
        batch_of: dict[int, list[tuple[int, Window]]] = {}
        for length, members in by_length.items():
            size = max(_BATCH_PIECES // length, 1)
            for start in range(0, len(members), size):
                batch_of[members[start][0]] = members[start : start + size]

        ready: dict[int, Floats] = {}
        for place, document in enumerate(documents):
            if batch := batch_of.get(place):
                vectors = self._run([(documents[member], window) for member, window in batch])
                ready.update(zip(dict(batch), vectors, strict=True))
            yield [ready.pop(place)] if place in ready else self._encode_alone(document)

    def _encode_alone(self, document: StudentInput) -> Iterator[Floats]:
        for window in self._windows(document):
            yield from self._run([(document, window)])

    def _windows(self, document: StudentInput) -> Iterator[Window]:
        return cut_windows(document.parse, self._tokenizer, self._max_pieces)

    def _run(self, batch: Sequence[tuple[StudentInput, Window]]) -> list[Floats]:
        inputs = {
            "pieces": np.stack([window.pieces for _, window in batch]),
            "categories": np.stack([document.category_rows(window) for document, window in batch]),
        }
        (outputs,) = self._session.run(None, inputs)
        return [
            own_token_vectors(window, states, Backend())
            for (_, window), states in zip(batch, outputs, strict=True)
        ]

    @cached_property
    def _max_pieces(self) -> int:
        return int(json.loads(self.files[CONFIG])["max_position_embeddings"])

    @cached_property
    def _tokenizer(self) -> Tokenizer:
        return load_tokenizer(self.files[TOKENIZER])

    @cached_property
    def _session(self) -> Any:
        import onnxruntime

        options = onnxruntime.SessionOptions()
        # Processes use cores better than threads do, and idle threads would spin.
        options.intra_op_num_threads = options.inter_op_num_threads = 1
        # The graph is made of fused operators already, and plans for each new length pile up.
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.enable_mem_pattern = False
        return onnxruntime.InferenceSession(self.files[GRAPH], options, ["CPUExecutionProvider"])
