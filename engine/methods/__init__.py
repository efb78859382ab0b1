"""Every method, in the order in which they are offered."""

from kindof.engine.errors import KindofError
from kindof.engine.methods import clogp, imported, lm_measure, sdsn
from kindof.engine.methods.base import Method

METHODS: dict[str, Method] = {module.METHOD.name: module.METHOD for module in (lm_measure, clogp, sdsn, imported)}
DEFAULT_METHODS = ("lm-measure", "clogp", "sdsn")


def find_method(name: str) -> Method:
    if name.lower() not in METHODS:
        raise KindofError(f"There is no method called {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name.lower()]


def default_columns(built: list[str]) -> list[str]:
    """Which of the built runs, by name, are shown side by side until the user picks."""
    return [name for name in DEFAULT_METHODS if name in built] or built[:3]
