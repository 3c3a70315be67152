"""Appositions in speech, with synthetic speech for the recogniser's condition.

    python -m benchmarks.speech gum --folder speech-run --split test --one-in 12

Piper reads sentences aloud and wav2vec2 recognises them (`pip install piper-tts transformers`).
Every sentence with an apposition is read. Of the others, one in `--one-in` is drawn at random and
counts that many times, so that precision estimates the whole split's. The folder keeps the
encoder's states, the networks and the transcript, and a second run reuses them. Use a folder for
each choice of encoder and epochs.
"""

import argparse
import logging
import random
from collections.abc import Iterator
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple, get_args

import numpy as np
from scipy.signal import resample_poly

from corefinery.appositions.detect import bundled_detector
from corefinery.appositions.spoken.detector import spoken_detector
from corefinery.core.document import Document, Record, Split
from corefinery.core.resolution import Example
from corefinery.experiments.speech.alignment import align
from corefinery.experiments.speech.cases import Analyser
from corefinery.experiments.speech.encoder_states import EncoderStates
from corefinery.experiments.speech.evaluation import score_answers
from corefinery.experiments.speech.experiment import Corpus, Heard, heard_cases, run_experiment
from corefinery.experiments.speech.results import ASR, AUTOMATIC, SAME_PART
from corefinery.experiments.speech.settings import SpeechSettings
from corefinery.experiments.speech.systems import detecting
from corefinery.formats.reading import read_source
from corefinery.ml.encoders.registry import prepare_encoder
from corefinery.ml.encoders.settings import EncoderSettings
from corefinery.tasks.experiments.speech_report import write_report
from corefinery.training.bundled.transcript_models import obtain_networks
from corefinery.training.examples import read_examples
from corefinery.training.transcripts.jackknife import Jackknife
from corefinery.training.transcripts.reference import speak_split
from corefinery.training.transcripts.style import speak
from corefinery.training.transcripts.utterance import Documents, Utterance

VOICE = "rhasspy/piper-voices", "en/en_US/john/medium/en_US-john-medium.onnx"
RECOGNISER = "facebook/wav2vec2-base-960h"
RATE = 16_000
FRAME_SECONDS = 0.02


class Sentence(NamedTuple):
    recording: str
    document: str
    written: str
    utterance: Utterance
    weight: int


def draw_sentences(
    examples: list[Example], spoken: Documents, one_in: int, thin: int
) -> Iterator[Sentence]:
    for example in (example for example in examples if example.id in spoken):
        parse, bounds = example.parse, example.parse.sentence_bounds.tolist()
        ranges = pairwise(bounds)
        written = [parse.span_text(a, b) for a, b in ranges if speak(parse.words[a:b])]
        for number, (text, utterance) in enumerate(zip(written, spoken[example.id], strict=True)):
            recording = f"{example.id}-{number}"
            weight = 1 if utterance.pairs else one_in
            if random.Random(recording).random() < 1 / (weight * thin):
                yield Sentence(recording, example.id, text, utterance, weight)


