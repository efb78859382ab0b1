"""Which device to compute on, and in which precision."""

import ctypes
import platform
from dataclasses import dataclass

import torch

from kindof.engine.errors import KindofError

# The numbers of mallopt's parameters, from malloc.h
_M_TRIM_THRESHOLD = -1
_M_MMAP_THRESHOLD = -3
_LARGEST_REUSED_BLOCK = 256 * 2**20  # bytes


@dataclass(frozen=True)
class Hardware:
    device: torch.device
    dtype: torch.dtype

    @classmethod
    def choose(cls, device: str = "auto", precision: str = "auto") -> "Hardware":
        """With "auto", a GPU is taken if there is one, and bf16 if the device has it without emulation."""
        if device == "cuda" and not torch.cuda.is_available():
            raise KindofError("device=cuda was asked for, but torch finds no CUDA GPU. Leave the setting out.")
        on_gpu = device != "cpu" and torch.cuda.is_available()

        has_bf16 = torch.cuda.is_bf16_supported(including_emulation=False) if on_gpu else _cpu_has_bf16()
        if precision == "bf16" and not has_bf16:
            raise KindofError("precision=bf16 was asked for, but this hardware would only emulate it. Use fp32.")
        dtype = torch.bfloat16 if has_bf16 and precision != "fp32" else torch.float32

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
    """Make glibc keep large freed blocks for reuse, in this whole process.

    By default it hands them back to the system, which must zero them again. At 300 dimensions that is a quarter of a
    training step.
    """
    libc_name, _ = platform.libc_ver()
    if libc_name != "glibc":
        return
    libc = ctypes.CDLL(None)
    accepted = libc.mallopt(_M_MMAP_THRESHOLD, _LARGEST_REUSED_BLOCK)
    if accepted:
        libc.mallopt(_M_TRIM_THRESHOLD, 2 * _LARGEST_REUSED_BLOCK)


def _cpu_has_bf16() -> bool:
    # The second check is oneDNN's own, which also heeds ONEDNN_MAX_CPU_ISA. Alone, it would accept emulation.
    return bool(torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported())
