"""Controls that several pages share. Each reads and writes fields of the view."""

from collections.abc import Mapping
from dataclasses import replace
from functools import partial
from typing import Any, Literal
from urllib.parse import urlencode

import streamlit as st

from kindof.app.api.choosing import NO_GOLD
from kindof.app.api.columns import Column
from kindof.app.state.session import Session
from kindof.app.state.view import MAX_COUNT, MAX_PINNED, MAX_TOP, MAX_WEIGHT, View
from kindof.app.views.widgets.components import escaped, tied
from kindof.engine.methods import METHODS
from kindof.engine.runs.run import run_title
from kindof.engine.store.artifacts import Artifact

_NOUNS = {"likely": "Likely nouns", "wordnet": "WordNet's nouns only", "any": "Any word"}
_SUBSETS = {"all": "All terms", "concepts": "Concepts", "entities": "Entities"}
_FILTER_FIELDS = (
    "nouns",
    "hide_stop_words",
    "merge_inflections",
    "hide_own_kinds",
    "min_count",
    "max_count",
    "gold_candidates",
    "top",
)
_LINK_WIDTH = 420


def toolbar(key: str | None = None) -> Any:
    """A container that lays its controls out in a row."""
    return st.container(horizontal=True, vertical_alignment="center", gap="xsmall", key=key)


def bound(view: View, field: str, value: Any = None, resets: Mapping[str, Any] | None = None) -> dict[str, Any]:
    """Arguments that tie a widget to a field of the view.

    The view holds the value, since Streamlit forgets hidden widgets. `value` is shown in place of the field's own,
    such as the default that an empty field stands for. `resets` are other fields that a change sets too.
    """

    def on_edit(new_value: Any) -> None:
        view.update({field: new_value})
        view.update(resets or {})

    if value is None:
        value = getattr(view, field)
    return tied(f"view {field}", value, on_edit)


def choice(view: View, field: str, label: str, options: Mapping[Any, str], **resets: Any) -> None:
    """A row of buttons, of which one is pressed. `options` gives the text for each value of the field."""
    st.segmented_control(
        label,
        list(options),
        format_func=options.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound(view, field, resets=resets),
    )


def menu(
    view: View,
    field: str,
    label: str,
    options: Mapping[Any, str],
    value: Any = None,
    resets: Mapping[str, Any] | None = None,
    **style: Any,
) -> None:
    """A drop-down menu. `options` gives the text for each value of the field, and `style` goes to `st.selectbox`."""
    st.selectbox(label, options, format_func=options.__getitem__, **bound(view, field, value, resets), **style)


def data(session: Session) -> None:
    """Choose the corpus and the gold set, if there is anything else to choose.

    A scorer that is not the gold set's own is shown here too, since it decides which candidates get a ✓.
    """
    view = session.view
    corpora = {corpus_id: name for name, corpus_id in session.workspace.names("corpora").items()}
    golds = _gold_names(session)
    has_other_scorer = session.gold is not None and session.scorer != session.gold.own_scorer
    if session.corpus is None:
        return
    if len(corpora) < 2 and golds.keys() <= {session.gold_id} and not has_other_scorer:
        return

    label = corpora[session.corpus.id]
    if len(golds) > 1:
        label += f" · {golds[session.gold.id] if session.gold else 'no gold set'}"
    if has_other_scorer:
        label += " (scorer changed)"
    with st.popover(escaped(label), icon=":material/database:", key="data"):
        resets = {"gold": "", "scorer": "", "runs": [], "alphas": {}}
        menu(view, "corpus", "Corpus", corpora, session.corpus.id, resets)
        if golds:
            gold(session, "gold under data")
        if has_other_scorer:
            own_scorer = partial(view.update, {"scorer": ""})
            st.button("Back to the gold set's own scorer", type="tertiary", on_click=own_scorer)


