"""Choose a corpus, methods and settings, see how long they will take, and start."""

from collections.abc import Sequence
from dataclasses import Field, fields
from typing import Any

import streamlit as st

from kindof.app.api.data.building import Estimate
from kindof.app.download_wording import download_list
from kindof.app.state.session import Session
from kindof.app.views.data import steps
from kindof.app.views.widgets import forms
from kindof.app.views.widgets.components import escaped
from kindof.app.views.widgets.settings import setting_grid
from kindof.app.wording import becomes_current_gold, duration
from kindof.engine.methods import DEFAULT_METHODS, METHODS
from kindof.engine.methods.base import Method

_VECTORS = "vectors"  # the setting that names a vector file; it has a menu of its own
_VOTERS = "voters"  # so has the setting that chooses voters


def section(session: Session) -> None:
    if not session.workspace.names("corpora"):
        st.caption("Methods can be built as soon as there is a corpus.")
        return

    rebuild_area = st.container()
    inputs_column, methods_column, summary_column = st.columns([3, 5, 4], gap="large")
    with inputs_column:
        corpus = _ask_corpus(session)
        gold = _ask_gold(session, corpus)
    with rebuild_area:
        steps.offer_rebuild(session, corpus)
    with methods_column:
        methods = _ask_methods(session.workspace.default_methods(corpus, gold))
    with inputs_column:
        settings = _ask_vectors(session, methods)
        offline = st.checkbox("Offline", help="Download nothing. Runs do without the models that are not here.")
    settings.update(_ask_voters(session, methods))
    settings.update(_ask_settings(methods))

    summary = summary_column.container(border=True)
    with summary, forms.problems(summary):
        if methods:
            _offer_build(session, corpus, [method.name for method in methods], gold, settings, offline)
        else:
            st.markdown("Choose at least one method.")


def _ask_corpus(session: Session) -> str:
    corpora = list(session.workspace.names("corpora"))
    latest = steps.latest_corpus(session)
    return st.selectbox("Corpus", corpora, corpora.index(latest) if latest in corpora else 0)


def _ask_gold(session: Session, corpus: str) -> str | None:
    golds = list(session.workspace.names("golds"))
    suggested = st.session_state.get(steps.ADDED_GOLD) or session.workspace.current_gold(corpus)
    index = golds.index(suggested) if suggested in golds else None
    about = "Methods are tuned on its validation terms, and scored on its test terms."
    gold = st.selectbox("Gold set", golds, index, placeholder="None", help=about)
    if gold and gold != session.workspace.current_gold(corpus):
        st.caption(escaped(f"Building makes it the corpus's current gold set. {becomes_current_gold(gold, corpus)}"))
    return gold


def _ask_methods(defaults: Sequence[str]) -> list[Method]:
    main_methods = [method for method in METHODS.values() if method.tier == "main"]
    main_methods.sort(key=lambda method: method.name not in DEFAULT_METHODS[:1])
    baselines = [method for method in METHODS.values() if method.tier == "baseline"]

    st.markdown(":small[Methods]")
    chosen = _tick_methods(main_methods, defaults)
    if baselines:
        with st.expander("Baselines and variants"):
            chosen += _tick_methods(baselines, defaults)
    return chosen


def _tick_methods(methods: Sequence[Method], defaults: Sequence[str]) -> list[Method]:
    """A checkbox for each method. Returns those that are ticked."""
    ticked = []
    for method in methods:
        with st.container(gap=None):
            if st.checkbox(f"**{method.title}**", method.name in defaults):
                ticked.append(method)
            st.caption(method.explanation)
    return ticked


