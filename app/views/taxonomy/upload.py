"""The form that adds a term list, or a new version of one, from a file or from the corpus."""

from functools import partial
from itertools import islice
from pathlib import Path

import streamlit as st

from kindof.app.api.base import MAX_NAME_LENGTH
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, forms, table_roles
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import counted, shortened
from kindof.engine.reading.roles import LISTS, Choices
from kindof.engine.reading.vocabularies.files import is_vocabulary
from kindof.engine.taxonomy.lists.contents import ListContents

_FORMATS = (
    "SKOS or OWL (Turtle, RDF/XML, JSON-LD, N-Triples), OBO, an indented outline, one term a line, or a table. "
    "A table may give parents, paths or a column for each level, and its other columns are kept."
)
_KINDS = {"skos": "SKOS", "owl": "OWL", "obo": "OBO"}
_PREVIEWED = 50  # concepts
_MOST_FROM_CORPUS = 5000


def form(session: Session) -> None:
    controls, preview = forms.columns()
    with controls, forms.problems(preview):
        if session.taxonomy:
            back = partial(session.view.update, {"stage": "review"})
            st.button("Back", type="tertiary", icon=":material/arrow_back:", on_click=back)
        st.markdown(
            "##### Start from your vocabulary\n"
            "A thesaurus, an ontology or a glossary. Its links stand as they are, and kindof proposes a parent for "
            "each term that has none."
        )
        paths = forms.upload(session, "Vocabulary or glossary")
        if paths:
            contents = read(session, paths[0])
            suggested_name = paths[0].name.partition(".")[0]
        else:
            st.caption(_FORMATS)
            if not (session.corpus and st.toggle("I have no glossary: take the corpus's most characteristic terms")):
                return
            contents = _take_from_corpus(session)
            suggested_name = "characteristic terms"

        with preview:
            _preview(contents)
        _name_and_add(session, contents, suggested_name, paths)


def read(session: Session, path: Path) -> ListContents:
    """Ask how to read a file of any of the formats, and read it."""
    reader = partial(session.workspace.uploads.preview_list, path)
    if is_vocabulary(path):
        about = "A tag such as en or fr. By default, the language that most labels are in."
        language = st.text_input("Language of the labels", placeholder="Automatic", help=about, key=f"language {path}")
        with st.spinner("Reading…"):
            return reader("utf-8", None, Choices(), language.strip())

    with st.container(horizontal=True):
        encoding = forms.encoding()
        sheet = forms.sheet([path])
    with st.spinner("Reading…"):
        _, contents = table_roles.read([path], LISTS, encoding, sheet, partial(reader, encoding, sheet))
    return contents


def _take_from_corpus(session: Session) -> ListContents:
    size = st.number_input("How many", min_value=10, max_value=_MOST_FROM_CORPUS, value=200, step=50)
    workspace = session.workspace
    assert session.corpus
    corpus_name = workspace.name_of("corpora", session.corpus.id)
    st.caption(escaped(f"From {corpus_name}."))
    return workspace.taxonomies.read(workspace.taxonomies.characteristic_terms(corpus_name, size))


def _name_and_add(session: Session, contents: ListContents, suggested_name: str, paths: list[Path]) -> None:
    workspace = session.workspace
    about = "Under the name of a list that you have, it becomes that list's new version."
    typed = st.text_input("Name", suggested_name[:MAX_NAME_LENGTH], max_chars=MAX_NAME_LENGTH, help=about)
    name = " ".join(typed.split())
    replaces = name in workspace.names("lists")
    if not name:
        st.caption(":red[Type a name.]")
    if replaces:
        news = f"“{name}” exists. This becomes its new version, and keeps every verdict that still applies."
        st.info(escaped(f"{news} For a list of its own, choose another name."))

    # The two buttons differ, so a click that was meant to add a list cannot replace one.
    if not st.button("Make the new version" if replaces else "Add this list", type="primary", disabled=not name):
        return
    with st.spinner("Saving…"):
        workspace.taxonomies.add(name, contents, replace=replaces)
        first_stage = "tree" if contents.links else "review"
        stage = "versions" if replaces else first_stage
        session.view.update({"term_list": workspace.id_of("lists", name), "stage": stage, "concept": ""})
        forms.hand_over(paths)
    st.rerun()


def _preview(contents: ListContents) -> None:
    concepts = contents.concepts
    to_place = sum(not (concept.parents or concept.is_top) for concept in concepts.values())
    figures = [counted(len(concepts), "concept"), counted(contents.links, "link"), f"{to_place:,} to place"]
    if contents.obsolete:
        figures.append(f"{contents.obsolete:,} obsolete left out")
    st.markdown(f"##### {' · '.join(figures)}")
    if contents.kind in _KINDS:
        language = f"in the language “{contents.language}”" if contents.language else "with no language tags"
        st.caption(escaped(f"Read as {_KINDS[contents.kind]}, {language}."))
    show_notes(contents)

    rows = []
    for concept in islice(concepts.values(), _PREVIEWED):
        parents = "; ".join(concepts[parent].label for parent in concept.parents)
        rows.append([concept.label, parents, "; ".join(concept.synonyms), shortened(concept.definition)])
    title = f"The first {_PREVIEWED}" if len(concepts) > _PREVIEWED else "The concepts"
    components.draw_table(
        "list preview", title, ["Term", "Parents", "Synonyms", "Definition"], rows, scrolls=True, preview=True
    )


def show_notes(contents: ListContents) -> None:
    """Say how the file was read, and what was left out, such as links that close a cycle."""
    if contents.reading:
        table_roles.show([contents.reading])
    elif contents.notes:
        st.info(escaped(" ".join(contents.notes)))
