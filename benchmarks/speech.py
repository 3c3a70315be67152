"""The paper's experiment, with synthetic speech and wav2vec2 for the recogniser's condition.

    python -m benchmarks.speech gum --folder speech-run --split test --one-in 12

The folder keeps the encoder's states, the networks and the transcripts, and a second run reuses
them. Use a folder for each choice of encoder and epochs.
"""

import argparse
import logging
from pathlib import Path
from typing import get_args

from benchmarks.synthetic_speech import draw_recordings, transcripts
from corefinery.appositions.detect import bundled_detector
from corefinery.core.document import Split
from corefinery.experiments.speech.alignment import align
from corefinery.experiments.speech.cases import Analyser
from corefinery.experiments.speech.encoder_states import EncoderStates
from corefinery.experiments.speech.experiment import Corpus, Heard, run_experiment
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.ml.encoders.registry import prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.tasks.experiments.speech_report import write_report
from corefinery.training.bundled.transcript_models import obtain_networks
from corefinery.training.examples import read_examples
from corefinery.training.transcripts.reference import speak_split
from corefinery.training.transcripts.utterance import Documents


def obtain_states(name: str, corpus: Corpus, folder: Path) -> EncoderStates:
    encoder = EncoderStates(prepare_encoder(EncoderSettings(name=name)))
    if folder.exists():
        encoder.add_saved(folder)
    else:
        encoder.of([u.words for part in corpus.values() for own in part.values() for u in own])
        encoder.save(folder)
    return encoder


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated")
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--one-in", type=int, default=1, help="0 leaves out the recogniser")
    parser.add_argument("--encoder", help="a pretrained encoder for the network to read")
    parser.add_argument("--epochs", type=int, default=SpeechSettings().epochs)
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("corefinery").setLevel(logging.INFO)
    source, folder, split = arguments.annotated, arguments.folder, arguments.split
    examples = {name: read_examples(source, name, keep_trees=True) for name in get_args(Split)}
    corpus: dict[Split, Documents] = {name: speak_split(own) for name, own in examples.items()}
    heard = []
    if arguments.one_in:
        drawn = list(draw_recordings(examples[split], corpus[split], arguments.one_in))
        heard = [
            Heard(each.document, align(each.utterances, transcript), each.weight)
            for each, transcript in zip(drawn, transcripts(drawn, "wav2vec2", folder), strict=True)
        ]
    name = arguments.encoder
    encoder = obtain_states(name, corpus, folder / "encoded") if name else None
    networks = obtain_networks(corpus["train"], folder, arguments.epochs, encoder)
    analyser = Analyser(networks, bundled_detector().lexicon)
    results = run_experiment(corpus, analyser, heard, SpeechSettings(split=split))
    print(write_report(results, Path(source).name, split, name))


if __name__ == "__main__":
    main()
