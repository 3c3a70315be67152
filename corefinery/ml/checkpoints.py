"""Training's state in one safetensors file: named parameters, their moments, and the next step."""

from collections.abc import Iterator
from pathlib import Path

import safetensors.torch
import torch

_NEXT_STEP = "next step"


def save_checkpoint(optimiser: torch.optim.Optimizer, next_step: int, path: Path) -> None:
    """The optimiser must have been given its parameters with names."""
    tensors = {_NEXT_STEP: torch.tensor(next_step)}
    for name, parameter in _named_parameters(optimiser):
        own = {"value": parameter.detach(), **optimiser.state[parameter]}
        tensors |= {f"{name}/{part}": values.contiguous() for part, values in own.items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    safetensors.torch.save_file(tensors, unfinished := path.with_suffix(".part"))
    unfinished.replace(path)


def restore_checkpoint(optimiser: torch.optim.Optimizer, path: Path) -> int:
    """Returns the step to go on from."""
    tensors = safetensors.torch.load_file(path)
    for name, parameter in _named_parameters(optimiser):
        own = {
            key.rpartition("/")[2]: values.to(parameter.device, copy=True)
            for key, values in tensors.items()
            if key.rpartition("/")[0] == name
        }
        parameter.data.copy_(own.pop("value"))
        optimiser.state[parameter] = own
    return int(tensors[_NEXT_STEP])


def _named_parameters(optimiser: torch.optim.Optimizer) -> Iterator[tuple[str, torch.Tensor]]:
    for group in optimiser.param_groups:
        yield from zip(group["param_names"], group["params"], strict=True)