class SyntheticSpeech:
    def __init__(self) -> None:
        import onnxruntime
        from huggingface_hub import hf_hub_download
        from piper import PiperVoice
        from transformers import AutoModelForCTC, AutoProcessor

        model = hf_hub_download(*VOICE)
        self._voice = PiperVoice.load(model, hf_hub_download(VOICE[0], f"{VOICE[1]}.json"))
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        self._voice.session = onnxruntime.InferenceSession(model, options)
        self._processor = AutoProcessor.from_pretrained(RECOGNISER)
        self._recogniser = AutoModelForCTC.from_pretrained(RECOGNISER).requires_grad_(False)

    def transcribe(self, sentence: Sentence) -> Iterator[str]:
        """CTM lines for what the recogniser hears."""
        for word in self._recognise(sentence.written):
            begins, ends = (word[f"{edge}_offset"] * FRAME_SECONDS for edge in ("start", "end"))
            yield f"{sentence.recording} A {begins:.2f} {ends - begins:.2f} {word['word']}\n"

    def _recognise(self, text: str) -> Any:
        chunks = [chunk.audio_float_array for chunk in self._voice.synthesize(text)]
        audio = resample_poly(np.concatenate([[0], *chunks]), RATE, self._voice.config.sample_rate)
        inputs = self._processor(np.pad(audio, RATE // 10), sampling_rate=RATE, return_tensors="pt")
        letters = self._recogniser(inputs.input_values.float()).logits[0].argmax(-1)
        return self._processor.tokenizer.decode(letters, output_word_offsets=True).word_offsets


def recognise(sentences: list[Sentence], ctm: Path) -> list[Heard]:
    """Add the sentences that the file lacks to it, and align them all."""

    def read() -> dict[str, Document]:
        outcomes = read_source(str(ctm)) if ctm.exists() else ()
        return {o.document.id: o.document for o in outcomes if isinstance(o, Record)}

    known = read()
    if missing := [sentence for sentence in sentences if sentence.recording not in known]:
        speech = SyntheticSpeech()
        for sentence in missing:
            with ctm.open("a", encoding="utf-8") as file:
                file.writelines(speech.transcribe(sentence))
    known, silence = read(), Document("", "")
    return [
        Heard(s.document, align([s.utterance], known.get(s.recording, silence)), s.weight)
        for s in sentences
    ]


def obtain_states(name: str, corpus: Corpus, folder: Path) -> EncoderStates:
    encoder = EncoderStates(prepare_encoder(EncoderSettings(name=name)))
    if folder.exists():
        encoder.add_saved(folder)
    else:
        encoder.of([u.words for part in corpus.values() for own in part.values() for u in own])
        encoder.save(folder)
    return encoder


def score_bundled(spoken: Documents, heard: list[Heard]) -> Iterator[str]:
    network, detector = spoken_detector()
    analyser = Analyser(Jackknife(network, {}), bundled_detector().lexicon)
    conditions = {AUTOMATIC: analyser.cases(spoken)[0]}
    if heard:
        conditions[SAME_PART] = heard_cases(analyser, heard, recognised=False)
        conditions[ASR] = heard_cases(analyser, heard, recognised=True)
    for name, cases in conditions.items():
        score = score_answers(cases, detecting(detector)(cases))["spans"]
        yield "{}: precision {:.1f}, recall {:.1f}, F {:.1f} ({:.1f}–{:.1f})".format(name, *score)


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("annotated")
    parser.add_argument("--folder", type=Path, required=True)
    parser.add_argument("--split", choices=("dev", "test"), default="dev")
    parser.add_argument("--one-in", type=int, default=1, help="0 leaves out the recogniser")
    parser.add_argument("--thin", type=int, default=1, help="read one in so many of that sample")
    parser.add_argument("--encoder", help="a pretrained encoder for the network to read")
    parser.add_argument("--epochs", type=int, default=SpeechSettings().epochs)
    parser.add_argument("--bundled", action="store_true", help="score only the bundled detector")
    return parser.parse_args()


def main() -> None:
    arguments = parse_arguments()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("corefinery").setLevel(logging.INFO)
    source, folder, split = arguments.annotated, arguments.folder, arguments.split
    needed = [split] if arguments.bundled else get_args(Split)
    examples = {name: read_examples(source, name, keep_trees=True) for name in needed}
    corpus: dict[Split, Documents] = {name: speak_split(own) for name, own in examples.items()}
    heard = []
    if arguments.one_in:
        folder.mkdir(parents=True, exist_ok=True)
        drawn = draw_sentences(examples[split], corpus[split], arguments.one_in, arguments.thin)
        heard = recognise(list(drawn), folder / f"{split}.ctm")
    if arguments.bundled:
        print(*score_bundled(corpus[split], heard), sep="\n")
        return
    name = arguments.encoder
    encoder = obtain_states(name, corpus, folder / "encoded") if name else None
    networks = obtain_networks(corpus["train"], folder, arguments.epochs, encoder)
    analyser = Analyser(networks, bundled_detector().lexicon)
    results = run_experiment(corpus, analyser, heard, SpeechSettings(split=split))
    print(write_report(results, Path(source).name, split, name))


if __name__ == "__main__":
    main()
