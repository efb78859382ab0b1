"""Whether a chat model may be asked a new question now. If not, only its kept replies are read.

The owner and visitors share loaded runs, so this goes with the thread that asks. A new thread starts from the
process's default, unless it runs in a copy of its parent's context.
"""

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar

_IS_ALLOWED: ContextVar[bool] = ContextVar("may ask a chat model")
_is_allowed_by_default = True


def is_allowed() -> bool:
    return _IS_ALLOWED.get(_is_allowed_by_default)


@contextmanager
def allowed(is_owner: bool) -> Iterator[None]:
    """Within the block, this thread may ask if it works for the owner, and otherwise may not."""
    token = _IS_ALLOWED.set(is_owner)
    try:
        yield
    finally:
        _IS_ALLOWED.reset(token)


@contextmanager
def only_where_allowed() -> Iterator[None]:
    """For a server: no thread may ask outside `allowed`, so a route or a download that forgets to say sends nothing."""
    global _is_allowed_by_default
    _is_allowed_by_default = False
    try:
        yield
    finally:
        _is_allowed_by_default = True
