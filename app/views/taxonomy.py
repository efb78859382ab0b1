"""Taxonomy: a parent for every term of a list, reviewed one by one and handed over as a file."""

from collections import Counter
from functools import partial

import streamlit as st

from kindof.app.export.taxonomy import FORMATS
from kindof.app.panels import hierarchy as hierarchy_panels
from kindof.app.panels.board import Panel, row
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, forms, guidance, pickers, progress, review_board, taxonomy_lists
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import counted
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace.taxonomies import Taxonomy

_VISITORS_SECTIONS = {"tree": "Tree", "terms": "Terms"}
_OWNERS_SECTIONS = {"review": "Review", **_VISITORS_SECTIONS}
_LAST_REQUEST = "requested proposals"
_BULK_IS_OPEN = "bulk"
_BULK_OFFER = "offered in bulk"  # the revision and the queue from when "Accept many" was opened


def page(session: Session) -> None:
    if session.corpus is None:
        guidance.has_runs(session)  # says what to do first
        return
    taxonomy = session.taxonomy
    if taxonomy is None or taxonomy_lists.form_is_open():
        if session.owner:
            taxonomy_lists.form(session)
        else:
            st.info("The owner has added no term list yet.")
        return

    view = session.view
    view.term_list = taxonomy.list_id  # a list that someone adds must not take its place
    toolbar = pickers.toolbar()
    with toolbar:
        _section_picker(session)
        taxonomy_lists.picker(session, taxonomy)
        pickers.data(session)
    _term_counts(session, taxonomy, with_table=view.stage == "terms" or not session.current_runs)
    if not guidance.has_runs(session) or view.stage == "terms":
        return

    answers = session.reviewer.answers  # taken first, so that the hierarchy has every verdict that they confirm
    hierarchy = taxonomy.hierarchy(view.anywhere)
    review_board.draw(session, taxonomy, _panels(session, hierarchy), hierarchy.decisions.revision, answers)
    if session.owner:
        _request_missing_proposals(session, taxonomy)  # its button comes and goes, so it must not lie above the card
    with toolbar:
        _hierarchy_tools(session, taxonomy, hierarchy)
    if session.owner and "cloze" not in session.current_runs:
        st.caption("Proposals get better once Blend is built on this corpus, on the Data page.")


def _section_picker(session: Session) -> None:
    sections = _OWNERS_SECTIONS if session.owner else _VISITORS_SECTIONS
    if session.view.stage not in sections:
        session.view.stage = "tree"
    pickers.choice(session.view, "stage", "Section", sections)


def _term_counts(session: Session, taxonomy: Taxonomy, with_table: bool) -> None:
    spellings = session.workspace.taxonomies.term_list(taxonomy).written
    counts = taxonomy.counts()
    tally = Counter(hierarchy_panels.frequency(count) for count in counts)
    st.caption(
        f"{counted(len(spellings), 'term')}: {tally['frequent']} frequent in the corpus, "
        f"{tally['rare']} rare, {tally['absent']} absent."
    )
    if with_table:
        components.draw_board("term counts", session, [], [hierarchy_panels.counts(spellings, counts)])


def _request_missing_proposals(session: Session, taxonomy: Taxonomy) -> None:
    """Start the job unasked only once for the same runs and terms, so that a failing job is not started for ever."""
    voters, missing_terms = taxonomy.wanted()
    if not missing_terms:
        return
    request = (voters, missing_terms)
    already_requested = st.session_state.get(_LAST_REQUEST) == request
    if already_requested and progress.is_building():
        return
    if not already_requested or st.button("Ask for the missing proposals again"):
        st.session_state[_LAST_REQUEST] = request
        session.workspace.taxonomies.start_proposals(taxonomy)


def _panels(session: Session, hierarchy: Hierarchy) -> list[Panel]:
    reviewer = session.reviewer
    panels = [hierarchy_panels.progress(hierarchy)]
    if session.view.stage == "review":
        basis = [session.view.anywhere, reviewer.bulk_steps]
        panels.append(hierarchy_panels.review(hierarchy, reviewer.skipped, reviewer.front, basis))
    else:
        panels.append(row(hierarchy_panels.tree(hierarchy), hierarchy_panels.icicle(hierarchy)))
    return panels


def _hierarchy_tools(session: Session, taxonomy: Taxonomy, hierarchy: Hierarchy) -> None:
    about = "Propose parents that are not on the list too."
    st.toggle("Parents from anywhere", help=about, **pickers.bound(session.view, "anywhere"))
    st.space("stretch")
    if session.owner:
        _accept_many(session, taxonomy, hierarchy)
        _make_gold_set(session, taxonomy)
    _export(taxonomy, hierarchy)
    pickers.link(session, session.columns)


def _accept_many(session: Session, taxonomy: Taxonomy, hierarchy: Hierarchy) -> None:
    """Accepting makes other proposals more confident. So the offer is fixed while it is open, and a click closes it."""

    @components.refusing()
    def accept(batch: list[Verdict], seen: int) -> None:
        st.session_state[_BULK_IS_OPEN] = False
        session.reviewer.accept_many(taxonomy, batch, seen)

    with st.popover("Accept many", icon=":material/done_all:", key=_BULK_IS_OPEN, on_change="rerun") as popover:
        if not popover.open:
            st.session_state.pop(_BULK_OFFER, None)
            return
        revision, queue = st.session_state.setdefault(_BULK_OFFER, (hierarchy.decisions.revision, hierarchy.queue))
        least_percent = st.slider("Least confidence", min_value=50, max_value=99, value=90, format="%d%%")
        confident = [proposal for proposal in queue if 100 * (proposal.confidence or 0) >= least_percent]
        batch = [Verdict("accept", proposal.term, proposal.parents[0]) for proposal in confident]
        st.button(
            f"Accept {counted(len(batch), 'proposal')}",
            key=f"accept {batch}",  # so that a late click cannot land on another batch
            type="primary",
            disabled=not batch,
            on_click=partial(accept, batch, revision),
        )
        st.caption("Undo takes them all back at once.")


def _make_gold_set(session: Session, taxonomy: Taxonomy) -> None:
    with st.popover("Gold set", icon=":material/fact_check:", key="verdict gold", on_change="rerun") as popover:
        if not popover.open:
            return
        st.caption(
            "These proposals learn from each verdict by themselves. For the other pages, make the accepted links "
            "this corpus's current gold set: α is tuned on it, and Learned is trained on it if the WordNet "
            "blend is built."
        )
        with forms.problems(st.container()):
            if st.button("Use the verdicts as the gold set", type="primary"):
                session.workspace.taxonomies.start_learning(taxonomy)
                session.view.follow_new_work()
                corpus_name = session.workspace.name_of("corpora", taxonomy.corpus_id)
                st.toast(escaped(f"The verdicts on “{taxonomy.name}” are now the current gold set of “{corpus_name}”."))


def _export(taxonomy: Taxonomy, hierarchy: Hierarchy) -> None:
    with st.popover("Export", icon=":material/download:", key="export", on_change="rerun") as popover:
        if not popover.open:
            return
        if hierarchy.queue:
            unreviewed = counted(len(hierarchy.queue), "term")
            st.caption(escaped(f"Every file marks what is still unreviewed: {unreviewed}."))
        for suffix, (label, render) in FORMATS.items():
            make_file = partial(render, hierarchy, taxonomy.name)
            st.download_button(label, make_file, f"kindof-taxonomy{suffix}", on_click="ignore", width="stretch")
