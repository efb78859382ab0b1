"""The settings of one build, dealt out to its methods."""

from collections.abc import Mapping, Sequence
from dataclasses import fields
from pathlib import Path
from typing import Any

from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.methods.base import Method
from kindof.engine.models import devices
from kindof.engine.models.pretrained import model_copies
from kindof.engine.workspace.library import Library

Values = dict[str, Any]


def deal_out(values: Mapping[str, Any], methods: Sequence[Method]) -> dict[str, Values]:
    """Each method's own settings, by its name. "method.name" overrides "name", and both override a preset."""
    by_method: dict[str, Values] = {method.name: {} for method in methods}
    for key in sorted(values, key=lambda key: "." in key):
        name = key.rpartition(".")[2].replace("-", "_")
        for method in _recipients(key, name, values[key], methods):
            by_method[method.name][name] = values[key]

    for method in methods:
        chosen = by_method[method.name]
        preset = str(chosen.pop("preset", "")).strip()
        by_method[method.name] = method.presets.get(preset, {}) | chosen
    return by_method


def pinned(library: Library, settings_type: type, values: Values) -> Values:
    """The values, with names of vector files and folders of models replaced by ids, which never change."""
    values = dict(values)
    if values.get("vectors"):
        values["vectors"] = library.resolve("vectors", values["vectors"])
    for name, model in named_models(settings_type, values).items():
        folder = Path(model).expanduser()
        if folder.is_dir():
            values[name] = model_copies.import_folder(library.store, folder).id
    return values


def named_models(settings_type: type, values: Mapping[str, Any]) -> dict[str, str]:
    """The pretrained models among the values, by setting. With an `address`, a model is that server's affair."""
    if values.get("address"):
        return {}
    names = [field.name for field in fields(settings_type) if field.metadata["model"]]
    return {name: values[name] for name in names if values.get(name)}


def _recipients(key: str, name: str, value: Any, methods: Sequence[Method]) -> list[Method]:
    """The methods that a setting goes to."""
    owner = key.rpartition(".")[0]
    having = [method for method in methods if owner in ("", method.name) and name in _choices(method)]

    # Methods may offer different choices under one name.
    accepting = []
    for method in having:
        choices = _choices(method)[name]
        if not choices or str(value).strip() in choices:
            accepting.append(method)

    if name == "preset" and not accepting:
        presets = sorted({preset for method in having for preset in method.presets})
        offered = ", ".join(presets) or "none"
        raise KindofError(f"None of the methods being built has the preset {value!r}. They have: {offered}.")
    if not having and key != devices.SETTING:  # which is also the whole build's
        raise KindofError(f"None of the methods being built has the setting {key!r}. {advice.METHOD_SETTINGS()}")
    return accepting or having  # a value that none offers is refused when it is parsed


def _choices(method: Method) -> dict[str, tuple[str, ...]]:
    """All that can be set, each with the values that it is limited to, if it is."""
    choices = {field.name: field.metadata["choices"] for field in fields(method.settings)}
    if method.presets:
        choices["preset"] = tuple(method.presets)
    return choices