def gold(session: Session, key: str, **style: Any) -> None:
    """The menu of gold sets. `key` tells it from another on the page, and `style` goes to `st.selectbox`."""
    # An α that a link pinned as tuned must not pass for the α of another gold set.
    alphas = session.moved_alphas

    def choose(gold_id: str) -> None:
        session.view.update({"gold": gold_id, "scorer": "", "alphas": alphas})

    options = {**_gold_names(session), NO_GOLD: "None"}
    shown = session.gold_id or NO_GOLD
    st.selectbox("Gold set", options, format_func=options.__getitem__, **tied(key, shown, choose), **style)


def _gold_names(session: Session) -> dict[str, str]:
    return {gold_id: name for name, gold_id in session.workspace.names("golds").items()}


def runs(session: Session, columns: list[Column]) -> None:
    """Pick which runs are on show. `columns` are those that are on show now."""
    view = session.view
    picked = [column.run.id for column in columns]
    # Marked like changed filters, since a link's or a comparison's runs hold on every page.
    look: Literal["primary", "secondary"] = "primary" if view.runs else "secondary"
    # It must not report its state: such a popover is a new one, and so closed, whenever its label changes.
    with st.popover(f"Runs ({len(picked)})", type=look, icon=":material/view_column:", key="runs"):
        for heading, label_by_id in _runs_by_heading(session, picked).items():
            if not label_by_id:
                continue
            has_picked = any(run_id in picked for run_id in label_by_id)
            with _group(heading, has_picked):
                for run_id, label in label_by_id.items():
                    ticked = tied(f"run {run_id}", run_id in picked, partial(_pick, session, picked, run_id))
                    st.checkbox(label, disabled=picked == [run_id], **ticked)
        if view.runs:
            st.button("Back to the latest runs", type="tertiary", on_click=view.follow_latest_runs)


def _group(heading: str, has_picked: bool) -> Any:
    """A part of the Runs menu. One with a heading starts folded unless a run in it is picked."""
    if not heading:
        return st.container(gap="xxsmall")
    key = f"runs under {heading}"
    st.session_state.setdefault(key, has_picked)
    return st.expander(heading, key=key, on_change="rerun")


def _runs_by_heading(session: Session, picked: list[str]) -> dict[str, dict[str, str]]:
    """Under each heading, the label of each run by its id. The main methods have no heading."""
    offered = session.chooser.runs_to_pick_from(session.gold_id, picked)
    ordered = sorted(offered, key=lambda run: list(METHODS).index(run.spec.maker))
    ordered.sort(key=lambda run: METHODS[run.spec.maker].confident_from is None)
    voters = session.chooser.mere_voters(session.corpus.id) if session.corpus else set()
    groups: dict[str, dict[str, str]] = {"": {}, "Voters": {}, "Baselines": {}, "Other corpora": {}}
    for run, detail in zip(ordered, session.workspace.run_details(ordered), strict=True):
        groups[_heading(run, session.corpus_id, voters)][run.id] = f"**{escaped(run_title(run))}** {escaped(detail)}"
    return groups


def _heading(run: Artifact, corpus_id: str | None, mere_voters: set[str]) -> str:
    if run.spec.inputs["corpus"] != corpus_id:
        return "Other corpora"
    if run.spec.maker in mere_voters:
        return "Voters"
    return "Baselines" if METHODS[run.spec.maker].tier == "baseline" else ""


def _pick(session: Session, picked: list[str], run_id: str, wanted: bool) -> None:
    run_ids = [other for other in picked if other != run_id]
    if wanted:
        run_ids.append(run_id)
    # Picking among a corpus's runs chooses that corpus, or one that is built later would become theirs.
    session.view.update({"runs": run_ids, "corpus": session.corpus_id})


def filters(session: Session) -> None:
    """The controls for all that `session.filters` holds. Every page that ranks with those must draw them."""
    _filters(session)
    _weights(session)


def _changeable(title: str, changed: int, icon: str) -> Any:
    """A popover that stands out while some of its controls are not at their defaults."""
    label = f"{title} ({changed} changed)" if changed else title
    return st.popover(label, type="primary" if changed else "secondary", icon=icon, key=title.lower())


