"""Controls that several pages share. Each reads and writes fields of the view."""

import math
from collections.abc import Mapping
from functools import partial
from typing import Any
from urllib.parse import urlencode

import streamlit as st

from kindof.app.api.columns import Column, details
from kindof.app.state.selection import NO_GOLD
from kindof.app.state.session import Session
from kindof.app.state.view import MAX_COUNT, MAX_PINNED, MAX_TOP, MAX_WEIGHT, View
from kindof.app.views.widgets.components import escaped, tied
from kindof.engine.methods import METHODS
from kindof.engine.runs.run import run_title

_NOUNS = {"likely": "Likely nouns", "wordnet": "WordNet's nouns only", "any": "Any word"}
_FILTER_FIELDS = ("nouns", "hide_stop_words", "merge_inflections", "min_count", "max_count", "gold_candidates")


def bound(view: View, name: str, shown: Any = None, resets: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Arguments that tie a widget to a field. The view is the truth, since Streamlit forgets hidden widgets."""
    value = getattr(view, name) if shown is None else shown
    return tied(f"view {name}", value, lambda new: view.update({name: new, **(resets or {})}))


def choice(view: View, name: str, label: str, options: Mapping[Any, str], **resets: Any) -> None:
    arguments: dict[str, Any] = bound(view, name, resets=resets) | {"required": True, "label_visibility": "collapsed"}
    st.segmented_control(label, list(options), format_func=options.__getitem__, **arguments)


def menu(view: View, name: str, label: str, options: Mapping[Any, str], shown: Any = None, **style: Any) -> None:
    resets = style.pop("resets", None)
    st.selectbox(label, options, format_func=options.__getitem__, **bound(view, name, shown, resets), **style)


def toolbar() -> Any:
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall")


def data(session: Session) -> None:
    """The corpus and the gold set, where there is a choice."""
    corpora, golds = ({v: k for k, v in session.library.names(kind).items()} for kind in ("corpora", "golds"))
    if session.corpus is None or (len(corpora) < 2 and len(golds) <= bool(session.gold)):
        return
    with st.popover(escaped(corpora[session.corpus.id]), icon=":material/database:", key="data"):
        menu(session.view, "corpus", "Corpus", corpora, session.corpus.id, resets={"gold": "", "runs": []})
        if golds:
            menu(session.view, "gold", "Gold set", golds | {NO_GOLD: "None"}, session.gold_id or NO_GOLD)


def runs(session: Session, shown: list[Column]) -> None:
    chosen = [one.run.id for one in shown]
    with st.popover(f"Runs ({len(chosen)})", icon=":material/view_column:", key="runs", on_change="rerun") as popover:
        if not popover.open:
            return
        here = session.corpus and session.corpus.id
        ordered = sorted(session.all_runs, key=lambda run: list(METHODS).index(run.spec.maker))
        groups: dict[str, list[tuple[str, str]]] = {"": [], "Baselines": [], "Other corpora": []}
        for run, detail in zip(ordered, details(session.library, ordered), strict=True):
            baseline = METHODS[run.spec.maker].tier == "baseline"
            group = "Other corpora" if run.spec.inputs["corpus"] != here else "Baselines" if baseline else ""
            groups[group].append((run.id, f"**{escaped(run_title(run))}** {escaped(detail)}"))
        for group, members in groups.items():
            if members:
                with st.expander(group, any(m[0] in chosen for m in members)) if group else st.container(gap="xxsmall"):
                    for run_id, label in members:
                        toggle = tied(f"run {run_id}", run_id in chosen, partial(_pick, session.view, chosen, run_id))
                        st.checkbox(label, disabled=chosen == [run_id], **toggle)
        if session.view.runs:
            st.button("Back to the latest runs", type="tertiary", on_click=_follow_latest, args=(session.view,))


def run_notices(session: Session) -> None:
    """Say so if what a view names is gone, or is no longer the latest."""
    view, picked = session.view, {run.id for run in session.picked}
    if session.corpus and view.corpus not in (
        "",
        session.corpus.id,
        name := session.library.name_of("corpora", session.corpus.id),
    ):
        st.warning(escaped(f"This view's corpus is not in the workspace. Showing {name} instead."))
    missing = len(set(view.runs) - picked)
    if missing:
        st.warning(f"Deleted since this view was made: {missing} of its runs.")
    newest = max((run.created for run in session.picked), default=math.inf)
    if missing or (view.runs and session.damage) or any(run.created > newest for run in session.default_runs):
        label = "Show the latest runs" if missing or session.damage else "Newer runs exist. Show the latest"
        st.button(label, type="tertiary", on_click=_follow_latest, args=(view,))


def filters(session: Session) -> None:
    view = session.view
    changed = sum(getattr(view, name) != getattr(View(), name) for name in _FILTER_FIELDS)
    label = f"Filters ({changed} changed)" if changed else "Filters"
    with st.popover(label, icon=":material/filter_list:", key="filters"):
        about = "Likely nouns drops what WordNet seldom or never has as a noun. Words that it lacks stay."
        st.radio("Candidates", _NOUNS, format_func=_NOUNS.__getitem__, help=about, **bound(view, "nouns"))
        st.checkbox("Hide stop words", **bound(view, "hide_stop_words"))
        st.checkbox("Count plural and singular as one", **bound(view, "merge_inflections"))
        if session.gold and session.gold.has_candidates:
            st.checkbox("Only the gold set's candidates", **bound(view, "gold_candidates"))
        least, most, length = st.columns(3)
        least.number_input("Least count", 0, MAX_COUNT, step=10, **bound(view, "min_count"))
        most.number_input("Most count", 0, MAX_COUNT, step=100, help="0 sets no limit.", **bound(view, "max_count"))
        length.number_input("List length", 1, MAX_TOP, step=5, **bound(view, "top"))


def weights(session: Session) -> None:
    """Sliders for the methods in the blends on show."""
    view = session.view
    defaults = {name: w for one in session.shown for name, w in one.run.artifact.facts.get("weights", {}).items()}

    def store(changed: str, weight: float) -> None:
        chosen = view.weights | {changed: weight}
        view.update({"weights": {name: one for name, one in chosen.items() if one != defaults.get(name, one)}})

    if defaults:
        with st.popover("Weights (changed)" if view.weights else "Weights", icon=":material/balance:", key="weights"):
            st.caption("How much each method's vote counts in a blend. Evaluate uses the default weights.")
            for name, default in defaults.items():
                weight = tied(f"weight {name}", float(view.weights.get(name, default)), partial(store, name))
                st.slider(METHODS[name].title, 0.0, MAX_WEIGHT, step=0.05, **weight)
            st.button("Back to the defaults", type="tertiary", on_click=view.update, args=({"weights": {}},))


def pinned(session: Session, label: str, terms: list[str], **style: Any) -> None:
    options = list(dict.fromkeys([*terms, session.term, *session.examples]))
    style |= {"max_selections": MAX_PINNED, "placeholder": "Type terms", "select_all": False}
    st.multiselect(label, options, accept_new_options=True, **style, **bound(session.view, "pinned", terms))


def subset(session: Session) -> None:
    if session.mixes_kinds:
        subsets = {"all": "All terms", "concepts": "Concepts", "entities": "Entities"}
        menu(session.view, "only", "Terms", subsets, label_visibility="collapsed", width=130)


def link(session: Session, shown: list[Column]) -> None:
    with st.popover("Link", icon=":material/link:", key="link"):
        page, params = st.context.url or "", session.fixed_view(shown).to_params()
        if session.sharing:
            reach, address = (
                "Whoever has it is a visitor until sharing ends.",
                session.sharing.visitor_link(page, params),
            )
        else:
            reach, address = (
                "It works on this machine only, unless you share kindof.",
                f"{page}?{urlencode(params)}",
            )
        st.caption(f"It restores this view. {reach}", width=420)
        st.code(address, None, wrap_lines=True, width=420)


def _pick(view: View, chosen: list[str], run_id: str, wanted: bool) -> None:
    view.update({"runs": [other for other in chosen if other != run_id] + [run_id] * wanted})


def _follow_latest(view: View) -> None:
    view.update({"runs": [], "alphas": {}})
