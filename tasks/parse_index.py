"""Which stored shard holds each text's parse, or the reason why it has none."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
import pyarrow as pa
from numpy.typing import NDArray

from corefinery.core.arrays import Bools, Ints
from corefinery.storage.manifests import Manifest

_DIGEST = np.dtype("S32")
Digests = NDArray[np.bytes_]


class ParsedShard(NamedTuple):
    """A shard's manifest, with its digests apart. As strings, they would fill the driver."""

    manifest: Manifest
    digests: Digests

    @classmethod
    def of(cls, stored: Manifest) -> "ParsedShard":
        manifest = stored.model_copy(update={"details": {"failed": stored.details["failed"]}})
        return cls(manifest, np.array(stored.details["parsed"], _DIGEST))


@dataclass
class ParseIndex:
    """Of two shards with the same text, the one that is added later wins."""

    shards: list[Manifest] = field(default_factory=list)
    failed: dict[str, Manifest] = field(default_factory=dict)
    _digests: Digests = field(default_factory=lambda: np.zeros(1, _DIGEST))
    """Sorted. The first is empty, so that every search ends at some row."""
    _homes: Ints = field(default_factory=lambda: np.full(1, -1))

    def add(self, shards: Sequence[ParsedShard]) -> None:
        numbers = len(self.shards) + np.arange(len(shards))
        homes = np.append(self._homes, numbers.repeat([len(each.digests) for each in shards]))
        digests = np.concatenate([self._digests, *(each.digests for each in shards)])
        order = digests.argsort(kind="stable")
        self._digests, self._homes = digests[order], homes[order]
        for manifest, _ in shards:
            self.shards.append(manifest)
            self.failed |= dict.fromkeys(manifest.details["failed"], manifest)

    def place(self, digests: pa.ChunkedArray) -> tuple[Ints, Bools]:
        """Each digest's place in `shards`, or -1; and whether it is the first with that parse."""
        rows = np.concatenate([self._rows(chunk.to_pylist()) for chunk in digests.chunks])
        homes, is_first = self._homes[rows], np.zeros(len(rows), np.bool_)
        is_first[np.unique(rows, return_index=True)[1]] = True
        return homes, is_first & (homes >= 0)

    def outcome(self, digest: str) -> Manifest | None:
        """The shard that records a text's parse, or else its failure."""
        home: int = self._homes[self._rows([digest])].item()
        return self.shards[home] if home >= 0 else self.failed.get(digest)

    def forget(self, digest: str) -> None:
        """Drop the record that `outcome` gives."""
        [row] = self._rows([digest])
        if self._homes[row] >= 0:
            self._homes[row] = -1
        else:
            del self.failed[digest]

    def _rows(self, digests: Sequence[str]) -> Ints:
        """An unknown digest gets the first row, which has no home."""
        wanted = np.array(digests, _DIGEST)
        rows = self._digests.searchsorted(wanted, "right") - 1
        return np.where(self._digests[rows] == wanted, rows, 0)
