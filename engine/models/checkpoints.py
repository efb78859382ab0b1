"""The state of long training, kept where it outlives a crash. One that is damaged counts as none."""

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

if TYPE_CHECKING:
    import torch

State = Mapping[str, NDArray[Any]]
SECONDS = 20  # between two saves
_QUICK_SAVE = 0.4  # seconds; a slower save comes less often, so that saving takes 2% of the time at most


class Checkpoint:
    def __init__(self, path: Path) -> None:
        self.path = path
        self._saved, self._took = time.monotonic(), 0.0

    @classmethod
    def beside(cls, draft_folder: Path, *key: object) -> "Checkpoint":
        """In the scratch folder that holds the draft. `key` is what decides the state, beyond the artifact's id."""
        name = hashlib.sha256(json.dumps(key).encode()).hexdigest()[:12]
        return cls(draft_folder.parent / f"{name}.safetensors")

    @property
    def due(self) -> bool:
        return time.monotonic() - self._saved >= SECONDS * max(self._took / _QUICK_SAVE, 1)

    def save(self, state: State) -> None:
        started, partial = time.monotonic(), self.path.with_suffix(".partial")
        arrays = {name: np.asarray(array, order="C") for name, array in state.items()}
        save_file(arrays | {"checksum": np.array(_checksum(arrays))}, partial)
        partial.replace(self.path)
        self._saved = time.monotonic()
        self._took = self._saved - started

    def load(self) -> State:
        """Empty if there is none to resume from."""
        try:
            state = load_file(self.path)
        except (OSError, SafetensorError):
            return {}
        # After a power cut a file can have its full length and not its content.
        return state if state.pop("checksum", None) == _checksum(state) else {}

    def steps(
        self,
        count: int,
        weights: Mapping[str, "torch.Tensor"],
        optimizer: "torch.optim.Optimizer",
        generator: "torch.Generator | None" = None,
        keep_last: bool = False,
    ) -> Iterator[int]:
        """`range(count)` for a training loop, from the step that was saved, with the other arguments as they were."""
        import torch

        generator = generator or torch.default_generator
        if saved := {name: torch.from_numpy(array) for name, array in self.load().items()}:
            moments: dict[int, dict[str, torch.Tensor]] = {}
            for name, tensor in saved.items():
                if name.startswith("optimizer/"):
                    _, place, moment = name.split("/")
                    moments.setdefault(int(place), {})[moment] = tensor
            optimizer.load_state_dict(optimizer.state_dict() | {"state": moments})
            generator.set_state(saved["random"])
            for name, tensor in weights.items():
                tensor.detach().copy_(saved[f"weights/{name}"])
        for step in range(int(saved.get("done", 0)), count):
            yield step
            if keep_last if step + 1 == count else self.due:
                state = {f"weights/{name}": tensor for name, tensor in weights.items()}
                for place, own in optimizer.state_dict()["state"].items():
                    state |= {f"optimizer/{place}/{moment}": tensor for moment, tensor in own.items()}
                self.save(as_arrays(state | {"random": generator.get_state(), "done": torch.tensor(step + 1)}))


def as_arrays(tensors: Mapping[str, "torch.Tensor"]) -> State:
    return {name: tensor.detach().cpu().numpy() for name, tensor in tensors.items()}


def _checksum(state: State) -> int:
    checksum = 0
    for name in sorted(state):
        checksum = zlib.crc32(state[name].data, zlib.crc32(f"{name} {state[name].shape}".encode(), checksum))
    return checksum
