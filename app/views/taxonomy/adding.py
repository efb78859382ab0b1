"""Add terms: those of the corpus that the list lacks, those of a file, or typed ones."""

import re
from collections.abc import Iterable
from itertools import islice

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.panels.board import Message, board
from kindof.app.panels.taxonomy import tables
from kindof.app.state.session import Session
from kindof.app.views.taxonomy import upload
from kindof.app.views.taxonomy.paging import page_of
from kindof.app.views.widgets import components, forms, pickers, term_choice
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import counted, shortened
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.taxonomy.additions import Arrival
from kindof.engine.workspace.taxonomies import Taxonomy

_FROM_CORPUS = "From the corpus"
_FROM_FILE = "From a file"
_TYPED = "Type them"
_BEFORE_DEFINITION = re.compile(r"\t|: ")
_PREVIEWED = 50
# Keys in Streamlit's session state.
_MISSING = "missing terms"
_ARRIVALS = "arrivals"  # the list's id, and what became of the terms that were last added to it


def section(session: Session, taxonomy: Taxonomy) -> None:
    sources = [_FROM_CORPUS, _FROM_FILE, _TYPED] if taxonomy.corpus_id else [_FROM_FILE, _TYPED]
    toolbar = pickers.toolbar()
    chosen = toolbar.radio("Where from", sources, horizontal=True, label_visibility="collapsed", on_change=forget)
    if chosen == _FROM_CORPUS:
        with toolbar:
            missing = _missing_terms(session, taxonomy)
        _tick(session, taxonomy, missing)
        return

    controls, preview = forms.columns()
    with controls, forms.problems(preview):
        if chosen == _TYPED:
            _type(session, taxonomy)
        else:
            _upload(session, taxonomy, preview)
        if not taxonomy.corpus_id:
            st.caption("With a corpus, kindof also finds the terms of your documents that the list lacks.")
    with preview:
        _show_arrivals(session, taxonomy)


def forget() -> None:
    """Let go of the report on the terms that were added last."""
    st.session_state.pop(_ARRIVALS, None)


def _missing_terms(session: Session, taxonomy: Taxonomy) -> pd.DataFrame:
    st.space("stretch")
    top, defined = term_choice.controls("missing")
    request = (taxonomy, taxonomy.decisions().revision, top, defined)
    if st.session_state.get(_MISSING, [None])[0] != request:
        with st.spinner("Finding the terms…"):
            missing = session.workspace.taxonomies.missing_terms(taxonomy, top, defined, session.sentences)
        st.session_state[_MISSING] = (request, missing)
    return st.session_state[_MISSING][1]


def _tick(session: Session, taxonomy: Taxonomy, missing: pd.DataFrame) -> None:
    def on_message(message: Message) -> None:
        session.workspace.taxonomies.add_missing(taxonomy, message["ticked"])
        session.view.stage = "review"

    if missing.empty:
        st.caption("The list has all such terms of this corpus.")
        return
    st.caption(escaped(f"Terms that “{taxonomy.name}” lacks, the most characteristic first, with their counts."))
    key = f"missing from {taxonomy.list_id}"
    components.mount(components.board_component(), key, board([], [tables.ticks(missing)]), on_message)


def _type(session: Session, taxonomy: Taxonomy) -> None:
    with st.form("typed terms", border=False):
        example = "brown dwarf\nblazar: an active galaxy whose jet points at us"
        typed = st.text_area(
            "New terms, one a line", height=200, placeholder=example, help="A definition may follow a colon."
        )
        pressed = st.form_submit_button("Add these terms", type="primary")
    if not pressed:
        return
    concepts = {}
    for line in filter(None, map(str.strip, typed.splitlines())):
        label, *definition = map(str.strip, _BEFORE_DEFINITION.split(line, maxsplit=1))
        concepts[label] = Concept(label, label, definition="".join(definition))
    if not concepts:
        st.info("Type some terms first.")
        return
    _arrive(session, taxonomy, taxonomy.add_terms(concepts.values()))


def _upload(session: Session, taxonomy: Taxonomy, preview: DeltaGenerator) -> None:
    paths = forms.upload(session, "New terms", about="Their definitions, synonyms and other columns are kept.")
    if not paths:
        return
    forget()
    contents = upload.read(session, paths[0])
    if st.button(f"Add {counted(len(contents.concepts), 'term')}", type="primary"):
        with st.spinner("Adding…"):
            arrivals = taxonomy.add_terms(contents.concepts.values(), contents.other_cells)
            forms.hand_over(paths)
        _arrive(session, taxonomy, arrivals)
    with preview:
        upload.show_notes(contents)
        _preview(taxonomy, islice(contents.concepts.values(), _PREVIEWED))


def _preview(taxonomy: Taxonomy, concepts: Iterable[Concept]) -> None:
    hierarchy = taxonomy.hierarchy()
    rows = []
    for concept in concepts:
        there = "; ".join(map(hierarchy.label, hierarchy.named(concept.label)))
        rows.append([concept.label, f"already there, as {there}" if there else "new", shortened(concept.definition)])
    components.draw_table(
        "new terms", "The first terms", ["Term", "To the list", "Definition"], rows, scrolls=True, preview=True
    )


def _arrive(session: Session, taxonomy: Taxonomy, arrivals: list[Arrival]) -> None:
    """Go on to review, unless some terms were not added, which the analyst must see."""
    if all(arrival.outcome == "added" for arrival in arrivals):
        session.view.stage = "review"
    else:
        st.session_state[_ARRIVALS] = (taxonomy.list_id, arrivals)
    st.rerun()


def _show_arrivals(session: Session, taxonomy: Taxonomy) -> None:
    list_id, arrivals = st.session_state.get(_ARRIVALS, ("", []))
    if list_id != taxonomy.list_id:
        return
    left_out = [arrival for arrival in arrivals if arrival.outcome != "added"]
    st.markdown(f"##### {counted(len(arrivals) - len(left_out), 'term')} added")
    st.button(
        "Go to Review", icon=":material/arrow_forward:", on_click=session.view.update, args=({"stage": "review"},)
    )

    decisions = taxonomy.decisions()
    rows = []
    for arrival in page_of(left_out, "terms not added"):
        if arrival.outcome == "dropped":
            rows.append([arrival.label, "dropped earlier. “New child” in the tree brings it back"])
        else:
            rows.append([arrival.label, f"already there, as {decisions.label(arrival.id)}"])
    components.draw_table("arrivals", "Not added", ["Term", "Why"], rows, name="Terms not added")
