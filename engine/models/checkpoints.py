"""Save the state of long training, so that it can resume after a crash. A damaged checkpoint counts as none."""

import hashlib
import json
import time
import zlib
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load_file, save_file

from kindof.engine.store import disk

if TYPE_CHECKING:
    from torch import Generator, Tensor
    from torch.optim import Optimizer

State = Mapping[str, NDArray[Any]]
SECONDS = 20  # between two saves
_QUICK_SAVE_SECONDS = 0.4  # a slower save comes less often, so that saving takes 2% of the time at most


class Checkpoint:
    """A file of named arrays, and the clock that says when to write it again."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved_at = time.monotonic()
        self._save_seconds = 0.0

    @classmethod
    def beside(cls, draft_folder: Path, *key: object) -> "Checkpoint":
        """A checkpoint in the scratch folder that holds a draft, where it outlives a crash.

        `key` is whatever decides the state of training, apart from the artifact's id.
        """
        name = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:12]
        return cls(draft_folder.parent / f"{name}.safetensors")

    @property
    def due(self) -> bool:
        """Whether it is time to save again."""
        slowness = max(self._save_seconds / _QUICK_SAVE_SECONDS, 1)
        return time.monotonic() - self._saved_at >= SECONDS * slowness

    def save(self, state: State) -> None:
        """Replace the saved state. If writing fails, the earlier one stays."""
        started = time.monotonic()
        arrays = {name: np.asarray(array, order="C") for name, array in state.items()}
        arrays["checksum"] = np.array(_checksum(arrays))

        partial = self.path.with_suffix(".partial")
        save_file(arrays, partial)
        disk.move(partial, self.path)

        self._saved_at = time.monotonic()
        self._save_seconds = self._saved_at - started

    def load(self) -> State:
        """The saved state, which is empty if there is none to resume from."""
        try:
            state = load_file(self.path)
        except (OSError, SafetensorError):
            return {}
        # After a power cut a file can have its full length and not its content.
        saved_checksum = state.pop("checksum", None)
        return state if saved_checksum == _checksum(state) else {}

    def steps(
        self,
        count: int,
        weights: Mapping[str, "Tensor"],
        optimizer: "Optimizer",
        generator: "Generator | None" = None,
        keep_last: bool = False,
    ) -> Iterator[int]:
        """Like `range(count)`, for a training loop that resumes by itself and saves between its steps.

        It starts at the saved step, after restoring `weights`, `optimizer` and `generator` (by default torch's own)
        in place. The state after the last step is saved only with `keep_last`.
        """
        import torch

        generator = generator or torch.default_generator
        saved = self.load()
        if saved:
            _restore_training(saved, weights, optimizer, generator)

        for step in range(int(saved.get("done", 0)), count):
            yield step
            done = step + 1
            should_save = keep_last if done == count else self.due
            if should_save:
                self.save(_training_state(done, weights, optimizer, generator))


def as_arrays(tensors: Mapping[str, "Tensor"]) -> State:
    return {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}


def _training_state(
    done: int, weights: Mapping[str, "Tensor"], optimizer: "Optimizer", generator: "Generator"
) -> State:
    tensors = {f"weights/{name}": tensor for name, tensor in weights.items()}
    for parameter, moments in optimizer.state_dict()["state"].items():
        for moment, tensor in moments.items():
            tensors[f"optimizer/{parameter}/{moment}"] = tensor
    tensors["random"] = generator.get_state()
    return {**as_arrays(tensors), "done": np.array(done)}


def _restore_training(
    saved: State, weights: Mapping[str, "Tensor"], optimizer: "Optimizer", generator: "Generator"
) -> None:
    import torch

    tensors = {name: torch.from_numpy(array) for name, array in saved.items()}

    moments_by_parameter: dict[int, dict[str, Tensor]] = {}
    for name, tensor in tensors.items():
        if name.startswith("optimizer/"):
            _, parameter, moment = name.split("/")
            moments_by_parameter.setdefault(int(parameter), {})[moment] = tensor
    optimizer_state = optimizer.state_dict()
    optimizer_state["state"] = moments_by_parameter
    optimizer.load_state_dict(optimizer_state)

    generator.set_state(tensors["random"])
    for name, tensor in weights.items():
        tensor.detach().copy_(tensors[f"weights/{name}"])


def _checksum(state: State) -> int:
    checksum = 0
    for name in sorted(state):
        array = state[name]
        checksum = zlib.crc32(f"{name} {array.shape}".encode(), checksum)
        checksum = zlib.crc32(array.data, checksum)
    return checksum
