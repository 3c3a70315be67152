"""The encoder's output for training, cached by document, so that a network retrains in minutes."""

from collections.abc import Iterator

import safetensors.numpy

from corefinery.core.parse import Parse
from corefinery.ml.encoders.encoding import Encoding, digest_input
from corefinery.ml.encoders.registry import load_encoder
from corefinery.resolvers.neural.encoders import Frozen, StoredEncodings
from corefinery.storage.corpus import list_shards
from corefinery.storage.folders import store_saved
from corefinery.storage.manifests import Manifest, make_key
from corefinery.tasks.runtime.fanout import Work
from corefinery.tasks.runtime.guard import Job
from corefinery.tasks.runtime.reporting import (
    Progress,
)
from corefinery.tasks.runtime.session import current_session
from corefinery.tasks.runtime.stage import (
    obtain_shards,
)

VERSION = 1
"""Raise it whenever the encodings change."""
KIND = "encode"
FILE = "encoding.safetensors"


def encode_annotated(annotated: Manifest, encoder: Frozen) -> tuple[StoredEncodings, list[str]]:
    """Encode the train and dev documents that are new. Also returns the ids of the artifacts."""
    workspace = current_session().workspace
    work = {
        _key(parse, encoder): Work((parse, encoder), len(parse))
        for shard in list_shards(workspace, annotated, ("train", "dev"))
        for parse in shard.read_parses(workspace).values()
    }
    manifests = obtain_shards("Encoding", KIND, encode_document, work)
    files = {manifest.key: manifest.folder[FILE] for manifest in manifests}

    def read(parse: Parse) -> Encoding:
        """Called anew each epoch, so that memory does not follow the corpus."""
        return Encoding(**safetensors.numpy.load(workspace.read_file(files[_key(parse, encoder)])))

    return StoredEncodings(encoder, read, _track_epochs), [manifest.id for manifest in manifests]


def _track_epochs(epochs: int) -> Iterator[int]:
    progress = Progress("Training the network", epochs, "epochs")
    for epoch in range(epochs):
        yield epoch
        progress.advance(1)


def _key(parse: Parse, encoder: Frozen) -> str:
    return make_key(VERSION, *encoder.identity, digest_input(parse))


def encode_document(job: Job, key: str, parse: Parse, encoder: Frozen) -> Manifest:
    """On a worker: commit one document's encoding."""
    encoding = load_encoder(encoder.record, encoder.adapters).encode(parse)
    folder = store_saved(job.workspace, "encodings", lambda home: encoding.save(home / FILE))
    settings = {"encoder": encoder.record.name, "layers": encoder.record.layers}
    return job.workspace.commit(Manifest(stage=KIND, key=key, settings=settings, folder=folder))
