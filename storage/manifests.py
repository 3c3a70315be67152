"""A manifest says what one artifact holds and what it was made from."""

import hashlib
import json
import re
from collections.abc import Iterator
from datetime import UTC, datetime
from typing import Any

from pydantic import BaseModel, ConfigDict, Field

FORMAT_VERSION = 1
_SEAL = re.compile(rb'(.*),"seal":"(.{32})"}', re.DOTALL)


class Stored(BaseModel):
    """A JSON object in a workspace. Fields that a later release adds are ignored."""

    model_config = ConfigDict(frozen=True)


class StoredFile(Stored):
    path: str
    """Relative to the workspace. Never written twice."""
    size: int
    checksum: str
    rows: int = 0


class Manifest(Stored):
    format_version: int = FORMAT_VERSION
    stage: str
    key: str
    """Hash of the stage's version, its settings, and the content of its inputs."""
    created: datetime = Field(default_factory=lambda: datetime.now(UTC))
    settings: dict[str, Any] = {}
    inputs: dict[str, str] = {}
    """The artifacts that it was made from, by role. Lineage only: it is usable without them."""
    parts: list[str] = []
    """The shard artifacts that it consists of or would be updated from. Keep them with it."""
    tables: dict[str, list[StoredFile]] = {}
    folder: dict[str, StoredFile] = {}
    """A model's or lexicon's files, by their path in its folder."""
    details: dict[str, Any] = {}
    """Counts and digests that are particular to the stage."""

    @property
    def id(self) -> str:
        return f"{self.stage}/{self.key}"

    @property
    def size(self) -> int:
        return sum(file.size for file in self.files())

    def files(self) -> Iterator[StoredFile]:
        for files in self.tables.values():
            yield from files
        yield from self.folder.values()

    def rows(self, table: str) -> int:
        return sum(file.rows for file in self.tables.get(table, ()))


def checksum(content: bytes) -> str:
    return hashlib.blake2b(content, digest_size=16).hexdigest()


def sealed(value: Stored) -> bytes:
    """Its JSON, with a last field that is the checksum of all before it."""
    fields = value.model_dump_json().encode().removesuffix(b"}")
    return fields + f',"seal":"{checksum(fields)}"}}'.encode()


def has_broken_seal(content: bytes) -> bool:
    """Files of earlier releases have no seal."""
    found = _SEAL.fullmatch(content)
    return found is not None and checksum(found[1]).encode() != found[2]


def make_key(*ingredients: object) -> str:
    """Hash JSON values, identically in every process."""
    return checksum(json.dumps(ingredients, sort_keys=True).encode())
