"""Which device to compute on, and in which precision."""

import ctypes
import platform
from dataclasses import dataclass

import torch

from kindof.engine.errors import KindofError

_MMAP_THRESHOLD, _TRIM_THRESHOLD = -3, -1  # mallopt's parameters
_REUSED_BYTES = 256 << 20


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> "Hardware":
        if device == "cuda" and not torch.cuda.is_available():
            raise KindofError("device=cuda was asked for, but torch finds no CUDA GPU. Leave the setting out.")
        on_gpu = device != "cpu" and torch.cuda.is_available()
        native = torch.cuda.is_bf16_supported(including_emulation=False) if on_gpu else _cpu_has_bf16()
        if precision == "bf16" and not native:
            raise KindofError("precision=bf16 was asked for, but this hardware would only emulate it. Use fp32.")
        dtype = torch.bfloat16 if native and precision != "fp32" else torch.float32
        return cls(torch.device("cuda" if on_gpu else "cpu"), dtype)

    @property
    def on_gpu(self) -> bool:
        return self.device.type == "cuda"

    @property
    def precision(self) -> str:
        return "bf16" if self.dtype == torch.bfloat16 else "fp32"

    def autocast(self) -> torch.autocast:
        return torch.autocast(self.device.type, torch.bfloat16, enabled=self.dtype == torch.bfloat16)


def reuse_freed_memory() -> None:
    """For this whole process. By default glibc hands large blocks back to the system, which must zero them again.

    At 300 dimensions that is a quarter of a training step.
    """
    if platform.libc_ver()[0] == "glibc" and (libc := ctypes.CDLL(None)).mallopt(_MMAP_THRESHOLD, _REUSED_BYTES):
        libc.mallopt(_TRIM_THRESHOLD, 2 * _REUSED_BYTES)


def _cpu_has_bf16() -> bool:
    # The second check is oneDNN's own, which also heeds ONEDNN_MAX_CPU_ISA. Alone, it would accept emulation.
    return bool(torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported())
