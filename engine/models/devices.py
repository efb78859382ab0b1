"""Which device the user wants, and what to say when a GPU cannot be used. Planning a build needs no torch for this."""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass
from typing import Any

from kindof.engine import settings
from kindof.engine.errors import RetryableError

SETTING = "device"
GPU_OUT_OF_MEMORY = (
    "The GPU ran out of memory. Stop other programs that use it, then try again. Or use the processor: "
    "for a build with the setting device=cpu, or for everything by starting kindof with CUDA_VISIBLE_DEVICES=-1."
)
_FULL_SIGNS = ("cuda out of memory", "cuda error: out of memory", "_status_alloc_failed")  # the last is cuBLAS's


def device_setting() -> Any:
    return settings.setting("auto", "where the whole build computes", choices=("auto", "cpu", "cuda"))


@dataclass(frozen=True)
class _Settings:
    device: str = device_setting()


def parse(value: object) -> str:
    """A device as the user gave it, or None if they gave none."""
    return settings.parse(_Settings, {} if value is None else {SETTING: value}).device


@dataclass
class Choice:
    device: str
    notice: str = ""  # why a GPU was passed over, once a model has found that out


_CHOICE: ContextVar[Choice | None] = ContextVar("device", default=None)


def current() -> Choice:
    return _CHOICE.get() or Choice("auto")


@contextmanager
def using(device: str) -> Iterator[Choice]:
    """Every model that is made or loaded in this block goes to `device`. "auto" keeps an outer block's choice."""
    choice = current() if device == "auto" else Choice(device)
    token = _CHOICE.set(choice)
    try:
        yield choice
    finally:
        _CHOICE.reset(token)


def is_gpu_full(error: BaseException) -> bool:
    """torch raises several types for it, which only their text gives away."""
    message = str(error).lower()
    return any(sign in message for sign in _FULL_SIGNS)


@contextmanager
def explaining_full_gpu() -> Iterator[None]:
    try:
        yield
    except RuntimeError as error:
        if is_gpu_full(error):
            raise RetryableError(GPU_OUT_OF_MEMORY) from error
        raise
