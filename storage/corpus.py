"""A parsed corpus as later stages take it: shards, each with its live documents."""

from collections.abc import Collection
from dataclasses import dataclass, field
from typing import NamedTuple

from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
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

    @property
    def words(self) -> int:
        return sum(self.member_words)

    def read_parses(self, workspace: Workspace) -> dict[str, Parse]:
        """The members' parses, by digest."""
        wanted = {member.digest for member in self.members}
        return dict(decode_parses(workspace.read_table(PARSES, [self.file]), wanted))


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


def read_examples(workspace: Workspace, annotated: Manifest, split: str) -> list[Example]:
    """One split's parsed documents with their labels, in the source's order."""
    annotations = decode_annotations(workspace.read(annotated, ANNOTATIONS))
    parses: dict[str, Parse] = {}
    for shard in list_shards(workspace, annotated, [split]):
        by_digest = shard.read_parses(workspace)
        parses |= {member.id: by_digest[member.digest] for member in shard.members}
    documents = workspace.read(annotated, DOCUMENTS, ["document_id", "genre"]).to_pydict()
    return [
        Example(document_id, genre, parses[document_id], annotations[document_id])
        for document_id, genre in zip(*documents.values(), strict=True)
        if document_id in parses
    ]
