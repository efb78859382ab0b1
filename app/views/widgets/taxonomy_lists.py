"""Add a term list, from a file or from the corpus, and choose among the lists."""

import streamlit as st

from kindof.app.panels import hierarchy as panels
from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.widgets import components, pickers
from kindof.engine.datasets.term_files import TermTable, read_term_table
from kindof.engine.datasets.term_lists import as_table, characteristic_terms, import_list
from kindof.engine.limits import TAXONOMY_TERMS
from kindof.engine.workspace.taxonomies import Taxonomy

ADDING = "adding a list"


def picker(session: Session, taxonomy: Taxonomy) -> None:
    names = {found: name for name, found in session.library.names("lists").items()}
    pickers.menu(
        session.view, "term_list", "Term list", names, taxonomy.list_id, label_visibility="collapsed", width=190
    )
    if session.owner:
        st.button(
            "New list", type="tertiary", icon=":material/add:", on_click=st.session_state.update, args=({ADDING: True},)
        )


def form(session: Session) -> None:
    assert session.corpus
    controls, shown = data_forms.columns()
    with controls, data_forms.problems(shown):
        st.markdown(
            "##### Start from a list of terms\n"
            "kindof proposes a parent for each. You review them, and export the hierarchy."
        )
        pickers.data(session)
        if session.taxonomy:
            st.button(
                "Back",
                type="tertiary",
                icon=":material/arrow_back:",
                on_click=st.session_state.pop,
                args=(ADDING, None),
            )
        about = "A table with a column headed “term”, whose other columns are kept, or one term on each line."
        if paths := data_forms.upload(session, "Glossary", about=about):
            with st.container(horizontal=True):
                encoding, sheet = data_forms.encoding(), data_forms.sheet(paths)
            table, suggestion = read_term_table(paths[0], encoding, sheet), paths[0].name
        elif st.toggle("I have no glossary: take the corpus's most characteristic terms"):
            size = st.number_input("How many", 10, TAXONOMY_TERMS, 200, 50)
            table, suggestion = as_table(characteristic_terms(session.corpus, size)), "characteristic terms"
        else:
            return
        name = data_forms.name(session, "lists", suggestion)
        add = st.button("Add this list", type="primary", disabled=not name)
        with shown:
            _preview(session, table)
        if add:
            session.view.term_list = session.library.register(
                "lists", name, lambda: import_list(session.library.store, table)
            ).id
            data_forms.hand_over(paths)
            st.session_state.pop(ADDING, None)
            st.rerun()


def _preview(session: Session, table: TermTable) -> None:
    assert session.corpus
    written = dict(zip(table.terms[:TAXONOMY_TERMS], (row[table.column] for row in table.rows), strict=False))
    written.pop("", None)
    counts = session.corpus.count_all_forms(list(written)).tolist()
    components.draw_board("list preview", session, [], [panels.counts(written, counts) | {"scrolls": True}])