def _ask_vectors(session: Session, methods: Sequence[Method]) -> dict[str, Any]:
    """The setting for pretrained vectors, if there are any and a chosen method can use them."""
    titles = [method.title for method in methods if any(field.name == _VECTORS for field in fields(method.settings))]
    vector_files = list(session.workspace.names("vectors"))
    if not titles or not vector_files:
        return {}
    about = f"For {' and '.join(titles)}. Words that the file lacks are neither offered nor answered."
    chosen = st.selectbox("Word vectors", vector_files, None, placeholder="Train on the corpus", help=about)
    return {_VECTORS: chosen} if chosen else {}


def _ask_voters(session: Session, methods: Sequence[Method]) -> dict[str, Any]:
    """The voters of each chosen method that can do with any."""
    values = {}
    for method in methods:
        if not method.can_lack_voters:
            continue
        with st.expander(f"Voters of {method.title} (optional)"):
            chosen = st.multiselect(
                f"Voters of {method.title}",
                session.workspace.possible_voters(method.name),
                list(method.needs),
                format_func=lambda name: METHODS[name].title,
                label_visibility="collapsed",
            )
            st.caption("They are built with it. To change a voter's settings, tick it above too.")
        values[f"{method.name}.{_VOTERS}"] = chosen
    return values


def _ask_settings(methods: Sequence[Method]) -> dict[str, Any]:
    """A tab for each group of settings. Returns the values under "method.setting"."""
    groups = _group_settings(methods)
    if not groups:
        return {}
    titles = [" and ".join(METHODS[name].title for name in owners) for owners in groups]
    tabs = st.expander("Settings (optional)").tabs(titles)

    values = {}
    for tab, (owners, settings) in zip(tabs, groups.items(), strict=True):
        with tab:
            chosen = setting_grid(settings, owners[0])
        for owner in owners:
            values.update({f"{owner}.{name}": value for name, value in chosen.items()})
    return values


def _group_settings(methods: Sequence[Method]) -> dict[tuple[str, ...], list[Field[Any]]]:
    """The settings, by the names of the methods that have them.

    A field that methods inherit from one class is asked for once, so that they go on sharing their model.
    """
    owners_by_field: dict[Field[Any], list[str]] = {}
    for method in methods:
        for field in fields(method.settings):
            if field.name not in (_VECTORS, _VOTERS):
                owners_by_field.setdefault(field, []).append(method.name)

    groups: dict[tuple[str, ...], list[Field[Any]]] = {}
    for field, owners in owners_by_field.items():
        groups.setdefault(tuple(owners), []).append(field)
    return groups


def _offer_build(
    session: Session, corpus: str, methods: list[str], gold: str | None, settings: dict[str, Any], offline: bool
) -> None:
    workspace = session.workspace
    estimate = workspace.estimate_build(corpus, methods, gold=gold, settings=settings, offline=offline)
    _show_estimate(estimate)

    if estimate.pieces:
        if st.button("Start building", type="primary"):
            workspace.start_build(corpus, methods, gold=gold, settings=settings, offline=offline)
            steps.show_started_jobs(session, corpus)
    elif st.button("Explore these runs", type="primary"):
        workspace.make_current(corpus, methods, gold=gold, settings=settings, offline=offline)
        steps.explore(session, workspace.id_of("corpora", corpus))


def _show_estimate(estimate: Estimate) -> None:
    if estimate.pieces:
        st.markdown(f"#### Roughly {duration(estimate.seconds)}", anchors=False)
        st.markdown("\n".join(f"- {escaped(name)}: {duration(seconds)}" for name, seconds in estimate.pieces.items()))
        besides = ", besides the download" if estimate.downloads else ""
        st.caption(f"A rough estimate for 2 processor cores{besides}. You can close this page while it builds.")
    if estimate.downloads:
        st.info(escaped(download_list(estimate.downloads)), icon=":material/download:")
    for notice in estimate.sends:
        st.warning(escaped(notice), icon=":material/upload:")
    for title, lack in estimate.lacks.items():
        st.caption(f"**{title}**: {escaped(lack)}")
    if estimate.built:
        st.markdown(f"Already built with these settings: {', '.join(estimate.built)}.")
