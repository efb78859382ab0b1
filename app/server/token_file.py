"""The owner's token, kept in their state folder so that it outlasts the server."""

import os
import re
import secrets
import sys
from pathlib import Path

from filelock import FileLock

from kindof.engine.errors import KindofError
from kindof.engine.store import disk

_TOKEN_BYTES = 32
_TOKEN = re.compile(rb"[0-9a-f]{%d}" % (2 * _TOKEN_BYTES))
_RIGHTS_OF_OTHERS = 0o077


class TokenFile:
    """One token serves all of a user's workspaces."""

    def __init__(self, state_folder: Path) -> None:
        self.path = state_folder / "token"

    def prepare(self, reset: bool) -> None:
        """Make a token if there is none, or if `reset` asks for a new one."""
        folder = self.path.parent
        with disk.writing_to(folder):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with FileLock(folder / "token.lock", mode=0o600):  # two servers that start together must agree
                if reset or not self.path.exists():
                    write_privately(self.path, secrets.token_hex(_TOKEN_BYTES))

    def read(self) -> str:
        """Raises KindofError unless the file holds a token that no other user can know."""
        remedy = "Start again with --reset-token to make a new one."
        try:
            status = self.path.stat()
            content = self.path.read_bytes().strip()
        except OSError as error:
            raise KindofError(f"Your token in {self.path} cannot be read: {error.strerror}. {remedy}") from error

        if not _is_private(status):
            raise KindofError(
                f"Your token in {self.path} is open to other users. {remedy} "
                "If that does not help, set KINDOF_STATE to a folder on a disk that keeps permissions."
            )
        if not _TOKEN.fullmatch(content):
            raise KindofError(f"Your token in {self.path} is damaged. {remedy}")
        return content.decode()


def write_privately(path: Path, text: str) -> None:
    with disk.replacing(path) as draft:
        draft.touch(mode=0o600)  # before it has any content
        draft.write_text(text, "utf-8")


def _is_private(status: os.stat_result) -> bool:
    if sys.platform == "win32":  # where the rights come from the user's profile folder, and modes say nothing
        return True
    return status.st_uid == os.getuid() and not status.st_mode & _RIGHTS_OF_OTHERS
