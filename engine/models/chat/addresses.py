"""Which addresses this user has chosen, and which of them gets their key.

A workspace may come from someone else, so an address in a run's settings is no leave to send anything there. The
choice is recorded in the user's state folder. A key is paired with its address in the environment, since a stage may
run in the worker of another command, whose key is for another server.
"""

import hashlib
import os
from pathlib import Path
from urllib.parse import urlsplit

from kindof.engine.errors import KindofError
from kindof.engine.store import disk

KEY_VARIABLE = "KINDOF_LLM_KEY"
ADDRESS_VARIABLE = "KINDOF_LLM_ADDRESS"


def check(address: str) -> None:
    """Raises KindofError unless it is fit to be stored and shown. The message omits it, as it may hold a key."""
    key = _key()
    if any(mark in address for mark in "@?#") or (key and key in address.split("/")[3:]):
        raise KindofError(
            "The setting address is stored and shown, so it cannot hold a password, a key or a query. "
            f"Put the key in the environment variable {KEY_VARIABLE}, and the plain address in {ADDRESS_VARIABLE}."
        )
    if not _is_web_address(address):
        raise KindofError("The setting address must look like http://localhost:11434/v1 or https://example.org/v1.")


def choose(workspace: Path, address: str) -> None:
    """Record that this user lets the workspace send to the address."""
    record = _record(workspace, address)
    with disk.writing_to(record.parent):
        disk.user_folder().mkdir(mode=0o700, parents=True, exist_ok=True)
        record.parent.mkdir(exist_ok=True)
        record.write_text(f"{workspace}\n{address}\n", "utf-8", "backslashreplace")


def is_chosen(workspace: Path, address: str) -> bool:
    return _is_in_environment(address) or _record(workspace, address).exists()


def key_for(address: str) -> str:
    """Empty unless the environment has a key for just this address."""
    key = _key() if _is_in_environment(address) else ""
    if not (key.isascii() and key.isprintable()):  # the HTTP library would quote it in its error
        raise KindofError(f"{KEY_VARIABLE} holds a line break or another character that no key has. Set it again.")
    return key


def _key() -> str:
    return os.environ.get(KEY_VARIABLE, "").strip()


def _is_in_environment(address: str) -> bool:
    return os.environ.get(ADDRESS_VARIABLE, "").strip().rstrip("/") == address.rstrip("/")


def _is_web_address(address: str) -> bool:
    try:
        parts = urlsplit(address)
        has_host = bool(parts.hostname) and parts.port != 0
    except ValueError:
        return False
    is_plain = address.isascii() and address.isprintable() and not any(mark in address for mark in " \\")
    return is_plain and has_host and parts.scheme in ("http", "https")


def _record(workspace: Path, address: str) -> Path:
    pair = os.fsencode(workspace.resolve()) + b"\0" + address.rstrip("/").encode()
    return disk.user_folder() / "chosen-addresses" / hashlib.sha256(pair).hexdigest()
