"""Which methods vote in a run. A method that can lack voters lets the user choose them, in its setting `voters`."""

from collections.abc import Mapping, Sequence
from typing import Any

from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS, find_method
from kindof.engine.methods.base import Method

SETTING = "voters"


def offered(method: Method) -> list[str]:
    """All that may vote in it, the usual ones first. Those that have voters of their own would count them twice."""
    others = [name for name, other in METHODS.items() if not (other.needs or other.is_imported)]
    return list(dict.fromkeys([*method.needs, *others]))


def chosen(method: Method, values: Mapping[str, Any]) -> list[str]:
    """The voters under these settings. "-NAME" and "+NAME" change the usual ones, and plain names replace them."""
    value = values.get(SETTING, "") if method.can_lack_voters else ""
    text = " ".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
    items = text.replace(",", " ").split()
    if not items and isinstance(value, str):
        return list(method.needs)

    by_sign: dict[str, set[str]] = {"": set(), "+": set(), "-": set()}
    for item in items:
        sign = item[0] if item[0] in "+-" else ""
        name = item.removeprefix(sign).lower()
        if name not in offered(method):
            raise KindofError(f"{name!r} cannot vote in {method.title}. Choose from: {', '.join(offered(method))}.")
        by_sign[sign].add(name)
    voters = ((by_sign[""] or set(method.needs)) | by_sign["+"]) - by_sign["-"]
    if not voters or not items:
        raise KindofError(f"{method.title} needs at least one voter. Choose from: {', '.join(offered(method))}.")
    return [name for name in offered(method) if name in voters]


def as_setting(method: Method, voters: Sequence[str]) -> dict[str, str]:
    """The one spelling of a choice, so that the same voters give the same run."""
    if not method.can_lack_voters:
        return {}
    left_out = [f"-{name}" for name in method.needs if name not in voters]
    added = [f"+{name}" for name in offered(method) if name in voters and name not in method.needs]
    return {SETTING: ",".join(left_out + added)}


def voters_by_method(
    asked: Sequence[Method], values: Mapping[str, Any], kept_values: Mapping[str, Mapping[str, Any]]
) -> dict[str, list[str]]:
    """The voters of each method that a build involves, in the order of building.

    `values` are the build's settings, and `kept_values` those of the methods that it does not name.
    """
    voters_of: dict[str, list[str]] = {}

    def add(method: Method) -> None:
        earlier = kept_values.get(method.name, {}).get(SETTING, "")
        voters = chosen(method, {SETTING: values.get(f"{method.name}.{SETTING}", values.get(SETTING, earlier))})
        for name in voters:
            add(find_method(name))
        voters_of.setdefault(method.name, voters)

    for method in asked:
        add(method)
    return voters_of
