"""Rebuild the bundled transcript models in `corefinery/data/speech`.

Run as `python -m corefinery.training.bundled.transcript_models gum reuters-21578`.
"""

import argparse
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from corefinery.appositions.detect import bundled_detector
from corefinery.appositions.spoken.detector import DETECTOR_FOLDER, find_candidates
from corefinery.parsing.transcripts.backend import BUNDLED_MODELS
from corefinery.parsing.transcripts.network import Network, UtteranceEncoder
from corefinery.training.appositions import train_spoken_detector
from corefinery.training.examples import parse_corpus, read_examples
from corefinery.training.transcripts.jackknife import NETWORK_NAMES, Jackknife, training_utterances
from corefinery.training.transcripts.learning import adapt_network, train_network
from corefinery.training.transcripts.reference import check_corpus, speak_split
from corefinery.training.transcripts.silver import label_corpus
from corefinery.training.transcripts.utterance import Documents

_EPOCHS = 12


def obtain_networks(
    train: Documents, checkpoints: Path, epochs: int, encoder: UtteranceEncoder | None = None
) -> Jackknife:
    """Train the networks that the folder does not hold yet."""
    networks: list[Network] = []
    for name in NETWORK_NAMES:
        if not (checkpoints / name).exists():
            start = networks[0] if name == "full" else None
            network = train_network(training_utterances(train, name), epochs, start, encoder)
            network.save(checkpoints / name)
        networks.append(Network.load(checkpoints / name, encoder))
    return Jackknife.of(networks, train)


def adapt_networks(train: Documents, corpus: str, checkpoints: Path) -> Jackknife:
    """Teach each network from the corpus too, unless the folder holds the result."""
    if missing := [
        name for name in NETWORK_NAMES if not (checkpoints / f"adapted-{name}").exists()
    ]:
        silver = list(label_corpus(parse_corpus(corpus), bundled_detector()))
        for name in missing:
            start = Network.load(checkpoints / name)
            network = adapt_network(start, training_utterances(train, name), silver)
            network.save(checkpoints / f"adapted-{name}")
    networks = [Network.load(checkpoints / f"adapted-{name}") for name in NETWORK_NAMES]
    return Jackknife.of(networks, train)


def save_detector(train: Documents, networks: Jackknife, folder: Path) -> None:
    candidates, gold = [], []
    for _, utterance, prediction in networks.predict(train):
        candidates.append(find_candidates(prediction, bundled_detector().lexicon))
        gold.append(utterance.pairs)
    detector = train_spoken_detector(candidates, gold)
    networks.full.save(folder)
    detector.save(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated", help="a source with trees, all mentions and appositions")
    parser.add_argument("corpus", nargs="?", default="reuters-21578", help="written text to label")
    parser.add_argument("--checkpoints", type=Path, help="keep and reuse the networks here")
    parser.add_argument("--output", type=Path, default=BUNDLED_MODELS, help="another folder")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    train = speak_split(read_examples(arguments.annotated, "train", keep_trees=True))
    check_corpus({"train": train}, arguments.annotated)
    with TemporaryDirectory() as scratch:
        checkpoints = arguments.checkpoints or Path(scratch)
        parsing = obtain_networks(train, checkpoints, _EPOCHS)
        detecting = adapt_networks(train, arguments.corpus, checkpoints)
    save_detector(train, detecting, arguments.output / DETECTOR_FOLDER)
    parsing.full.save(arguments.output)


if __name__ == "__main__":
    main()
