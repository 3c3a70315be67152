"""A student encoder while it is trained: Transformers' BERT, with embeddings of categories."""

import json
from collections.abc import Iterable, Mapping
from functools import partial
from pathlib import Path

import numpy as np
import torch
from torch import Tensor, nn
from transformers import BertConfig, BertModel
from transformers.utils import logging

from corefinery.core.arrays import Floats
from corefinery.ml.encoders.encoding import kept_layers
from corefinery.ml.encoders.student import (
    CATEGORY_ROWS,
    CONFIG,
    GRAPH,
    TOKENIZER,
    StudentEncoder,
    StudentInput,
    own_token_vectors,
)
from corefinery.ml.encoders.student_graph import CATEGORIES, read_weights, write_graph
from corefinery.ml.encoders.windows import cut_windows, load_tokenizer
from corefinery.ml.torch_backend import TorchBackend, has_fast_bf16, is_plain_attention_faster

_NO_DROPOUT = {"hidden_dropout_prob": 0.0, "attention_probs_dropout_prob": 0.0}
"""A student sees each text about once, and on a CPU dropout would cost a quarter of its time."""


class TrainableEncoder(nn.Module):  # type: ignore[misc]
    def __init__(self, bert: BertModel, files: Mapping[str, bytes], categories: Tensor) -> None:
        super().__init__()
        self.bert, self.categories = bert, nn.Parameter(categories)
        # Most words are rare in any sample, and only the others would move.
        bert.embeddings.word_embeddings.requires_grad_(False)
        if is_plain_attention_faster():
            bert.set_attn_implementation("eager")
        self._files, self._tokenizer = files, load_tokenizer(files[TOKENIZER])
        self._backend = TorchBackend()
        self.to(self._backend.device)

    @classmethod
    def pretrained(cls, folder: Path, layers: int, category_kinds: int) -> "TrainableEncoder":
        config = json.loads((folder / CONFIG).read_bytes()) | {"num_hidden_layers": layers}
        # It would list the layers that are left out, and draw a bar for a moment's work.
        logging.set_verbosity_error()
        logging.disable_progress_bar()
        bert = BertModel.from_pretrained(
            folder, config=BertConfig(**config | _NO_DROPOUT), add_pooling_layer=False
        )
        files = {CONFIG: json.dumps(config).encode(), TOKENIZER: (folder / TOKENIZER).read_bytes()}
        categories = torch.zeros(category_kinds * CATEGORY_ROWS, config["hidden_size"])
        return cls(bert.float(), files, categories)

    @classmethod
    def from_student(cls, student: StudentEncoder) -> "TrainableEncoder":
        weights = {n: torch.from_numpy(w) for n, w in read_weights(student.files[GRAPH]).items()}
        categories = weights.pop(CATEGORIES)
        config = BertConfig(**json.loads(student.files[CONFIG]) | _NO_DROPOUT)
        bert = BertModel(config, add_pooling_layer=False)
        bert.load_state_dict(weights)
        return cls(bert, student.files, categories)

    def forward(self, document: StudentInput) -> Tensor:
        """[tokens, KEPT_LAYERS * width]"""
        backend, config, vectors = self._backend, self.bert.config, []
        for window in cut_windows(document.parse, self._tokenizer, config.max_position_embeddings):
            inputs = self.bert.embeddings.word_embeddings(backend.indices(window.pieces))
            inputs = inputs + backend.sum_rows(self.categories, document.category_rows(window))
            with torch.autocast(backend.device.type, torch.bfloat16, enabled=has_fast_bf16()):
                output = self.bert(inputs_embeds=inputs[None], output_hidden_states=True)
            layers = output.hidden_states[1:]
            states = torch.cat([layers[layer][0] for layer in kept_layers(len(layers))], 1)
            vectors.append(own_token_vectors(window, states.float(), backend))
        return torch.cat(vectors)

    def export(self, sample: Iterable[StudentInput]) -> StudentEncoder:
        """The sample sets the integer ranges, so it should be varied."""
        ranges: dict[str, tuple[Floats, Floats]] = {}

        def record(name: str, _: nn.Module, inputs: tuple[Tensor]) -> None:
            least, greatest = map(self._backend.numpy, inputs[0][0].float().aminmax(dim=0))
            low, high = ranges.get(name, (least, greatest))
            ranges[name] = np.minimum(low, least), np.maximum(high, greatest)

        hooks = [
            module.register_forward_pre_hook(partial(record, name))
            for name, module in self.bert.named_modules()
            if isinstance(module, nn.Linear)
        ]
        with torch.no_grad():
            for document in sample:
                self(document)
        for hook in hooks:
            hook.remove()
        tensors = {**self.bert.state_dict(), CATEGORIES: self.categories}
        weights = {name: self._backend.numpy(values) for name, values in tensors.items()}
        graph = write_graph(weights, ranges, json.loads(self._files[CONFIG]))
        return StudentEncoder({**self._files, GRAPH: graph})
