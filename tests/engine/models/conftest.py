"""A simulated GPU, so that a machine without one notices a tensor that is on the wrong device.

Its tensors are the processor's, with a mark on their storage. Functions pass the mark on, and refuse what CUDA does.
"""

import pytest
import torch
from torch.overrides import TorchFunctionMode
from torch.utils._pytree import tree_leaves

from kindof.engine.models import hardware
from kindof.engine.models.hardware import Hardware

SECOND = torch.device("cpu", 1)
INDEXING = ("__getitem__", "__setitem__", "index_put_")  # these take their indices from the processor too
ACROSS_DEVICES = ("copy_", "__set__", "_has_compatible_shallow_copy_type", "_parse_to", "view_as", "expand_as")


def pytest_runtest_setup(item):
    if item.get_closest_marker("cuda") and not torch.cuda.is_available():
        pytest.skip("needs a CUDA GPU")


def is_on_second(tensor):
    return tensor.layout == torch.strided and getattr(tensor.untyped_storage(), "on_second", False)


def tensors_in(*values):
    return [leaf for leaf in tree_leaves(values) if isinstance(leaf, torch.Tensor)]


def requested_device(name, arguments, options):
    """None if the result lies where the inputs do."""
    if name == "cpu":
        return torch.device("cpu")
    if name == "to" and arguments[1:]:
        target = arguments[1]
        if isinstance(target, torch.Tensor):
            return SECOND if is_on_second(target) else torch.device("cpu")
        if isinstance(target, torch.device | str):
            return torch.device(target)
    return options.get("device") and torch.device(options["device"])


class SecondDevice(TorchFunctionMode):
    def __init__(self):
        super().__init__()
        self.results = 0  # how many tensors have been computed on it

    def __torch_function__(self, function, types, arguments=(), options=None):
        options = options or {}
        name = function.__name__
        inputs = tensors_in(arguments, options)
        device = requested_device(name, arguments, options)
        on_second = device == SECOND if device else any(map(is_on_second, inputs))
        if function == torch.Tensor.device.__get__ and on_second:
            return SECOND
        if name in ACROSS_DEVICES:
            return function(*arguments, **options)

        if on_second and not device:
            self._refuse_mixing(name, inputs)
        generator = options.get("generator")
        if generator and (generator.device == SECOND) != on_second:
            raise RuntimeError(f"{name} was given a generator of another device")

        result = function(*arguments, **options)
        if device and name in ("to", "cpu", "as_tensor") and is_on_second(result) != on_second:
            result = result.clone()  # a move makes a copy
        if on_second:
            for tensor in tensors_in(result):
                tensor.untyped_storage().on_second = True
                self.results += 1
        return result

    def _refuse_mixing(self, name, inputs):
        if name in ("numpy", "__array__"):
            raise TypeError("a tensor must be copied to the processor before numpy reads it")
        if name in INDEXING:
            indices = [tensor for tensor in inputs[1:] if not tensor.is_floating_point()]
            inputs = [tensor for tensor in inputs if not any(tensor is index for index in indices)]
        if any(tensor.ndim and not is_on_second(tensor) for tensor in inputs):
            raise RuntimeError(f"{name} expected all tensors to be on the same device")


class Generator(torch.Generator):
    """torch's own would forget the device's number."""

    device = None

    def __init__(self, device="cpu"):
        super().__init__()
        self.device = torch.device(device)


@pytest.fixture
def second_device(monkeypatch):
    """In this thread, the machine has a GPU that computes in fp32."""

    def choose(cls, device="auto", precision="auto"):
        return cls(SECOND if real_choose(device, "fp32").device.type == "cuda" else torch.device("cpu"), torch.float32)

    real_choose = Hardware.choose
    monkeypatch.setattr(hardware, "_uses_gpu", lambda device: device != "cpu")
    monkeypatch.setattr(torch.cuda, "is_bf16_supported", lambda including_emulation: False)
    monkeypatch.setattr(Hardware, "choose", classmethod(choose))
    monkeypatch.setattr(Hardware, "on_gpu", property(lambda self: self.device == SECOND))
    monkeypatch.setattr(torch, "Generator", Generator)
    with SecondDevice() as device:
        yield device
