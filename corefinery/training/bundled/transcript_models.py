"""Rebuild the bundled transcript parser in `corefinery/data/speech`.

Run as `python -m corefinery.training.bundled.transcript_models gum`.
"""

import argparse
import logging
from pathlib import Path
from tempfile import TemporaryDirectory

from corefinery.parsing.transcripts.backend import BUNDLED_MODELS
from corefinery.parsing.transcripts.network import Network, UtteranceEncoder
from corefinery.training.examples import read_examples
from corefinery.training.transcripts.jackknife import NETWORK_NAMES, Jackknife, training_utterances
from corefinery.training.transcripts.learning import train_network
from corefinery.training.transcripts.reference import check_corpus, speak_split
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
        checkpoints = arguments.checkpoints or Path(scratch)
        parsing = obtain_networks(train, checkpoints, _EPOCHS)
    parsing.full.save(arguments.output)


if __name__ == "__main__":
    main()
