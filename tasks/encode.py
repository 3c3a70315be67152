"""The encoder's output for training, cached by document, so that a head retrains in minutes."""

from collections.abc import Iterator

import safetensors.numpy

from corefinery.core.parse import Parse
from corefinery.ml.encoders.encoding import Encoding, digest_input
from corefinery.ml.encoders.registry import EncoderRecord
from corefinery.resolvers.neural.plan import HeadPlan, HeadTraining
from corefinery.storage.corpus import list_shards
from corefinery.storage.manifests import make_key
from corefinery.tasks.fanout import Work
from corefinery.tasks.reporting import Progress
from corefinery.tasks.session import current_session
from corefinery.tasks.shards.encode import FILE, STAGE, encode_document
from corefinery.tasks.stage import obtain_shards
from corefinery.tasks.versions import VERSIONS


def encode_annotated(plan: HeadPlan) -> tuple[HeadTraining, list[str]]:
    """Encode the train and dev documents that are new. Also returns the ids of the artifacts."""
    session = current_session()
    workspace, encoder = session.workspace, plan.encoder
    work = {
        _key(parse, encoder): Work((parse, encoder), len(parse))
        for shard in list_shards(workspace, session.artifacts["annotated"], ("train", "dev"))
        for parse in shard.read_parses(workspace).values()
    }
    manifests = obtain_shards("Encoding", STAGE, encode_document, work)
    files = {manifest.key: manifest.folder[FILE] for manifest in manifests}

    def read(parse: Parse) -> Encoding:
        """Called anew each epoch, so that memory does not follow the corpus."""
        return Encoding(**safetensors.numpy.load(workspace.read_file(files[_key(parse, encoder)])))

    return HeadTraining(plan, read, _track_epochs), [manifest.id for manifest in manifests]


def _track_epochs(epochs: int) -> Iterator[int]:
    progress = Progress("Training the head", epochs, "epochs")
    for epoch in range(epochs):
        yield epoch
        progress.advance(1)


def _key(parse: Parse, encoder: EncoderRecord) -> str:
    return make_key(VERSIONS[STAGE], encoder.digest, encoder.layers, digest_input(parse))