def _filters(session: Session) -> None:
    view = session.view
    defaults = {field: getattr(View(), field) for field in _FILTER_FIELDS}
    changed = sum(getattr(view, field) != default for field, default in defaults.items())

    with _changeable("Filters", changed, ":material/filter_list:"):
        about = "Likely nouns drops what WordNet seldom or never has as a noun. Words that it lacks stay."
        st.radio("Candidates", _NOUNS, format_func=_NOUNS.__getitem__, help=about, **bound(view, "nouns"))
        st.checkbox("Hide stop words", **bound(view, "hide_stop_words"))
        st.checkbox("Count plural and singular as one", **bound(view, "merge_inflections"))
        example = "Such as “lung cancer” for “cancer”."
        st.checkbox("Hide the term's own kinds", help=example, **bound(view, "hide_own_kinds"))
        if session.gold and session.gold.has_candidates:
            st.checkbox("Only the gold set's candidates", **bound(view, "gold_candidates"))

        least, most, length = st.columns(3)
        least.number_input("Least count", 0, MAX_COUNT, step=10, **bound(view, "min_count"))
        most.number_input("Most count", 0, MAX_COUNT, step=100, help="0 sets no limit.", **bound(view, "max_count"))
        length.number_input("List length", 1, MAX_TOP, step=5, **bound(view, "top"))
        st.button("Back to the default filters", type="tertiary", on_click=view.update, args=(defaults,))


def _weights(session: Session) -> None:
    """Sliders for the weight of each voter in the blends on show."""
    view = session.view
    defaults: dict[str, float] = {}
    for column in session.columns:
        defaults.update(column.run.artifact.facts.get("weights", {}))
    if not defaults:
        return

    def set_weight(method: str, new_weight: float) -> None:
        chosen = {**view.weights, method: new_weight}
        changed = {name: weight for name, weight in chosen.items() if weight != defaults.get(name, weight)}
        view.update({"weights": changed})

    with _changeable("Weights", len(view.weights.keys() & defaults.keys()), ":material/balance:"):
        st.caption("How much each method's vote counts in a blend. Evaluate uses the default weights.")
        for method, default in defaults.items():
            weight = float(view.weights.get(method, default))
            arguments = tied(f"weight {method}", weight, partial(set_weight, method))
            st.slider(METHODS[method].title, 0.0, MAX_WEIGHT, step=0.05, **arguments)
        st.button("Back to the defaults", type="tertiary", on_click=view.update, args=({"weights": {}},))


def pinned(session: Session, label: str, terms: list[str], **style: Any) -> None:
    """Edit the pinned terms, starting from `terms`."""
    suggestions = list(dict.fromkeys([*terms, session.term, *session.examples]))
    st.multiselect(
        label,
        suggestions,
        accept_new_options=True,
        max_selections=MAX_PINNED,
        placeholder="Type terms",
        select_all=False,
        **style,
        **bound(session.view, "pinned", terms),
    )


def subset(session: Session) -> None:
    if session.has_subsets:
        menu(session.view, "only", "Terms", _SUBSETS, label_visibility="collapsed", width=130)


def link(session: Session, columns: list[Column], **pinned: Any) -> None:
    """Offer a link to this view. It pins the runs of `columns`, their α, and the fields that `pinned` gives."""
    with st.popover("Link", icon=":material/link:", key="link"):
        page = st.context.url or ""
        params = replace(session.fixed_view(columns), **pinned).to_params()
        if session.sharing:
            address = session.sharing.visitor_link(page, params)
            reach = "Whoever has it is a visitor until sharing ends."
        else:
            address = f"{page}?{urlencode(params)}"
            reach = "It works only for you, unless you share kindof."
        st.caption(f"It restores this view. {reach}", width=_LINK_WIDTH)
        st.code(address, None, wrap_lines=True, width=_LINK_WIDTH)
