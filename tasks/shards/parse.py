"""Parse one shard of texts."""

import asyncio
from functools import cache

from pydantic import TypeAdapter

from corefinery.core.document import Document
from corefinery.core.errors import CorefineryError
from corefinery.parsing.parser import Parser
from corefinery.parsing.registry import load_parser, prepare_parser
from corefinery.parsing.settings import ParserSettings
from corefinery.storage.folders import cached_folder
from corefinery.storage.manifests import Manifest, StoredFile, make_key
from corefinery.storage.parses import encode_parses
from corefinery.storage.schemas import PARSES
from corefinery.tasks.shards.guard import Job
from corefinery.tasks.versions import VERSIONS

STAGE = "parse-shard"
TEXTS = TypeAdapter(dict[str, Document])
"""The scratch file in which a shard's documents, by digest, reach the worker."""


def shard_settings(fingerprint: str) -> dict[str, object]:
    """What a stored parse must match, besides its text, to be reused."""
    return {"version": VERSIONS["parse"], "parser": fingerprint}


def parse_shard(
    job: Job, texts: StoredFile, settings: ParserSettings, fingerprint: str, model: Manifest | None
) -> Manifest:
    if model:
        settings = settings.model_copy(update={"model": str(cached_folder(job.workspace, model))})
    parser = matching_parser(settings, fingerprint)
    documents = TEXTS.validate_json(job.workspace.read_file(texts))
    parses, reasons = job.guard(
        {digest: len(document.text) for digest, document in documents.items()},
        lambda digests: parser.parse(documents[digest] for digest in digests),
    )
    key = make_key(shard_settings(fingerprint), list(documents))
    rows = encode_parses(key, parses)
    manifest = Manifest(
        stage=STAGE,
        key=key,
        settings=shard_settings(fingerprint),
        tables={PARSES.name: [job.workspace.write_table(PARSES, rows)]},
        details={"parsed": list(parses), "failed": reasons},
    )
    return job.workspace.commit(manifest)


async def load_ahead(settings: ParserSettings, fingerprint: str) -> None:
    """Load the parser while the driver is still reading, or waiting for Prefect."""
    await asyncio.to_thread(matching_parser, settings, fingerprint)


@cache
def matching_parser(settings: ParserSettings, fingerprint: str) -> Parser:
    """Load the parser, fetching its model if this machine lacks it."""
    if (found := prepare_parser(settings)) != fingerprint:
        raise CorefineryError(
            f"A worker has the parser {found}, but this machine has {fingerprint}. "
            "Install the same model on both."
        )
    return load_parser(settings)
