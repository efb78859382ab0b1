"""Models on the Hugging Face hub, and in its cache on this machine."""

import os
import threading
import time
from collections.abc import Callable
from concurrent.futures import Future, wait
from pathlib import Path
from typing import Any, TypeVar

from kindof.engine.errors import RetryableError
from kindof.engine.models.pretrained import model_files
from kindof.engine.models.pretrained.defaults import PINNED
from kindof.engine.progress import Progress, Report
from kindof.engine.store import disk

T = TypeVar("T")

# Seconds without news after which the hub is given up. Its client alone would wait for ever on a network that hangs.
_WAIT_FOR_ANSWER = 20
_WAIT_FOR_BYTES = 90  # it counts them ten megabytes at a time
_POLL = 0.25


def is_switched_off() -> bool:
    """Whether HF_HUB_OFFLINE forbids downloads."""
    from huggingface_hub import constants

    return bool(constants.HF_HUB_OFFLINE)


def cached_folder(name: str) -> Path | None:
    """The cached folder of a model named `owner/model`, unless its download was cut short."""
    from huggingface_hub import try_to_load_from_cache
    from huggingface_hub.errors import HFValidationError

    try:
        weights = try_to_load_from_cache(name, "model.safetensors", revision=_revision(name))
    except HFValidationError:
        return None
    if not isinstance(weights, str):
        return None
    folder = Path(weights).parent
    return folder if model_files.is_complete(folder) else None


def download(name: str, report: Report) -> Path:
    """The model's folder in the hub's cache."""
    from huggingface_hub import snapshot_download
    from tqdm import tqdm

    bars: list[Any] = []

    class HiddenBar(tqdm):  # type: ignore[misc]
        def __init__(self, *arguments: Any, **options: Any) -> None:
            options.pop("name", None)
            super().__init__(*arguments, **options | {"disable": False, "file": nowhere})
            bars.append(self)

    def received() -> float:
        return float(max((bar.n for bar in bars if bar.unit == "B"), default=0))

    def fetch(**options: Any) -> Any:
        patterns = model_files.FILE_PATTERNS
        return snapshot_download(name, revision=_revision(name), allow_patterns=patterns, **options)

    def watch() -> float:
        report(Progress(f"Downloading {name} ({size / 1e6:,.0f} MB)", min(received(), size), size))
        return received()

    report(Progress(f"Asking the hub for {name}"))
    try:
        with Path(os.devnull).open("w", encoding="utf-8") as nowhere:
            files = _unless_stalled(lambda: fetch(dry_run=True, tqdm_class=HiddenBar), lambda: 0, _WAIT_FOR_ANSWER)
            size = sum(file.file_size or 0 for file in files if file.will_download)
            folder = Path(_unless_stalled(lambda: fetch(tqdm_class=HiddenBar), watch, _WAIT_FOR_BYTES))
        for file in files:  # if the connection is lost, the client hands back whatever its cache has
            (folder / file.filename).stat()
        return folder
    except Exception as error:  # the hub's client raises its own errors, and those of its HTTP library
        if disk.is_full(error):
            raise RetryableError(disk.DISK_FULL) from error
        raise RetryableError(
            f"{name} is no folder, and could not be downloaded from the Hugging Face hub. "
            "Check the name and the connection, or give a folder that holds the model. Other methods need no hub."
        ) from error


def _revision(name: str) -> str | None:
    return PINNED[name].revision if name in PINNED else None


def _unless_stalled(work: Callable[[], T], measure: Callable[[], float], patience: float) -> T:
    """The work's result. Raises TimeoutError once `measure` has stood still for `patience` seconds."""
    outcome: Future[T] = Future()

    def run() -> None:
        try:
            outcome.set_result(work())
        except Exception as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()  # a thread that hangs ends with its stage's process
    last_measure = measure()
    deadline = time.monotonic() + patience
    while wait([outcome], _POLL).not_done:
        measured = measure()
        if measured != last_measure:
            last_measure = measured
            deadline = time.monotonic() + patience
        elif time.monotonic() > deadline:
            raise TimeoutError
    return outcome.result()
