"""Lays out the Taxonomy page: its toolbar, and the section that is open."""

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.taxonomy import adding, listing, sections, toolbar, upload
from kindof.app.views.widgets import pickers, progress
from kindof.app.views.widgets.components import escaped, tied
from kindof.engine.workspace.taxonomies import Taxonomy

_SECTIONS = {
    "add": "Add terms",
    "review": "Review",
    "groups": "Groups",
    "tree": "Tree",
    "changes": "Changes",
    "terms": "Terms",
}
_OWNER_ONLY = ("add", "review", "upload")
_LAST_REQUEST = "requested proposals"


def page(session: Session) -> None:
    view = session.view
    if view.stage in _OWNER_ONLY and not session.owner:
        view.stage = "tree"
    taxonomy = session.taxonomy
    if taxonomy is None and not session.owner:
        st.info("The owner has added no term list yet.")
        return
    if taxonomy is None or view.stage == "upload":
        upload.form(session)
        return

    view.term_list = taxonomy.list_id  # a list that someone adds must not take its place
    # Taken first, so that the hierarchy has every verdict that the answers confirm, and every proposal that is ready.
    answers = session.reviewer.answers
    inputs, pending = taxonomy.wanted()
    hierarchy = taxonomy.hierarchy(view.anywhere)

    with pickers.toolbar(key="taxonomy-tools"):
        _section_picker(session)
        toolbar.list_menu(session, taxonomy)
        st.space("stretch")
        if view.stage == "review":
            toolbar.accept_many(session, taxonomy, hierarchy)
        if view.stage == "changes" and session.owner:
            toolbar.gold_set(session, taxonomy)
        toolbar.export(session, taxonomy, hierarchy)
        pickers.link(session, session.columns if session.corpus else [])

    if view.stage == "add":
        adding.section(session, taxonomy)
        return
    adding.forget()
    if view.stage == "terms":
        listing.terms(session, hierarchy)
    elif view.stage == "versions":
        listing.versions(session, taxonomy)
    else:
        sections.draw(session, taxonomy, hierarchy, set(pending), answers)

    # These come and go, so they must not lie above the card.
    if session.owner and pending:
        _request_proposals(session, taxonomy, hash((*inputs.values(), *pending)))
    if view.stage == "review":
        for note in hierarchy.notes:
            st.caption(escaped(note))


def _section_picker(session: Session) -> None:
    view = session.view
    stages = [stage for stage in _SECTIONS if session.owner or stage not in _OWNER_ONLY]
    chosen = tied(
        "view stage", view.stage if view.stage in stages else None, lambda stage: view.update({"stage": stage})
    )
    st.segmented_control(
        "Section", stages, format_func=_SECTIONS.__getitem__, required=True, label_visibility="collapsed", **chosen
    )


def _request_proposals(session: Session, taxonomy: Taxonomy, request: int) -> None:
    """Start the job unasked only once for the same runs and terms, so that a failing job is not started for ever."""
    already_requested = st.session_state.get(_LAST_REQUEST) == request
    if already_requested and progress.is_building():
        return
    if not already_requested or st.button("Ask for the missing proposals again"):
        st.session_state[_LAST_REQUEST] = request
        session.workspace.taxonomies.start_proposals(taxonomy)
