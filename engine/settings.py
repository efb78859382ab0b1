"""Settings are plain dataclasses. This module describes their fields, and has pydantic check what users give."""

import dataclasses
from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Annotated, Any, Literal, TypeVar

from kindof.engine.errors import KindofError

if TYPE_CHECKING:
    from pydantic import TypeAdapter

S = TypeVar("S")


def setting(
    default: Any,
    about: str,
    *,
    kind: type | None = None,
    low: float = 0,
    high: float | None = None,
    choices: tuple[str, ...] = (),
    model: bool = False,
) -> Any:
    """A field of a settings dataclass.

    Args:
        default: None means that the value is chosen from the corpus and the hardware.
        about: what users read about it.
        kind: its type, if the default is None.
        low: the least that a number may be.
        high: what a number must stay below.
        choices: the only values that it may take.
        model: whether it holds a pretrained model's name or folder.
    """
    metadata = {
        "about": about,
        "kind": kind or type(default),
        "low": low,
        "high": high,
        "choices": choices,
        "model": model,
    }
    return dataclasses.field(default=default, metadata=metadata)


def seed_setting() -> Any:
    return setting(0, "random seed", high=2**32)  # gensim takes no larger seed


def names(settings_type: type) -> list[str]:
    return [field.name for field in dataclasses.fields(settings_type)]


def parse(settings_type: type[S], values: Mapping[str, Any]) -> S:
    """Settings from values that may be text, as on a command line."""
    fields = {field.name: field for field in dataclasses.fields(settings_type)}  # type: ignore[arg-type]
    converted = {name: _convert(fields[name], value) for name, value in values.items()}
    return settings_type(**converted)


def narrowed(settings: Any, base: type) -> dict[str, Any]:
    """The values that belong to a base class, such as those of a method's settings that decide a shared model."""
    return {name: getattr(settings, name) for name in names(base)}


def _convert(field: dataclasses.Field[Any], value: Any) -> Any:
    from pydantic import ValidationError  # queries parse no settings, and start sooner without it

    if field.default is None and value in (None, "auto"):
        return None
    try:
        return _validator(field).validate_python(str(value).strip())
    except ValidationError as error:
        raise KindofError(f"The setting {field.name} must be {_expected(field)}, not {value!r}.") from error


@cache
def _validator(field: dataclasses.Field[Any]) -> "TypeAdapter[Any]":
    from pydantic import Field, TypeAdapter

    about = field.metadata
    allowed: Any = about["kind"]
    if about["choices"]:
        allowed = Literal[about["choices"]]
    elif allowed in (int, float):
        allowed = Annotated[allowed, Field(ge=about["low"], lt=about["high"], allow_inf_nan=False)]
    return TypeAdapter(allowed)


def _expected(field: dataclasses.Field[Any]) -> str:
    about = field.metadata
    if about["choices"]:
        return " or ".join(about["choices"])
    if about["kind"] is bool:
        return "true or false"
    if about["kind"] is str:
        return "text"
    number = "a whole number" if about["kind"] is int else "a number"
    upper_limit = "" if about["high"] is None else f", below {about['high']}"
    return f"{number} from {about['low']}{upper_limit}"
