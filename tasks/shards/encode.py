"""Run the encoder over one document."""

from corefinery.core.parse import Parse
from corefinery.ml.encoders.registry import EncoderRecord, load_encoder
from corefinery.storage.folders import store_saved
from corefinery.storage.manifests import Manifest
from corefinery.tasks.shards.guard import Job

STAGE = "encode"
FILE = "encoding.safetensors"


def encode_document(job: Job, key: str, parse: Parse, encoder: EncoderRecord) -> Manifest:
    encoding = load_encoder(encoder).encode(parse)
    folder = store_saved(job.workspace, "encodings", lambda home: encoding.save(home / FILE))
    settings = {"encoder": encoder.name, "layers": encoder.layers}
    return job.workspace.commit(Manifest(stage=STAGE, key=key, settings=settings, folder=folder))
