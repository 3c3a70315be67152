"""The speech experiment's work. Its libraries are an extra, so they are imported on the worker."""

from collections.abc import Sequence
from typing import NamedTuple, get_args

from corefinery.appositions.detect import bundled_detector
from corefinery.core.document import Document, Split
from corefinery.experiments.speech.cases import Analyser
from corefinery.experiments.speech.encoder_states import EncoderStates
from corefinery.experiments.speech.results import Results
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.ml.encoders.registry import EncoderRecord
from corefinery.parsing.transcripts.network import Network
from corefinery.storage.corpus import read_examples
from corefinery.storage.folders import local_folder, store_saved
from corefinery.storage.manifests import Manifest
from corefinery.tasks.runtime.guard import Job
from corefinery.training.transcripts.jackknife import Jackknife, training_utterances
from corefinery.training.transcripts.utterance import Documents

NETWORK_STAGE = "speech-network"
STATES_STAGE = "speech-states"
STATES_PARTS = 8


class Encoded(NamedTuple):
    """An encoder, and the artifacts that hold its states of the annotated source."""

    record: EncoderRecord
    parts: Sequence[Manifest]


def encode_part(
    job: Job, key: str, annotated: Manifest, record: EncoderRecord, part: int
) -> Manifest:
    from corefinery.training.transcripts.reference import speak_split

    encoder = EncoderStates(record)
    for split in get_args(Split):
        examples = read_examples(job.workspace, annotated, split, slice(part, None, STATES_PARTS))
        encoder.of([u.words for own in speak_split(examples).values() for u in own])
    folder = store_saved(job.workspace, "encodings", encoder.save)
    return job.workspace.commit(Manifest(stage=STATES_STAGE, key=key, folder=folder))


def train_one_network(
    job: Job,
    key: str,
    annotated: Manifest,
    source: str,
    name: str,
    epochs: int,
    start: Manifest | None,
    encoded: Encoded | None,
) -> Manifest:
    from corefinery.training.transcripts.learning import train_network

    train = _read_corpus(job, annotated, source)["train"]
    encoder = _load_states(job, encoded) if encoded else None
    earlier = _load_network(job, start, encoder) if start else None
    network = train_network(training_utterances(train, name), epochs, earlier, encoder)
    folder = store_saved(job.workspace, "networks", network.save)
    return job.workspace.commit(Manifest(stage=NETWORK_STAGE, key=key, folder=folder))


def score_systems(
    job: Job,
    annotated: Manifest,
    source: str,
    networks: Sequence[Manifest],
    encoded: Encoded | None,
    transcripts: Sequence[Document],
    settings: SpeechSettings,
) -> Results:
    from corefinery.experiments.speech.experiment import hear, run_experiment

    corpus, heard = hear(_read_corpus(job, annotated, source), transcripts)
    encoder = _load_states(job, encoded) if encoded else None
    loaded = [_load_network(job, network, encoder) for network in networks]
    analyser = Analyser(Jackknife.of(loaded, corpus["train"]), bundled_detector().lexicon)
    return run_experiment(corpus, analyser, heard, settings)


def _read_corpus(job: Job, annotated: Manifest, source: str) -> dict[Split, Documents]:
    from corefinery.training.transcripts.reference import check_corpus, speak_split

    corpus: dict[Split, Documents] = {
        split: speak_split(read_examples(job.workspace, annotated, split))
        for split in get_args(Split)
    }
    check_corpus(corpus, source)
    return corpus


def _load_states(job: Job, encoded: Encoded) -> EncoderStates:
    encoder = EncoderStates(encoded.record)
    for part in encoded.parts:
        with local_folder(job.workspace, part) as folder:
            encoder.add_saved(folder)
    return encoder


def _load_network(job: Job, network: Manifest, encoder: EncoderStates | None) -> Network:
    with local_folder(job.workspace, network) as folder:
        return Network.load(folder, encoder)
