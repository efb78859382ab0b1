"""Taxonomy: a parent for every term of a list, reviewed one by one and handed over as a file."""

from collections import Counter
from functools import partial

import streamlit as st

from kindof.app.export import taxonomy as taxonomy_files
from kindof.app.panels import hierarchy as panels
from kindof.app.panels.board import row, text
from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.widgets import components, guidance, pickers, taxonomy_lists
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import counted
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.workspace.taxonomies import Taxonomy
from kindof.jobs.plans import taxonomy as taxonomy_jobs

_SECTIONS = {"review": "Review", "tree": "Tree", "terms": "Terms"}


def page(session: Session) -> None:
    if session.corpus is None:
        guidance.has_runs(session)
        return
    if (taxonomy := session.taxonomy) is None or st.session_state.get(taxonomy_lists.ADDING):
        taxonomy_lists.form(session) if session.owner else st.info("The owner has added no term list yet.")
        return
    session.view.term_list = taxonomy.list_id  # a list that someone adds must not take its place
    view, bar = session.view, pickers.toolbar()
    sections = {stage: title for stage, title in _SECTIONS.items() if session.owner or stage != "review"}
    view.stage = view.stage if view.stage in sections else "tree"
    with bar:
        pickers.choice(view, "stage", "Section", sections)
        taxonomy_lists.picker(session, taxonomy)
        pickers.data(session)
    _frequencies(session, taxonomy, listed=view.stage == "terms" or not session.current)
    if not guidance.has_runs(session) or view.stage == "terms":
        return
    if session.owner:
        _look_up(session, taxonomy)
    hierarchy = taxonomy.hierarchy(view.anywhere)
    if view.stage == "review":
        shown = [panels.progress(hierarchy), panels.review(hierarchy, session.reviewer.skipped, session.reviewer.first)]
    else:
        shown = [panels.progress(hierarchy), row(panels.tree(hierarchy), panels.icicle(hierarchy))]
    problem = [text(session.reviewer.problem, "problem")] * bool(session.reviewer.problem)
    components.draw_taxonomy(session, taxonomy, hierarchy.decisions.revision, [*shown, *problem])
    with bar:
        st.toggle(
            "Parents from anywhere",
            help="Propose parents that are not on the list too.",
            **pickers.bound(view, "anywhere"),
        )
        st.space("stretch")
        if session.owner:
            _bulk(session, taxonomy, hierarchy)
            _learn(session, taxonomy)
        _export(session, taxonomy, hierarchy)
        pickers.link(session, session.shown)
    if session.owner and "cloze" not in session.current:
        st.caption("Proposals get better once Blend is built on this corpus, on the Data page.")


def _frequencies(session: Session, taxonomy: Taxonomy, listed: bool) -> None:
    written, counts = session.library.term_list(taxonomy.list_id).written, taxonomy.counts()
    kinds = Counter(map(panels.frequency, counts))
    st.caption(
        f"{counted(len(written), 'term')}: {kinds['frequent']} frequent in the corpus, "
        f"{kinds['rare']} rare, {kinds['absent']} absent."
    )
    if listed:
        components.draw_board("term counts", session, [], [panels.counts(written, counts)])


def _look_up(session: Session, taxonomy: Taxonomy) -> None:
    """Once for each set of missing terms, so that a job that fails is not started over and over."""
    inputs, missing = taxonomy.wanted()
    asked = st.session_state.get("looked up") == (inputs, missing)
    if missing and (
        not asked or (not st.session_state.get("building") and st.button("Ask for the missing proposals again"))
    ):
        st.session_state["looked up"] = (inputs, missing)
        session.start(taxonomy_jobs.look_up(taxonomy))


def _bulk(session: Session, taxonomy: Taxonomy, hierarchy: Hierarchy) -> None:
    with st.popover("Accept many", icon=":material/done_all:", key="bulk", on_change="rerun") as popover:
        if popover.open:
            least = st.slider("Least confidence", 50, 99, 90, format="%d%%")
            links = [
                ("accept", one.term, one.parents[0]) for one in hierarchy.queue if 100 * (one.confidence or 0) >= least
            ]
            accept = partial(session.reviewer.obey, taxonomy, {"verdicts": links, "seen": hierarchy.decisions.revision})
            st.button(f"Accept {counted(len(links), 'proposal')}", type="primary", disabled=not links, on_click=accept)
            st.caption("Undo takes them all back at once.")


def _learn(session: Session, taxonomy: Taxonomy) -> None:
    with st.popover("Gold set", icon=":material/fact_check:", key="verdict gold", on_change="rerun") as popover:
        if popover.open:
            st.caption(
                "These proposals learn from each verdict by themselves. For the other pages, make the accepted links "
                "this corpus's gold set: α is tuned on it, and Learned is trained on it if the WordNet blend is built."
            )
            with data_forms.problems(st.container()):
                if st.button("Use the verdicts as the gold set", type="primary"):
                    session.start(taxonomy_jobs.learn(taxonomy).jobs)
                    session.view.update({"gold": "", "runs": []})


def _export(session: Session, taxonomy: Taxonomy, hierarchy: Hierarchy) -> None:
    with st.popover("Export", icon=":material/download:", key="export", on_change="rerun") as popover:
        if popover.open:
            title = session.library.name_of("lists", taxonomy.list_id)
            if hierarchy.queue:
                st.caption(
                    escaped(f"Every file marks what is still unreviewed: {counted(len(hierarchy.queue), 'term')}.")
                )
            for suffix, (name, write) in taxonomy_files.FORMATS.items():
                st.download_button(
                    name,
                    partial(write, hierarchy, title),
                    f"kindof-taxonomy{suffix}",
                    on_click="ignore",
                    width="stretch",
                )
