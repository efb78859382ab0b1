"""Settings are plain dataclasses. This module describes their fields, and checks the values that users give."""

import dataclasses
import math
from collections.abc import Mapping
from typing import Any, TypeVar

from kindof.engine.errors import KindofError

S = TypeVar("S")
_TRUTH = {"true": True, "yes": True, "1": True, "false": False, "no": False, "0": False}


def setting(
    default: Any,
    about: str,
    *,
    kind: type | None = None,
    low: float = 0,
    high: float = math.inf,
    choices: tuple[str, ...] = (),
    model: bool = False,
) -> Any:
    """A default of None means that the value is chosen from the corpus and the hardware.

    `model` marks a pretrained model's name or folder.
    """
    limits = {"low": low, "high": high, "choices": choices}
    metadata = {"about": about, "kind": kind or type(default), "model": model, **limits}
    return dataclasses.field(default=default, metadata=metadata)


def seed_setting() -> Any:
    return setting(0, "random seed", high=2**32)  # gensim takes no more


def names(settings_type: type) -> list[str]:
    return [field.name for field in dataclasses.fields(settings_type)]


def parse(settings_type: type[S], values: Mapping[str, Any]) -> S:
    """Values may be text, as on a command line."""
    fields = {field.name: field for field in dataclasses.fields(settings_type)}  # type: ignore[arg-type]
    return settings_type(**{name: _convert(fields[name], value) for name, value in values.items()})


def narrowed(settings: Any, base: type) -> dict[str, Any]:
    """The values that belong to a base class, such as a method's settings that decide a shared model."""
    return {name: getattr(settings, name) for name in names(base)}


def _convert(field: dataclasses.Field[Any], value: Any) -> Any:
    kind, low, high, choices = (field.metadata[key] for key in ("kind", "low", "high", "choices"))
    if field.default is None and value in (None, "auto"):
        return None
    text = str(value).strip()
    try:
        converted = _TRUTH[text.lower()] if kind is bool else kind(text)
        if converted in choices or not (choices or (kind in (int, float) and not low <= converted < high)):
            return converted
    except (KeyError, ValueError):
        pass
    span = f"from {low}" + (f", below {high}" if high < math.inf else "")
    expected = {bool: "true or false", int: f"a whole number {span}", float: f"a number {span}"}
    raise KindofError(f"The setting {field.name} must be {expected.get(kind) or ' or '.join(choices)}, not {value!r}.")
