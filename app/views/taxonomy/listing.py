"""The sections that only list: a list's terms, and what its import and its latest version found."""

from collections import Counter

import streamlit as st

from kindof.app.panels.taxonomy import tables
from kindof.app.panels.taxonomy.review import frequency
from kindof.app.state.session import Session
from kindof.app.views.taxonomy.paging import page_of
from kindof.app.views.widgets import components, pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.workspace.taxonomies import Taxonomy

_AS_LISTED = "As listed"
_BY_LABEL = "A to Z"
_RAREST_FIRST = "Rarest first"
_COMMONEST_FIRST = "Commonest first"
_MOST_FOUND = 1000
_COUNTS = "term counts"  # with a corpus's id, the key in Streamlit's session state of its counts by label


def terms(session: Session, hierarchy: Hierarchy) -> None:
    orders = [_AS_LISTED, _BY_LABEL, _RAREST_FIRST, _COMMONEST_FIRST] if hierarchy.corpus else [_AS_LISTED, _BY_LABEL]
    with pickers.toolbar():
        label = "Find a term"
        typed = st.text_input(
            label, placeholder=label, label_visibility="collapsed", width=260, icon=":material/search:"
        )
        order = st.selectbox("Order", orders, label_visibility="collapsed", width=180)
        ids = hierarchy.search(typed, _MOST_FOUND) if typed.strip() else hierarchy.decisions.all_ids()
        if order == _BY_LABEL:
            ids = sorted(ids, key=lambda term: hierarchy.label(term).casefold())
        elif order != _AS_LISTED:
            ids = _by_count(hierarchy, ids, falling=order == _COMMONEST_FIRST)
        shown = list(page_of(ids, "terms"))

    if not shown:
        st.caption("No concept has such a name.")
        return
    counts = _counts(hierarchy, shown) if hierarchy.corpus else None
    components.draw_board("terms", session, [], [tables.terms(hierarchy, shown, counts)])


def versions(session: Session, taxonomy: Taxonomy) -> None:
    taxonomies = session.workspace.taxonomies
    st.markdown(f"##### {escaped(taxonomy.name)}")
    st.markdown("  \n".join(map(escaped, taxonomies.report(taxonomy.name))))
    differences = taxonomies.changes(taxonomy.name)[["change", "term", "before", "after"]].fillna("")
    if differences.empty:
        return
    rows = page_of(differences.to_numpy().tolist(), "differences")
    components.draw_table(
        "differences",
        "Since the version before",
        ["Change", "Term", "Before", "After"],
        rows,
        name=f"Changes in {taxonomy.name} since the version before",
    )


def _by_count(hierarchy: Hierarchy, ids: list[str], falling: bool) -> list[str]:
    count_by_id = dict(zip(ids, _counts(hierarchy, ids), strict=True))
    tally = Counter(map(frequency, count_by_id.values()))
    summary = f"{tally['frequent']:,} frequent in the corpus, {tally['rare']:,} rare, {tally['absent']:,} absent."
    st.caption(summary, width="content")
    return sorted(ids, key=count_by_id.__getitem__, reverse=falling)


def _counts(hierarchy: Hierarchy, ids: list[str]) -> list[int]:
    corpus = hierarchy.corpus
    assert corpus
    known: dict[str, int] = st.session_state.setdefault(f"{_COUNTS} {corpus.id}", {})
    labels = [hierarchy.label(term) for term in ids]
    unknown = [label for label in labels if label not in known]
    if unknown:
        with st.spinner("Counting…"):
            counts = corpus.count_all_forms([corpus.term(label) for label in unknown])
        known.update(zip(unknown, counts.tolist(), strict=True))
    return [known[label] for label in labels]
