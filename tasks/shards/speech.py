"""The speech experiment's work. Its libraries are an extra, so they are imported on the worker."""

from collections.abc import Sequence
from typing import get_args

from corefinery.appositions.detect import bundled_detector
from corefinery.document import Document, Split
from corefinery.speech.cases import Analyser, Documents, training_utterances
from corefinery.speech.network import Network
from corefinery.speech.results import Results
from corefinery.speech.settings import SpeechSettings
from corefinery.storage.corpus import read_examples
from corefinery.storage.folders import local_folder, store_saved
from corefinery.storage.manifests import Manifest
from corefinery.tasks.shards.guard import Job

NETWORK_STAGE = "speech-network"


def train_one_network(
    job: Job,
    key: str,
    annotated: Manifest,
    source: str,
    name: str,
    epochs: int,
    start: Manifest | None,
) -> Manifest:
    from corefinery.speech.learning import train_network

    train = _read_corpus(job, annotated, source)["train"]
    network = train_network(
        training_utterances(train, name), epochs, _load_network(job, start) if start else None
    )
    folder = store_saved(job.workspace, "networks", network.save)
    return job.workspace.commit(Manifest(stage=NETWORK_STAGE, key=key, folder=folder))


def score_systems(
    job: Job,
    annotated: Manifest,
    source: str,
    networks: Sequence[Manifest],
    transcripts: Sequence[Document],
    settings: SpeechSettings,
) -> Results:
    from corefinery.speech.experiment import hear, run_experiment

    corpus, heard = hear(_read_corpus(job, annotated, source), transcripts)
    loaded = [_load_network(job, network) for network in networks]
    analyser = Analyser.of(loaded, corpus["train"], bundled_detector().lexicon)
    return run_experiment(corpus, analyser, heard, settings)


def _read_corpus(job: Job, annotated: Manifest, source: str) -> dict[Split, Documents]:
    from corefinery.speech.corpus import check_corpus, speak_split

    corpus: dict[Split, Documents] = {
        split: speak_split(read_examples(job.workspace, annotated, split))
        for split in get_args(Split)
    }
    check_corpus(corpus, source)
    return corpus


def _load_network(job: Job, network: Manifest) -> Network:
    with local_folder(job.workspace, network) as folder:
        return Network.load(folder)
