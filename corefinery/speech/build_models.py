"""Rebuild the bundled transcript models in `corefinery/data/speech`.

Run as `python -m corefinery.speech.build_models gum`.
"""

import argparse
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from corefinery.appositions.detect import bundled_detector
from corefinery.parsing.examples import read_examples
from corefinery.speech.backend import BUNDLED_MODELS
from corefinery.speech.cases import NETWORK_NAMES, Analyser, Documents, training_utterances
from corefinery.speech.corpus import check_corpus, speak_split
from corefinery.speech.encoder_states import EncoderStates
from corefinery.speech.learning import train_network
from corefinery.speech.network import Network
from corefinery.speech.pair_detector import train_pair_detector
from corefinery.speech.pair_features import find_candidates
from corefinery.speech.settings import SpeechSettings


def obtain_analyser(
    train: Documents, checkpoints: Path, epochs: int, encoder: EncoderStates | None = None
) -> Analyser:
    """Train the networks that the folder does not hold yet."""
    networks: list[Network] = []
    for name in NETWORK_NAMES:
        if not (checkpoints / name).exists():
            start = networks[0] if name == "full" else None
            network = train_network(training_utterances(train, name), epochs, start, encoder)
            network.save(checkpoints / name)
        networks.append(Network.load(checkpoints / name, encoder))
    return Analyser.of(networks, train, bundled_detector().lexicon)


def save_models(train: Documents, analyser: Analyser, folder: Path) -> None:
    candidates, gold = [], []
    for _, utterance, reading in analyser.read(train):
        candidates.append(find_candidates(reading, analyser.lexicon))
        gold.append(utterance.pairs)
    detector = train_pair_detector(candidates, gold)
    analyser.full.save(folder)
    detector.save(folder)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated", help="a source with trees, all mentions and appositions")
    parser.add_argument("--checkpoints", type=Path, help="keep and reuse the networks here")
    parser.add_argument("--output", type=Path, default=BUNDLED_MODELS, help="another folder")
    arguments = parser.parse_args()
    logging.basicConfig(level=logging.INFO, format="%(message)s")
    train = speak_split(read_examples(arguments.annotated, "train", keep_trees=True))
    check_corpus({"train": train}, arguments.annotated)
    with TemporaryDirectory() as scratch:
        analyser = obtain_analyser(
            train, arguments.checkpoints or Path(scratch), SpeechSettings().epochs
        )
    save_models(train, analyser, arguments.output)


if __name__ == "__main__":
    main()
