"""A chat model's replies, kept in the workspace beside its finished work, which could not grow.

Each is a file of its own, published by a rename. So a kill loses none, and processes need no lock.
"""

import hashlib
import json
from pathlib import Path
from tempfile import TemporaryFile

from kindof.engine.errors import KindofError
from kindof.engine.store import disk

_LONGEST = 20_000  # characters, counted from the end, where a model that reasons aloud puts its answer


class KeptReplies:
    def __init__(self, workspace: Path, corpus_id: str, asked_with: dict[str, object]) -> None:
        """`asked_with` is all that decides a reply, apart from the corpus and the term."""
        self._folder = workspace / "replies" / corpus_id
        self._asked_with = asked_with

    def get(self, term: str) -> str | None:
        """None if there is none. One that is damaged counts as not asked."""
        path = self._path(term)
        try:
            reply = json.loads(path.read_bytes())["reply"] if path.is_file() else None
        except (OSError, ValueError, LookupError, TypeError, RecursionError):
            return None
        return _storable(reply) if isinstance(reply, str) else None

    def prepare(self) -> None:
        """Raises KindofError if no reply could be kept, so that none is paid for and lost."""
        if self._folder.is_symlink():  # writing would follow it
            raise KindofError(
                f"{self._folder} is a link, but a workspace holds all its parts. Put a copy in its place."
            )
        with disk.writing_to(self._folder):
            self._folder.mkdir(parents=True, exist_ok=True)
            TemporaryFile(dir=self._folder).close()

    def keep(self, term: str, reply: str) -> str:
        """Returns the reply as it will be read from now on."""
        reply = _storable(reply)
        with disk.replacing(self._path(term)) as draft:
            draft.write_text(json.dumps({**self._asked_with, "term": term, "reply": reply}), "utf-8")
        return reply

    def _path(self, term: str) -> Path:
        identity = json.dumps([self._asked_with, term], sort_keys=True)
        return self._folder / f"{hashlib.sha256(identity.encode()).hexdigest()[:32]}.json"


def _storable(reply: str) -> str:
    """JSON can spell half of a surrogate pair, which no table or page takes."""
    return reply[-_LONGEST:].encode(errors="replace").decode()
