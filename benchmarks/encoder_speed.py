"""The int8 encoder against plain PyTorch in fp32, on one thread, and what int8 costs in F1.

python -m benchmarks.encoder_speed SOURCE [--model accurate] [--timed-documents 8]
"""

import argparse
import time
from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from tokenizers import Tokenizer
from transformers import AutoModel

from corefinery.core.parse import Parse
from corefinery.core.resolution import Example
from corefinery.ml.encoders.encoder import Encoder
from corefinery.ml.encoders.registry import EncoderRecord, find_encoder
from corefinery.ml.encoders.windows import cut_windows
from corefinery.resolvers.model import Model, load_model
from corefinery.resolvers.neural.candidates import Candidates
from corefinery.resolvers.neural.decoding import Decoder
from corefinery.resolvers.neural.resolver import NeuralResolver
from corefinery.resolvers.neural.scoring import score_document
from corefinery.scoring.scores import score_clusters
from corefinery.scoring.settings import ScoreSettings
from corefinery.training.examples import read_examples

BASELINE = "Transformers in fp32, the same layers and windows"


def plain_pytorch(folder: Path, layers: int) -> Callable[[Parse], object]:
    """It gives word pieces' states alone, where ours also pools them and keeps attention."""
    transformer = AutoModel.from_pretrained(folder, add_pooling_layer=False).eval()
    del transformer.encoder.layer[layers:]
    tokenizer = Tokenizer.from_file(str(folder / "tokenizer.json"))
    return lambda parse: [
        transformer(torch.from_numpy(window.pieces)[None])
        for window in cut_windows(parse, tokenizer, 512)
    ]


def report_speeds(encoders: dict[str, Callable[[Parse], object]], parses: Sequence[Parse]) -> None:
    """They take turns at each document, so that a change of load affects all alike."""
    seconds = dict.fromkeys(encoders, 0.0)
    for parse in parses:
        for name, encode in encoders.items():
            began = time.process_time()
            encode(parse)
            seconds[name] += time.process_time() - began
    tokens = sum(map(len, parses))
    for name, own in seconds.items():
        print(
            f"{name}: {tokens / own:.0f} tokens a CPU-second, {seconds[BASELINE] / own:.2f} times"
        )


def score(model: Model, encoder: Encoder, examples: Sequence[Example]) -> float:
    resolver, answers = model.linker, []
    assert isinstance(resolver, NeuralResolver)
    for example in examples:
        candidates = Candidates(example.parse, model.lexicon, resolver.vectors)
        scores = score_document(resolver.layers, candidates, encoder.encode_windows(example.parse))
        resolution = Decoder(scores)(resolver.decoding)
        answers.append((example.annotation.clusters, resolution.clusters(example.parse)))
    return score_clusters(answers, ScoreSettings(singletons="drop")).conll


def main() -> None:
    options = argparse.ArgumentParser(description=__doc__)
    options.add_argument("source")
    options.add_argument("--model", default="accurate")
    options.add_argument("--timed-documents", type=int, default=8)
    arguments = options.parse_args()
    torch.set_num_threads(1)
    torch.set_grad_enabled(False)
    model, examples = load_model(arguments.model), read_examples(arguments.source, "dev")
    assert isinstance(model.linker, NeuralResolver)
    record = model.linker.encoder.record
    assert isinstance(record, EncoderRecord)
    folder, layers = find_encoder(record), record.layers
    int8, fp32 = (Encoder(folder, layers, {}, int8=int8) for int8 in (True, False))
    timed = [example.parse for example in examples[: arguments.timed_documents]]
    report_speeds({BASELINE: plain_pytorch(folder, layers), "Ours in int8": int8.encode}, timed)
    for name, encoder in (("int8", int8), ("fp32", fp32)):
        print(f"CoNLL F1 on dev with {name}: {score(model, encoder, examples):.2f}", flush=True)


if __name__ == "__main__":
    main()
