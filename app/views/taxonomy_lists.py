"""Add a term list, from a file or from the corpus, and choose among the lists."""

import streamlit as st

from kindof.app.panels import hierarchy as panels
from kindof.app.views import components, data_forms, pickers
from kindof.app.visit import Visit
from kindof.engine.datasets.term_files import TermTable, read_term_table
from kindof.engine.datasets.term_lists import as_table, characteristic_terms, import_list
from kindof.engine.limits import TAXONOMY_TERMS
from kindof.engine.taxonomy.taxonomies import Taxonomy

ADDING = "adding a list"


def picker(visit: Visit, taxonomy: Taxonomy) -> None:
    names = {found: name for name, found in visit.library.names("lists").items()}
    pickers.menu(visit.view, "term_list", "Term list", names, taxonomy.list_id, label_visibility="collapsed", width=190)
    if visit.owner:
        st.button(
            "New list", type="tertiary", icon=":material/add:", on_click=st.session_state.update, args=({ADDING: True},)
        )


def form(visit: Visit) -> None:
    assert visit.corpus
    controls, shown = data_forms.columns()
    with controls, data_forms.problems(shown):
        st.markdown(
            "##### Start from a list of terms\n"
            "kindof proposes a parent for each. You review them, and export the hierarchy."
        )
        pickers.data(visit)
        if visit.taxonomy:
            st.button(
                "Back",
                type="tertiary",
                icon=":material/arrow_back:",
                on_click=st.session_state.pop,
                args=(ADDING, None),
            )
        about = "A table with a column headed “term”, whose other columns are kept, or one term on each line."
        if paths := data_forms.upload(visit, "Glossary", about=about):
            with st.container(horizontal=True):
                encoding, sheet = data_forms.encoding(), data_forms.sheet(paths)
            table, suggestion = read_term_table(paths[0], encoding, sheet), paths[0].name
        elif st.toggle("I have no glossary: take the corpus's most characteristic terms"):
            size = st.number_input("How many", 10, TAXONOMY_TERMS, 200, 50)
            table, suggestion = as_table(characteristic_terms(visit.corpus, size)), "characteristic terms"
        else:
            return
        name = data_forms.name(visit, "lists", suggestion)
        add = st.button("Add this list", type="primary", disabled=not name)
        with shown:
            _preview(visit, table)
        if add:
            visit.view.term_list = visit.library.register(
                "lists", name, lambda: import_list(visit.library.store, table)
            ).id
            data_forms.hand_over(paths)
            st.session_state.pop(ADDING, None)
            st.rerun()


def _preview(visit: Visit, table: TermTable) -> None:
    assert visit.corpus
    written = dict(zip(table.terms[:TAXONOMY_TERMS], (row[table.column] for row in table.rows), strict=False))
    written.pop("", None)
    counts = visit.corpus.count_all_forms(list(written)).tolist()
    components.draw_board("list preview", visit, [], [panels.counts(written, counts) | {"scrolls": True}])
