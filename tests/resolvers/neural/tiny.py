"""A tiny encoder with random weights, saved as Hugging Face saves one."""

import json
from importlib.util import find_spec

import numpy as np
import pytest
import safetensors.numpy

from corefinery.ml.encoders.registry import PACKAGES

WIDTH, HEADS, LAYERS, MAX_PIECES, VOCABULARY = 32, 2, 3, 160, 700
_TEXT = 2 * "She said that he sold the firm, and they told us it was on their list. "


def skip_without_extra():
    """Call before importing the modules that need it."""
    if not all(map(find_spec, PACKAGES)):
        pytest.skip("needs corefinery[neural]", allow_module_level=True)


def save_tiny_encoder(folder, model_type="roberta"):
    folder.mkdir(parents=True, exist_ok=True)
    positions = MAX_PIECES + 2 * (model_type != "bert")
    config = {
        "model_type": model_type, "hidden_size": WIDTH, "num_attention_heads": HEADS,
        "num_hidden_layers": LAYERS, "intermediate_size": 2 * WIDTH, "hidden_act": "gelu",
        "max_position_embeddings": positions, "vocab_size": VOCABULARY, "type_vocab_size": 1,
        "pad_token_id": 1, "layer_norm_eps": 1e-5,
    }  # fmt: skip
    (folder / "config.json").write_text(json.dumps(config))
    prefix = "bert." if model_type == "bert" else "roberta."
    weights = {prefix + name: values for name, values in _weights(positions).items()}
    safetensors.numpy.save_file(weights, folder / "model.safetensors", {"format": "pt"})
    _tokenizer(model_type).save(str(folder / "tokenizer.json"))
    return folder


def _weights(positions):
    random, weights = np.random.default_rng(0), {}

    def add(name, shape, mean=0.0, deviation=0.1):
        weights[name] = random.normal(mean, deviation, shape).astype(np.float32)

    norms = ["embeddings"]
    for table, size in {"word": VOCABULARY, "position": positions, "token_type": 1}.items():
        add(
            f"embeddings.{table}_embeddings.weight", (size, WIDTH), 0, 1 if table == "word" else 0.1
        )
    for layer in (f"encoder.layer.{number}" for number in range(LAYERS)):
        shapes = {f"attention.self.{role}": (WIDTH, WIDTH) for role in ("query", "key", "value")}
        shapes["attention.output.dense"] = WIDTH, WIDTH
        shapes["intermediate.dense"] = 2 * WIDTH, WIDTH
        shapes["output.dense"] = WIDTH, 2 * WIDTH
        for name, shape in shapes.items():
            add(f"{layer}.{name}.weight", shape, deviation=0.15)
            add(f"{layer}.{name}.bias", shape[0])
        norms += [f"{layer}.attention.output", f"{layer}.output"]
    for name in norms:
        add(f"{name}.LayerNorm.weight", WIDTH, mean=1)
        add(f"{name}.LayerNorm.bias", WIDTH)
    return weights


def _tokenizer(model_type):
    from tokenizers import BertWordPieceTokenizer, ByteLevelBPETokenizer, processors

    is_bert = model_type == "bert"
    tokenizer = BertWordPieceTokenizer() if is_bert else ByteLevelBPETokenizer()
    symbols = ["<s>", "<pad>", "</s>", "[UNK]"]
    tokenizer.train_from_iterator([_TEXT], VOCABULARY, show_progress=False, special_tokens=symbols)
    processor = processors.BertProcessing if is_bert else processors.RobertaProcessing
    tokenizer.post_processor = processor(("</s>", 2), ("<s>", 0))
    return tokenizer
