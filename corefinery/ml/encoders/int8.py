"""A linear layer in 8-bit integers, which a CPU multiplies about twice as fast as floats."""

from functools import cache

import numpy as np
import onnxruntime
import torch
from onnx import TensorProto, helper, numpy_helper
from torch import Tensor

_WEIGHT_RANGE = 63
"""Seven bits: without VNNI, x86 adds pairs of products in 16 bits, which eight would overflow."""


class Int8Linear:
    """Scales each row of the input on its own, so a result does not depend on the rest of a batch.

    A few of a transformer's channels are tens of times larger than the others, and would use up
    the whole range. Inputs are therefore centred, and part of each channel's size moves into the
    weights, as in SmoothQuant (Xiao et al., 2023). `sample` is typical input.
    """

    def __init__(self, weight: Tensor, bias: Tensor, sample: Tensor) -> None:
        centre = sample.mean(0)
        size = (sample - centre).abs().amax(0)
        smoothing = size.clamp(min=size.median()).clamp(min=1e-6).sqrt()
        self._scale, self._shift = 1 / smoothing, -centre / smoothing
        self._bias = bias + weight @ centre
        weight = weight * smoothing
        steps = weight.abs().amax(1).clamp(min=1e-12) / _WEIGHT_RANGE
        rounded = (weight / steps[:, None]).round_()
        self._sums = rounded.sum(1) * steps
        self._session = _product(rounded.to(torch.int8), steps)

    def __call__(self, inputs: Tensor) -> Tensor:
        inputs = torch.addcmul(self._shift, inputs, self._scale)
        least = inputs.amin(1, keepdim=True)
        steps = inputs.sub_(least).amax(1, keepdim=True).clamp(min=1e-12) / 255
        (product,) = self._session.run(None, {"inputs": inputs.div_(steps).numpy()})
        product = torch.from_numpy(product)
        return torch.addcmul(self._bias, product, steps, out=product).addcmul_(least, self._sums)


def _product(weight: Tensor, steps: Tensor) -> onnxruntime.InferenceSession:
    """Round inputs and multiply them. PyTorch's own integer kernels are deprecated."""
    constants = {
        "weight": weight.T.contiguous().numpy(),
        "steps": steps.numpy(),
        "one": np.array(1, dtype=np.float32),
        "zero_point": np.array(0, dtype=np.uint8),
    }
    factors = ["rounded", "weight", "one", "steps", "zero_point"]
    graph = helper.make_graph(
        [
            helper.make_node("QuantizeLinear", ["inputs", "one", "zero_point"], ["rounded"]),
            helper.make_node("MatMulIntegerToFloat", factors, ["product"], domain="com.microsoft"),
        ],
        "product",
        [helper.make_tensor_value_info("inputs", TensorProto.FLOAT, [None, weight.shape[1]])],
        [helper.make_tensor_value_info("product", TensorProto.FLOAT, [None, weight.shape[0]])],
        [numpy_helper.from_array(value, name) for name, value in constants.items()],
    )
    versions = [helper.make_opsetid("", 17), helper.make_opsetid("com.microsoft", 1)]
    model = helper.make_model(graph, ir_version=9, opset_imports=versions)
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = torch.get_num_threads()
    # Every layer has a session. Spinning threads and private arenas would add up across them.
    options.add_session_config_entry("session.intra_op.allow_spinning", "0")
    options.add_session_config_entry("session.use_env_allocators", "1")
    _register_shared_arena()
    return onnxruntime.InferenceSession(
        model.SerializeToString(), options, providers=["CPUExecutionProvider"]
    )


@cache
def _register_shared_arena() -> None:
    kind, memory = onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, onnxruntime.OrtMemType.DEFAULT
    onnxruntime.create_and_register_allocator(
        onnxruntime.OrtMemoryInfo("Cpu", kind, 0, memory), onnxruntime.OrtArenaCfg({})
    )
