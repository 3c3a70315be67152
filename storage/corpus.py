"""A parsed corpus as later stages take it: shards, each with its live documents."""

from collections.abc import Collection, Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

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


class Member(NamedTuple):
    """A document of the corpus."""

    id: str
    digest: str


@dataclass(frozen=True)
class Shard:
    """One file of parses. It may also hold texts that are not, or no longer, in this corpus."""

    file: StoredFile
    members: list[Member] = field(default_factory=list)
    """In the source's order. Duplicate texts share a digest."""
    member_words: list[int] = field(default_factory=list)
    earlier: Manifest | None = None
    """What the stage that is reading it last made of it, if some of those rows may still hold."""

    @property
    def words(self) -> int:
        return sum(self.member_words)

    def read_parses(self, workspace: Workspace) -> dict[str, Parse]:
        """The members' parses, by digest."""
        wanted = {member.digest for member in self.members}
        return dict(decode_parses(workspace.read_table(PARSES, [self.file]), wanted))

    def failure_rows(self, stage: str, reasons: Mapping[str, str]) -> list[Row]:
        """The members' rows of `failures`, from the reasons by digest."""
        failed = (member for member in self.members if member.digest in reasons)
        return [(member.id, stage, "", reasons[member.digest]) for member in failed]


def list_shards(
    workspace: Workspace, corpus: Manifest, splits: Collection[str] | None = None
) -> list[Shard]:
    """The shards that hold the corpus's parsed documents, or those of some splits."""
    files = dict(zip(corpus.details["shards"], corpus.tables[PARSES.name], strict=True))
    shards = {key: Shard(file) for key, file in files.items()}
    placements = workspace.read(corpus, PLACEMENTS)
    homes = map(shards.__getitem__, placements["shard"].to_pylist())
    shard_of = dict(zip(placements["digest"].to_pylist(), homes, strict=True))
    documents = workspace.read(corpus, DOCUMENTS, ["document_id", "digest", "split", "words"])
    columns = documents.to_pydict().values()
    for document_id, digest, split, words in zip(*columns, strict=True):
        if digest in shard_of and (splits is None or split in splits):
            shard_of[digest].members.append(Member(document_id, digest))
            shard_of[digest].member_words.append(words)
    return [shard for shard in shards.values() if shard.members]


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
        if members := [member for member in shard.members if member.id in genres]:
            parses |= Shard(shard.file, members).read_parses(workspace)
    labels = workspace.read(annotated, ANNOTATIONS)
    wanted = pc.is_in(labels["document_id"], pa.array(list(genres), pa.string()))
    annotations = decode_annotations(labels.filter(wanted))
    return [
        Example(id, genre, parses[digests[id]], annotations[id]) for id, genre in genres.items()
    ]
