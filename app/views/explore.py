"""Explore: one term's candidates under each run, or the terms that are kinds of it."""

from typing import Any

import streamlit as st

from kindof.app import exports, frames
from kindof.app.panels import hierarchy, pairs
from kindof.app.panels.board import Panel, card, link, row, text
from kindof.app.panels.lists import lists, rank_charts
from kindof.app.panels.shown import Shown
from kindof.app.views import components, guidance, pickers
from kindof.app.visit import Visit
from kindof.engine.datasets import demo
from kindof.engine.text.examples import near_matches
from kindof.engine.text.tokens import normalise

_NEW_TERM: dict[str, Any] = {"candidate": "", "trail": []}


def page(visit: Visit) -> None:
    if not guidance.has_runs(visit):
        return
    view = visit.view
    guidance.demo_notice(visit)
    components.draw_search(visit, "has these kinds …" if view.reverse else "is a kind of …", _offers(visit), _NEW_TERM)
    shown = visit.loaded()
    _toolbar(visit, shown)
    components.draw_board("lists", visit, shown, _kinds(visit, shown) if view.reverse else _hypernyms(visit, shown))


def _offers(visit: Visit) -> list[dict[str, Any]]:
    def offer(label: str, terms: list[str]) -> dict[str, Any]:
        return {"label": label, "links": [link(term, {"set": {"term": term} | _NEW_TERM}) for term in terms]}

    assert visit.corpus
    view = visit.view
    if near := near_matches(visit.corpus, normalise(visit.term)):
        return [offer("Did you mean", near)]
    if view.trail:
        back = [link(term, {"set": {"term": term, "trail": view.trail[:n]}}) for n, term in enumerate(view.trail)]
        return [{"label": "Back to", "links": back, "trail": True}]
    if view.pinned:
        return [offer("Pinned", view.pinned)]
    if visit.is_demo:
        others = [term for term in visit.examples if term != demo.ALPHA_EXAMPLE]
        return [offer("Try", others), offer("or drag α on", [demo.ALPHA_EXAMPLE])]
    return [offer("Try", visit.examples)]


def _toolbar(visit: Visit, shown: list[Shown]) -> None:
    view, term = visit.view, visit.term
    with pickers.toolbar():
        pickers.choice(view, "reverse", "Direction", {False: "Hypernyms", True: "Kinds"}, candidate="")
        pickers.data(visit)
        pickers.runs(visit, shown)
        pickers.filters(visit)
        pickers.weights(visit)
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
        pickers.link(visit, shown)
        if not view.reverse:
            runs, filters, top = [(one.run, one.alpha) for one in shown], visit.filters, view.top

            def made() -> bytes:
                return exports.to_csv(frames.candidates(visit.library, [term], runs, filters, top)).encode("utf-8-sig")

            # A rerun on the click would withdraw the file before it is made.
            st.download_button(
                "CSV", made, "kindof-candidates.csv", "text/csv", icon=":material/download:", on_click="ignore"
            )


def _hypernyms(visit: Visit, shown: list[Shown]) -> list[Panel]:
    assert visit.corpus
    view, key = visit.view, normalise(visit.term)
    listed = lists(shown, visit.term, visit.filters, view.top, visit.gold)
    legend = "Click a candidate to see why, or ↑ to follow it. Dots show which runs agree."
    if found := visit.gold and visit.gold.find(key, visit.corpus.lemma(key)):
        legend = f"✓ Gold hypernyms ({found[0]} split): {', '.join(found[1].hypernyms)}. {legend}"
    panels = [listed, text(legend), rank_charts(shown, listed)]
    if not view.candidate.strip():
        return panels
    drawer = pairs.why(visit, shown, visit.term, view.candidate)
    if visit.owner and visit.taxonomy:
        drawer["panels"][1:1] = hierarchy.verdict(visit.taxonomy, visit.term, view.candidate, visit.reviewer.problem)
    return [*panels, drawer]


def _kinds(visit: Visit, shown: list[Shown]) -> list[Panel]:
    cards = [
        card(
            one,
            *([{"kind": "slider", "run": one.run.id}] if one.home else []),
            pairs.kinds(one, visit.term, visit.filters, visit.view.top),
        )
        for one in shown
    ]
    legend = f"The terms whose own lists rank “{visit.term}” highest, among the closest frequent words."
    return [row(*cards), text(legend)]
