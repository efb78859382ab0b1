"""The controls for a table's header and for the roles of its columns, which every form that takes a table shares."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import TypeVar

import streamlit as st

from kindof.app.api.data import uploads
from kindof.app.views.widgets.components import escaped
from kindof.engine.errors import KindofError
from kindof.engine.reading.preview import Offer
from kindof.engine.reading.roles import GOLD, IGNORE, NO_HEADER, Choices, Reading, Role, Schema, TableQuestion, describe

T = TypeVar("T")
_AUTOMATIC = "Automatic"
_LABELS = {"header": "Header", "true": "True verdicts", "ignore": "Columns to ignore"}
_HELP = {
    "id": "For a corpus, it is shown beside each sentence that is quoted as evidence.",
    "verdict": "It says which pairs are true. The other rows are left out.",
    "kind": "It says whether a term is a concept or an entity.",
}


def read(
    paths: Sequence[Path],
    schema: Schema,
    encoding: str,
    sheet: str | None,
    reader: Callable[[Choices], T],
    title: str = "Header and columns",
) -> tuple[Choices, T]:
    """Draw the controls, and call `reader` with what they say. They unfold when the reader has a question."""
    key = f"{title} {[str(path) for path in paths]} {sheet}"  # choices end with the upload that they were made for
    is_open = schema.prose or st.session_state.get(f"{key} asked", False)
    choices = Choices()
    offer = uploads.offer(paths, schema, encoding, sheet, None)
    if offer.lines or offer.columns:
        with st.expander(title, expanded=is_open):
            header = _ask_header(offer, key)
            offer = uploads.offer(paths, schema, encoding, sheet, header)
            choices = _ask_roles(schema, offer, header, f"{key} {offer.columns}")

    try:
        return choices, reader(choices)
    except TableQuestion as question:
        if not is_open:
            st.session_state[f"{key} asked"] = True
            st.rerun()
        roles = {role.name: role for role in schema.roles}
        labels = [_LABELS.get(name) or _label(roles[name]) for name in question.choices]
        controls = " or ".join(f"“{label}”" for label in labels)
        raise KindofError(f"{question.problem} Answer with {controls}, under “{title}”.") from None


def show(readings: Sequence[Reading | None]) -> None:
    """Say how tables were read."""
    for reading in filter(None, readings):
        roles, *notes = describe(reading)
        st.caption(escaped(roles))
        if notes:
            st.info(escaped(" ".join(notes)))


def as_texts(choices: Choices) -> tuple[str, ...]:
    """The chosen columns as `Workspace`'s calls take them."""
    return tuple(f"{role}={name}" for role, name in choices.columns)


def _label(role: Role) -> str:
    return _LABELS.get(role.name) or f"{role.name.capitalize().removesuffix('s')} column{'s' if role.several else ''}"


def _ask_header(offer: Offer, key: str) -> int | None:
    if not offer.lines:
        return None
    labels = {NO_HEADER: "No header"} | {number: f"Line {number}: {text}" for number, text in offer.lines.items()}
    about = "This line and those above it are not read as data."
    return st.selectbox(
        _LABELS["header"],
        list(labels),
        None,
        format_func=labels.__getitem__,
        placeholder=_AUTOMATIC,
        help=about,
        key=f"{key} header",
    )


def _ask_roles(schema: Schema, offer: Offer, header: int | None, key: str) -> Choices:
    if not offer.columns:
        return Choices(header=header)

    roles = schema.roles if schema.prose else (*schema.roles, IGNORE)
    places = st.columns(2)
    columns = []
    for index, role in enumerate(roles):
        with places[index % 2]:
            columns += [(role.name, name) for name in _ask_role(role, list(offer.columns), f"{key} {role.name}")]

    true = []
    if schema is GOLD:
        verdicts = [value for role, name in columns if role == "verdict" for value in offer.columns[name]]
        about = "The values of the verdict column that mark a pair as true."
        true = places[len(roles) % 2].multiselect(
            _LABELS["true"], verdicts, placeholder="Yes, true", accept_new_options=True, help=about, key=f"{key} true"
        )
    return Choices(tuple(columns), header, tuple(true))


def _ask_role(role: Role, names: list[str], key: str) -> list[str]:
    label = _label(role)
    about = _HELP.get(role.name)
    placeholder = _AUTOMATIC if role is not IGNORE and (role.headings or role.name != "id") else "None"
    if role.several:
        return st.multiselect(label, names, placeholder=placeholder, help=about, key=key)
    name = st.selectbox(label, names, None, placeholder=placeholder, help=about, key=key)
    return [] if name is None else [name]
