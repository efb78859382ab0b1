"""Choose a corpus, methods and settings, see how long they will take, and start."""

from collections.abc import Sequence
from dataclasses import Field, fields
from typing import Any

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.data import steps as data_steps
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import download_notice, duration
from kindof.engine import settings
from kindof.engine.methods import METHODS
from kindof.engine.methods.base import Method
from kindof.jobs.plans import builds
from kindof.jobs.plans.estimates import Estimate, estimate

_SETTINGS_A_ROW = 4


def section(session: Session) -> None:
    library = session.library
    corpora, golds = library.names("corpora"), library.names("golds")
    if not corpora:
        st.caption("Methods can be built as soon as there is a corpus.")
        return
    inputs, offered, summary = st.columns([3, 5, 4], gap="large")
    with inputs:
        corpus = st.selectbox("Corpus", corpora, _place(list(corpora), data_steps.corpus_in_hand(session)) or 0)
        usual = st.session_state.get("data gold") or library.name_of(
            "golds", library.current_gold(corpora[corpus]) or ""
        )
        about = "Methods are tuned on its validation terms, and scored on its test terms."
        gold = st.selectbox("Gold set", golds, _place(list(golds), usual), placeholder="None", help=about)
        with offered:
            methods = _methods(builds.default_methods(library, corpora[corpus], golds.get(gold or "")))
        values = _vectors(session, methods)
    values |= _settings(methods)
    box = summary.container(border=True)
    with box, data_forms.problems(box):
        if not methods:
            st.markdown("Choose at least one method.")
            return
        request = (library, corpora[corpus], [method.name for method in methods], golds.get(gold or ""), values)
        work = estimate(*request)
        _show(work)
        if work.pieces:
            if st.button("Start building", type="primary"):
                data_steps.start(session, builds.build(*request).jobs, corpus)
        elif st.button("Explore these runs", type="primary"):
            builds.build(*request)  # queues nothing, but makes them the current ones
            data_steps.explore(session, corpora[corpus])


def _place(names: list[str], name: str) -> int | None:
    return names.index(name) if name in names else None


def _methods(defaults: list[str]) -> list[Method]:
    def ticked(method: Method) -> bool:
        with st.container(gap=None):
            wanted = st.checkbox(f"**{method.title}**", method.name in defaults)
            st.caption(method.explanation + download_notice(method))
        return wanted

    def offer(tier: str) -> list[Method]:
        return [method for method in METHODS.values() if method.tier == tier and ticked(method)]

    st.markdown(":small[Methods]")
    chosen = offer("main")
    if any(method.tier == "baseline" for method in METHODS.values()):
        with st.expander("Baselines and variants"):
            chosen += offer("baseline")
    return chosen


def _vectors(session: Session, methods: Sequence[Method]) -> dict[str, Any]:
    takers = [method.title for method in methods if "vectors" in settings.names(method.settings)]
    if not takers or not (names := session.library.names("vectors")):
        return {}
    about = f"For {' and '.join(takers)}. Words that the file lacks are neither offered nor answered."
    chosen = st.selectbox("Word vectors", names, None, placeholder="Train on the corpus", help=about)
    return {"vectors": chosen} if chosen else {}


def _settings(methods: Sequence[Method]) -> dict[str, Any]:
    """A field that methods inherit from one class is asked for once, so that they go on sharing their model."""
    groups: dict[tuple[str, ...], list[Field[Any]]] = {}
    for field in dict.fromkeys(field for method in methods for field in fields(method.settings)):
        if field.name != "vectors":
            owners = tuple(method.name for method in methods if field in fields(method.settings))
            groups.setdefault(owners, []).append(field)
    values: dict[str, Any] = {}
    if groups:
        titles = [" and ".join(METHODS[name].title for name in owners) for owners in groups]
        tabs = st.expander("Settings (optional)").tabs(titles)
        for tab, (owners, group) in zip(tabs, groups.items(), strict=True):
            with tab:
                chosen = setting_grid(group, owners[0])
            values |= {f"{owner}.{name}": value for owner in owners for name, value in chosen.items()}
    return values


def setting_grid(group: Sequence[Field[Any]], owner: str) -> dict[str, Any]:
    values = {}
    for place, field in enumerate(group):
        if place % _SETTINGS_A_ROW == 0:
            row = st.columns(_SETTINGS_A_ROW)
        with row[place % _SETTINGS_A_ROW].container(gap="xxsmall"):
            values[field.name] = _setting(field, f"setting {owner} {field.name}")
    return values


def _setting(field: Field[Any], key: str) -> Any:
    label, choices = escaped(field.name), field.metadata["choices"]
    value: Any
    if field.metadata["kind"] is bool:
        value = st.checkbox(label, bool(field.default), key=key)
    elif choices:
        value = st.selectbox(label, choices, choices.index(field.default), key=key)
    else:
        default = "automatic" if field.default is None else str(field.default)
        value = st.text_input(label, placeholder=default, key=key).strip() or field.default
    st.caption(escaped(field.metadata["about"]))
    return value


def _show(work: Estimate) -> None:
    if work.pieces:
        st.markdown(f"#### Roughly {duration(work.seconds)}", anchors=False)
        st.markdown("\n".join(f"- {escaped(name)}: {duration(seconds)}" for name, seconds in work.pieces.items()))
        st.caption("A rough estimate for 2 processor cores. You can close this page while it builds.")
    if work.built:
        st.markdown(f"Already built with these settings: {', '.join(work.built)}.")
