"""A parsed corpus as later stages take it: shards, each with its live documents."""

from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.core.tables import Row
from corefinery.storage.annotations import decode_annotations
from corefinery.storage.manifests import Manifest, StoredFile
from corefinery.storage.parses import decode_parses
from corefinery.storage.schemas import ANNOTATIONS, DOCUMENTS, PARSES, PLACEMENTS
from corefinery.storage.workspace import Workspace

_COLUMNS = ["document_id", "digest", "words"]


class Member(NamedTuple):
    """A document of the corpus."""

    id: str
    digest: str


@dataclass(frozen=True, eq=False)
class Shard:
    """One file of parses. It may also hold texts that are not, or no longer, in this corpus."""

    file: StoredFile
    documents: pa.Table
    """The members' `_COLUMNS`, in the source's order. As objects, they would fill the driver."""
    earlier: Manifest | None = None
    """What the stage that is reading it last made of it, if some of those rows may still hold."""

    @property
    def members(self) -> list[Member]:
        """Duplicate texts share a digest."""
        return list(map(Member, *(self.documents[name].to_pylist() for name in _COLUMNS[:2])))

    @property
    def member_words(self) -> list[int]:
        words: list[int] = self.documents["words"].to_pylist()
        return words

    @property
    def words(self) -> int:
        return sum(self.member_words)

    def only(self, digests: Iterable[str]) -> "Shard":
        """With one member for each of these texts, which it must hold, in their order."""
        rows = pc.index_in(
            pa.array(digests, pa.string()), self.documents["digest"].combine_chunks()
        )
        return Shard(self.file, self.documents.take(rows))

    def read_parses(self, workspace: Workspace) -> dict[str, Parse]:
        """The members' parses, by digest."""
        wanted = {member.digest for member in self.members}
        return dict(decode_parses(workspace.read_table(PARSES, [self.file]), wanted))

    def failure_rows(self, stage: str, reasons: Mapping[str, str]) -> list[Row]:
        """The members' rows of `failures`, from the reasons by digest."""
        failed = (
            member for member in (self.members if reasons else ()) if member.digest in reasons
        )
        return [(member.id, stage, "", reasons[member.digest]) for member in failed]


def list_shards(
    workspace: Workspace, corpus: Manifest, splits: Collection[str] | None = None
) -> list[Shard]:
    """The shards that hold the corpus's parsed documents, or those of some splits."""
    documents = workspace.read(corpus, DOCUMENTS, [*_COLUMNS, "split"])
    if splits is not None:
        documents = documents.filter(pc.is_in(documents["split"], pa.array(splits, pa.string())))
    placements = workspace.read(corpus, PLACEMENTS)
    numbers = pc.index_in(placements["shard"], pa.array(corpus.details["shards"], pa.string()))
    homes = numbers.take(pc.index_in(documents["digest"], placements["digest"].combine_chunks()))
    home = homes.fill_null(-1).to_numpy()
    order, files = np.argsort(home, kind="stable"), corpus.tables[PARSES.name]
    bounds = pairwise(np.searchsorted(home[order], np.arange(len(files) + 1)).tolist())
    documents = documents.select(_COLUMNS).combine_chunks()
    return [
        Shard(file, documents.take(order[first:after]))
        for file, (first, after) in zip(files, bounds, strict=True)
        if first < after
    ]


def read_examples(
    workspace: Workspace, annotated: Manifest, split: str, part: slice | None = None
) -> list[Example]:
    """One split's parsed documents with their labels, in the source's order; or a part of them."""
    shards = list_shards(workspace, annotated, [split])
    digests = dict(member for shard in shards for member in shard.members)
    documents = workspace.read(annotated, DOCUMENTS, ["document_id", "genre"]).to_pydict()
    listed = [row for row in zip(*documents.values(), strict=True) if row[0] in digests]
    genres = dict(listed[part or slice(None)])
    parses: dict[str, Parse] = {}
    for shard in shards:
        if own := [member.digest for member in shard.members if member.id in genres]:
            parses |= shard.only(own).read_parses(workspace)
    labels = workspace.read(annotated, ANNOTATIONS)
    wanted = pc.is_in(labels["document_id"], pa.array(list(genres), pa.string()))
    annotations = decode_annotations(labels.filter(wanted))
    return [
        Example(id, genre, parses[digests[id]], annotations[id]) for id, genre in genres.items()
    ]
