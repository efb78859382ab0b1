"""Add a term list, from a file or from the corpus, and choose among the lists."""

import streamlit as st

from kindof.app.panels import hierarchy
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, forms, pickers
from kindof.engine.datasets.term_files import TermTable
from kindof.engine.limits import TAXONOMY_TERMS
from kindof.engine.workspace.taxonomies import Taxonomy

_FORM_IS_OPEN = "adding a list"


def form_is_open() -> bool:
    """Whether the owner has asked for the form, though there is a list already."""
    return bool(st.session_state.get(_FORM_IS_OPEN))


def _open_form() -> None:
    st.session_state[_FORM_IS_OPEN] = True


def _close_form() -> None:
    st.session_state.pop(_FORM_IS_OPEN, None)


def picker(session: Session, taxonomy: Taxonomy) -> None:
    lists = {list_id: name for name, list_id in session.workspace.names("lists").items()}
    pickers.menu(
        session.view, "term_list", "Term list", lists, taxonomy.list_id, label_visibility="collapsed", width=190
    )
    if session.owner:
        st.button("New list", type="tertiary", icon=":material/add:", on_click=_open_form)


def form(session: Session) -> None:
    controls, preview = forms.columns()
    with controls, forms.problems(preview):
        st.markdown(
            "##### Start from a list of terms\n"
            "kindof proposes a parent for each. You review them, and export the hierarchy."
        )
        pickers.data(session)
        if session.taxonomy:
            st.button("Back", type="tertiary", icon=":material/arrow_back:", on_click=_close_form)

        about = "A table with a column of terms, whose other columns are kept, or one term on each line."
        paths = forms.upload(session, "Glossary", about=about)
        if paths:
            table = session.workspace.taxonomies.read(forms.term_table(session, paths[0]))
            suggested_name = paths[0].name
        elif st.toggle("I have no glossary: take the corpus's most characteristic terms"):
            table = _take_from_corpus(session)
            suggested_name = "characteristic terms"
        else:
            return

        name = forms.name(session, "lists", suggested_name)
        pressed = st.button("Add this list", type="primary", disabled=not name)
        with preview:
            _preview(session, table)
        if pressed:
            session.workspace.taxonomies.add(name, table)
            session.view.term_list = session.workspace.id_of("lists", name)
            forms.hand_over(paths)
            _close_form()
            st.rerun()


def _take_from_corpus(session: Session) -> TermTable:
    assert session.corpus
    size = st.number_input("How many", min_value=10, max_value=TAXONOMY_TERMS, value=200, step=50)
    taxonomies = session.workspace.taxonomies
    corpus_name = session.workspace.name_of("corpora", session.corpus.id)
    return taxonomies.read(taxonomies.characteristic_terms(corpus_name, size))


def _preview(session: Session, table: TermTable) -> None:
    """Show how often the corpus has each term."""
    assert session.corpus
    spellings = {}
    for term, row in zip(table.terms[:TAXONOMY_TERMS], table.rows, strict=False):
        if term:
            spellings[term] = row[table.column]
    counts = session.corpus.count_all_forms(list(spellings)).tolist()

    panel = hierarchy.counts(spellings, counts)
    panel["scrolls"] = True
    components.draw_board("list preview", session, [], [panel])
