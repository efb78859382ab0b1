"""Term: one term's candidates under each run, or the terms that are kinds of it."""

from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.api.columns import Column
from kindof.app.panels import evidence
from kindof.app.panels.board import Panel, card, link, row, text
from kindof.app.panels.definitions import definition
from kindof.app.panels.first_answer import first_answer, heading_panels
from kindof.app.panels.lists import lists, rank_charts
from kindof.app.panels.taxonomy.review import pair_verdict
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, downloads, guidance, navigation, pickers
from kindof.engine.datasets import demo
from kindof.engine.datasets.examples import near_matches
from kindof.engine.text.tokens import normalise

Offer = dict[str, Any]  # a labelled row of terms to click, under the search box
_RESET_BY_A_NEW_TERM: dict[str, Any] = {"candidate": "", "trail": []}


def section(session: Session, bar: DeltaGenerator) -> None:
    reverse = session.view.reverse
    question = "has these kinds …" if reverse else "is a kind of …"
    with bar:
        components.draw_search(session, question, _offers(session), _RESET_BY_A_NEW_TERM)

    guidance.sending_notice(session)
    columns = session.load_columns([] if reverse else [session.term], with_sentences=True)
    _toolbar(session, columns)
    panels = _kinds(session, columns) if reverse else _hypernyms(session, columns)
    components.draw_board("lists", session, columns, panels)
    if not reverse and any(column.has_alpha for column in columns):
        st.toggle("Chart rank against α", **pickers.bound(session.view, "rank_charts"))
    guidance.demo_notice(session)


def _offers(session: Session) -> list[Offer]:
    assert session.corpus
    view = session.view
    near = near_matches(session.corpus, session.corpus.term(session.term))
    if near:
        return [_offer("Did you mean", near)]
    if view.trail:
        return [_way_back(view.trail)]
    if view.pinned:
        return [_offer("Pinned", view.pinned)]
    if session.is_demo:
        others = [term for term in session.examples if term != demo.ALPHA_EXAMPLE]
        return [_offer("Try", others), _offer("or drag α on", [demo.ALPHA_EXAMPLE])]
    return [_offer("Try", session.examples)]


def _offer(label: str, terms: list[str]) -> Offer:
    links = [link(term, {"set": {"term": term, **_RESET_BY_A_NEW_TERM}}) for term in terms]
    return {"label": label, "links": links}


def _way_back(trail: list[str]) -> Offer:
    links = [link(term, {"set": {"term": term, "trail": trail[:place]}}) for place, term in enumerate(trail)]
    return {"label": "Back to", "links": links, "trail": True}


def _toolbar(session: Session, columns: list[Column]) -> None:
    view = session.view
    with pickers.toolbar():
        pickers.choice(view, "reverse", "Direction", {False: "Hypernyms", True: "Kinds"}, candidate="")
        pickers.data(session)
        pickers.runs(session, columns)
        pickers.filters(session)
        if not view.reverse:
            st.text_input(
                "Find a candidate",
                placeholder="Find a candidate",
                label_visibility="collapsed",
                width=190,
                icon=":material/search:",
                **_candidate_of_term(session),
            )
        st.space("stretch")
        if guidance.needs_gold(session):
            navigation.button(session, "Which method is best? Judge", "Evaluate", "judge")
        _pin_button(session)
        pickers.link(session, columns)
        if not view.reverse:
            runs = [(column.run, column.alpha) for column in columns]
            make_frame = partial(session.workspace.candidates, [session.term], runs, session.filters, view.top)
            downloads.csv(make_frame, f"Candidates for {session.term}")


def _candidate_of_term(session: Session) -> dict[str, Any]:
    """Each term has a box of its own. A shared one could send the last term's candidate late, as if newly typed."""
    view = session.view
    term = view.term

    def on_edit(candidate: str) -> None:
        if view.term == term:
            view.update({"candidate": candidate})

    return components.tied(f"candidate of {term}", view.candidate, on_edit)


def _pin_button(session: Session) -> None:
    view = session.view
    is_pinned = session.term in view.pinned
    pinned_after_click = [term for term in view.pinned if term != session.term]
    if not is_pinned:
        pinned_after_click.append(session.term)
    st.button(
        "Unpin" if is_pinned else "Pin",
        icon=":material/keep:",
        help="Pinned terms are the ones that Evaluate and Present show.",
        on_click=view.update,
        args=({"pinned": pinned_after_click},),
    )


def _hypernyms(session: Session, columns: list[Column]) -> list[Panel]:
    view = session.view
    candidate_lists = lists(columns, session.term, session.filters, view.top, session.gold)
    panels = heading_panels(first_answer(session, columns, session.term), definition(session, session.term))
    panels += [candidate_lists, text(_legend(session))]
    if view.rank_charts:
        panels.append(rank_charts(columns, candidate_lists))
    if view.candidate.strip():
        panels.append(_drawer(session, columns))
    return panels


def _legend(session: Session) -> str:
    assert session.corpus
    legend = "Click a candidate to see why, or ↑ to follow it. Dots show which runs agree."
    if session.gold is None:
        return legend
    term = normalise(session.term)
    in_gold = session.gold.find(term, session.corpus.lemma(term), session.corpus.term(session.term))
    if not in_gold:
        return legend
    split, entry = in_gold
    return f"✓ Gold hypernyms ({split} split): {', '.join(entry.hypernyms)}. {legend}"


def _drawer(session: Session, columns: list[Column]) -> Panel:
    """Why the chosen candidate stands where it does. The owner can also give a verdict on it."""
    candidate = session.view.candidate
    drawer = evidence.why(session, columns, session.term, candidate)
    taxonomy = session.taxonomy
    if session.owner and taxonomy:
        verdict = pair_verdict(taxonomy.hierarchy(), taxonomy.name, session.term, candidate, session.reviewer.problem)
        buttons, *explanations = drawer["panels"]
        drawer["panels"] = [buttons, *verdict, *explanations]
    return drawer


def _kinds(session: Session, columns: list[Column]) -> list[Panel]:
    cards = []
    for column in columns:
        panels: list[Panel] = []
        if column.has_alpha:
            panels.append({"kind": "slider", "run": column.run.id})
        panels.append(evidence.kinds(column, session.term, session.filters, session.view.top))
        cards.append(card(column, *panels))
    legend = f"The terms whose own lists rank “{session.term}” highest, among the closest frequent words."
    return [row(*cards), text(legend)]
