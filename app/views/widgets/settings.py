"""Inputs for the settings of a method or a system, drawn from their descriptions."""

from collections.abc import Sequence
from dataclasses import Field
from typing import Any

import streamlit as st

from kindof.app.views.widgets.components import escaped

_SETTINGS_A_ROW = 4


def setting_grid(settings: Sequence[Field[Any]], owner: str) -> dict[str, Any]:
    """A control for each setting, in rows. Returns the values by name. `owner` keeps two grids' controls apart."""
    values = {}
    for place, field in enumerate(settings):
        if place % _SETTINGS_A_ROW == 0:
            row = st.columns(_SETTINGS_A_ROW)
        with row[place % _SETTINGS_A_ROW].container(gap="xxsmall"):
            values[field.name] = _ask_setting(field, f"setting {owner} {field.name}")
    return values


def _ask_setting(field: Field[Any], key: str) -> Any:
    label = escaped(field.name)
    choices = field.metadata["choices"]
    value: Any
    if field.metadata["kind"] is bool:
        value = st.checkbox(label, bool(field.default), key=key)
    elif choices:
        value = st.selectbox(label, choices, choices.index(field.default), key=key)
    else:
        placeholder = "automatic" if field.default is None else str(field.default)
        typed = st.text_input(label, placeholder=placeholder, key=key).strip()
        value = typed or field.default
    st.caption(escaped(field.metadata["about"]))
    return value
