"""GUM has no audio, so Piper reads its sentences aloud for a recogniser: `pip install piper-tts`.

Every sentence with an apposition is read. Of the others, one in so many is drawn at random and
counts that many times, so that precision estimates the whole split's.
"""

import json
import random
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from itertools import pairwise
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from scipy.signal import resample_poly

from corefinery.core.arrays import Floats
from corefinery.core.batches import in_batches
from corefinery.core.document import Document, Record
from corefinery.core.resolution import Example
from corefinery.formats.reading import read_source
from corefinery.training.transcripts.style import speak
from corefinery.training.transcripts.utterance import Documents, Utterance

VOICE = "rhasspy/piper-voices", "en/en_US/john/medium/en_US-john-medium.onnx"
RATE = 16_000
FRAME_SECONDS = 0.02
SECONDS_BETWEEN_SENTENCES = 1.1
WORDS_A_RECORDING = 40
"""Sentences are added until there are so many words, which about fills Whisper's 30 seconds."""


class Recording(NamedTuple):
    """Some sentences of one document, which need not be consecutive."""

    id: str
    document: str
    written: Sequence[str]
    utterances: Sequence[Utterance]
    weight: int


def draw_recordings(
    examples: Sequence[Example], spoken: Documents, one_in: int
) -> Iterator[Recording]:
    for example in (example for example in examples if example.id in spoken):
        parse, ranges = example.parse, pairwise(example.parse.sentence_bounds.tolist())
        written = [parse.span_text(a, b) for a, b in ranges if speak(parse.words[a:b])]
        sentences = list(zip(written, spoken[example.id], strict=True))
        draw = random.Random(example.id)
        apposed = [each for each in sentences if each[1].pairs]
        others = [each for each in sentences if not each[1].pairs and draw.random() < 1 / one_in]
        for kind, weight, own in (("apposed", 1, apposed), ("other", one_in, others)):
            batches = in_batches(own, WORDS_A_RECORDING, lambda each: len(each[1].words))
            for number, batch in enumerate(batches):
                name = f"{example.id}-{kind}-{number}"
                texts, utterances = zip(*batch, strict=True)
                yield Recording(name, example.id, texts, utterances, weight)


def transcripts(
    recordings: Sequence[Recording], recogniser: str, folder: Path
) -> Iterator[Document]:
    """Each as corefinery reads the recogniser's file. The folder keeps those and the audio."""
    suffix, recognise = RECOGNISERS[recogniser]
    (folder / recogniser).mkdir(parents=True, exist_ok=True)
    for recording in recordings:
        sound, path = folder / f"{recording.id}.npy", folder / recogniser / (recording.id + suffix)
        if not sound.exists():
            np.save(sound, _read_aloud(recording.written))
        if not path.exists():
            path.write_text(recognise(np.load(sound)), "utf-8")
        outcomes = read_source(str(path)) if path.stat().st_size else ()
        yield next((o.document for o in outcomes if isinstance(o, Record)), Document("", ""))


def _read_aloud(sentences: Sequence[str]) -> Floats:
    rate = _voice().config.sample_rate
    parts = [np.zeros(rate // 10)]
    for sentence in sentences:
        parts += [chunk.audio_float_array for chunk in _voice().synthesize(sentence)]
        parts.append(np.zeros(int(rate * SECONDS_BETWEEN_SENTENCES)))
    return np.asarray(resample_poly(np.concatenate(parts), RATE, rate), dtype=np.float32)


@cache
def _voice() -> Any:
    import onnxruntime
    from huggingface_hub import hf_hub_download
    from piper import PiperVoice

    model = hf_hub_download(*VOICE)
    voice = PiperVoice.load(model, hf_hub_download(VOICE[0], f"{VOICE[1]}.json"))
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    voice.session = onnxruntime.InferenceSession(model, options)
    return voice


@cache
def _pretrained(kind: str, name: str) -> tuple[Any, Any]:
    """With 8-bit weights, which halve the time."""
    import torch
    import transformers

    model = getattr(transformers, kind).from_pretrained(name).float().requires_grad_(False)
    model = torch.ao.quantization.quantize_dynamic(
        model, {torch.nn.Linear: torch.ao.quantization.per_channel_dynamic_qconfig}
    )
    return transformers.AutoProcessor.from_pretrained(name), model


def _wav2vec2(audio: Floats) -> str:
    processor, model = _pretrained("AutoModelForCTC", "facebook/wav2vec2-base-960h")
    inputs = processor(audio, sampling_rate=RATE, return_tensors="pt")
    letters = model(inputs.input_values.float()).logits[0].argmax(-1)
    lines = []
    for word in processor.tokenizer.decode(letters, output_word_offsets=True).word_offsets:
        begins, ends = (word[f"{edge}_offset"] * FRAME_SECONDS for edge in ("start", "end"))
        lines.append(f"recording A {begins:.2f} {ends - begins:.2f} {word['word']}\n")
    return "".join(lines)


def _whisper(audio: Floats) -> str:
    processor, model = _pretrained("AutoModelForSpeechSeq2Seq", "openai/whisper-small")
    is_long = len(audio) > 30 * RATE
    inputs = processor(
        audio,
        sampling_rate=RATE,
        return_tensors="pt",
        return_attention_mask=True,
        truncation=False,
        padding="longest" if is_long else "max_length",
    )
    pieces = model.generate(**inputs, language="en", return_timestamps=is_long)
    text = processor.batch_decode(pieces, skip_special_tokens=True)[0].strip()
    return json.dumps(
        {"text": text, "segments": [{"text": text, "start": 0, "end": len(audio) / RATE}]}
    )


RECOGNISERS: dict[str, tuple[str, Callable[[Floats], str]]] = {
    "wav2vec2": (".ctm", _wav2vec2),
    "whisper": (".json", _whisper),
}
