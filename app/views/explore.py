"""Explore: one term's candidates under each run, or the terms that are kinds of it."""

from typing import Any

import streamlit as st

from kindof.app.api import frames
from kindof.app.api.columns import Column
from kindof.app.export import tables
from kindof.app.panels import evidence as pairs
from kindof.app.panels import hierarchy
from kindof.app.panels.board import Panel, card, link, row, text
from kindof.app.panels.lists import lists, rank_charts
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, guidance, pickers
from kindof.engine.datasets import demo
from kindof.engine.datasets.examples import near_matches
from kindof.engine.text.tokens import normalise

_NEW_TERM: dict[str, Any] = {"candidate": "", "trail": []}


def page(session: Session) -> None:
    if not guidance.has_runs(session):
        return
    view = session.view
    guidance.demo_notice(session)
    components.draw_search(
        session, "has these kinds …" if view.reverse else "is a kind of …", _offers(session), _NEW_TERM
    )
    shown = session.loaded()
    _toolbar(session, shown)
    components.draw_board(
        "lists", session, shown, _kinds(session, shown) if view.reverse else _hypernyms(session, shown)
    )


def _offers(session: Session) -> list[dict[str, Any]]:
    def offer(label: str, terms: list[str]) -> dict[str, Any]:
        return {"label": label, "links": [link(term, {"set": {"term": term} | _NEW_TERM}) for term in terms]}

    assert session.corpus
    view = session.view
    if near := near_matches(session.corpus, normalise(session.term)):
        return [offer("Did you mean", near)]
    if view.trail:
        back = [link(term, {"set": {"term": term, "trail": view.trail[:n]}}) for n, term in enumerate(view.trail)]
        return [{"label": "Back to", "links": back, "trail": True}]
    if view.pinned:
        return [offer("Pinned", view.pinned)]
    if session.is_demo:
        others = [term for term in session.examples if term != demo.ALPHA_EXAMPLE]
        return [offer("Try", others), offer("or drag α on", [demo.ALPHA_EXAMPLE])]
    return [offer("Try", session.examples)]


def _toolbar(session: Session, shown: list[Column]) -> None:
    view, term = session.view, session.term
    with pickers.toolbar():
        pickers.choice(view, "reverse", "Direction", {False: "Hypernyms", True: "Kinds"}, candidate="")
        pickers.data(session)
        pickers.runs(session, shown)
        pickers.filters(session)
        pickers.weights(session)
        if not view.reverse:
            style: dict[str, Any] = {"label_visibility": "collapsed", "width": 190, "icon": ":material/search:"}
            st.text_input(
                "Find a candidate", placeholder="Find a candidate", **style, **pickers.bound(view, "candidate")
            )
        st.space("stretch")
        others = [other for other in view.pinned if other != term]
        label, pinned = ("Unpin", others) if term in view.pinned else ("Pin", [*others, term])
        about = "Pinned terms are the ones that Tune and Present show."
        st.button(label, icon=":material/keep:", help=about, on_click=view.update, args=({"pinned": pinned},))
        pickers.link(session, shown)
        if not view.reverse:
            runs, filters, top = [(one.run, one.alpha) for one in shown], session.filters, view.top

            def made() -> bytes:
                return tables.to_csv(frames.candidates(session.library, [term], runs, filters, top)).encode("utf-8-sig")

            # A rerun on the click would withdraw the file before it is made.
            st.download_button(
                "CSV", made, "kindof-candidates.csv", "text/csv", icon=":material/download:", on_click="ignore"
            )


def _hypernyms(session: Session, shown: list[Column]) -> list[Panel]:
    assert session.corpus
    view, key = session.view, normalise(session.term)
    listed = lists(shown, session.term, session.filters, view.top, session.gold)
    legend = "Click a candidate to see why, or ↑ to follow it. Dots show which runs agree."
    if found := session.gold and session.gold.find(key, session.corpus.lemma(key)):
        legend = f"✓ Gold hypernyms ({found[0]} split): {', '.join(found[1].hypernyms)}. {legend}"
    panels = [listed, text(legend), rank_charts(shown, listed)]
    if not view.candidate.strip():
        return panels
    drawer = pairs.why(session, shown, session.term, view.candidate)
    if session.owner and session.taxonomy:
        drawer["panels"][1:1] = hierarchy.verdict(
            session.taxonomy, session.term, view.candidate, session.reviewer.problem
        )
    return [*panels, drawer]


def _kinds(session: Session, shown: list[Column]) -> list[Panel]:
    cards = [
        card(
            one,
            *([{"kind": "slider", "run": one.run.id}] if one.home else []),
            pairs.kinds(one, session.term, session.filters, session.view.top),
        )
        for one in shown
    ]
    legend = f"The terms whose own lists rank “{session.term}” highest, among the closest frequent words."
    return [row(*cards), text(legend)]
