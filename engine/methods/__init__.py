"""Every method, in the order in which they are offered."""

from kindof.engine.errors import KindofError
from kindof.engine.methods import clogp, lm_measure, sdsn
from kindof.engine.methods.base import Method

METHODS: dict[str, Method] = {method.name: method for method in (lm_measure.METHOD, clogp.METHOD, sdsn.METHOD)}
DEFAULT_METHODS = ("lm-measure", "clogp", "sdsn")


def find_method(name: str) -> Method:
    if name.lower() not in METHODS:
        raise KindofError(f"There is no method called {name!r}. Choose from: {', '.join(METHODS)}.")
    return METHODS[name.lower()]
