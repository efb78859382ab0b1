"""Stop words, styles and scripts."""

from functools import cache
from importlib.resources import files


@cache
def read(*names: str) -> str:
    return "\n".join(files(__name__).joinpath(name).read_text("utf-8") for name in names)
