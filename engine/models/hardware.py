"""The one place that chooses which device to compute on, and in which precision."""

import ctypes
import logging
import platform
import re
from dataclasses import dataclass
from functools import cache

import torch

from kindof.engine.errors import KindofError
from kindof.engine.models import devices

_OLDEST_USUAL_GPU = 75  # compute capability, in tenths, for a torch that does not list what it was built for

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
        """With "auto", the device is that of `devices.using`, or else a GPU if torch can use one.

        Precision is bf16 if the device has it without emulation.
        """
        on_gpu = _uses_gpu(devices.current().device if device == "auto" else device)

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


def _uses_gpu(device: str) -> bool:
    if device == "cpu":
        return False
    if not torch.cuda.is_available():
        if device == "cuda":
            raise KindofError("device=cuda was asked for, but torch finds no CUDA GPU. Leave the setting out.")
        return False

    obstacle = _why_gpu_is_too_old()
    if obstacle and device == "cuda":
        raise KindofError(f"{obstacle} Leave out device=cuda, or install a torch that was built for it.")
    if obstacle:
        notice = f"{obstacle} The processor is used instead."
        devices.current().notice = notice
        _warn_once(notice)
    return not obstacle


def _why_gpu_is_too_old() -> str:
    """Empty if it is not. torch calls such a card available, and then fails at its first kernel."""
    built_for = re.findall(r"sm_(\d+)", " ".join(torch.cuda.get_arch_list()))
    oldest = min(map(int, built_for), default=_OLDEST_USUAL_GPU)
    major, minor = torch.cuda.get_device_capability()
    if 10 * major + minor >= oldest:
        return ""
    return f"The GPU has compute capability {major}.{minor}, and the installed torch needs {oldest / 10} or more."


@cache
def _warn_once(message: str) -> None:
    logging.getLogger("kindof").warning(message)


def _cpu_has_bf16() -> bool:
    # The second check is oneDNN's own, which also heeds ONEDNN_MAX_CPU_ISA. Alone, it would accept emulation.
    return bool(torch.cpu._is_avx512_bf16_supported() and torch.ops.mkldnn._is_mkldnn_bf16_supported())
