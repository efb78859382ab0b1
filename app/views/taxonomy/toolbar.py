"""The controls above the Taxonomy page's sections: which list is open, accepting in bulk, and taking it home."""

from functools import partial

import streamlit as st

from kindof.app.export import taxonomy as taxonomy_files
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, downloads, forms, pickers
from kindof.app.views.widgets.components import escaped, tied
from kindof.app.wording import counted, shortened
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace.taxonomies import Taxonomy

_NO_CORPUS = ""
_LABEL_LENGTH = 30
_POPOVER_WIDTH = 340
# Keys in Streamlit's session state.
_LIST_IS_OPEN = "list menu"
_BULK_IS_OPEN = "bulk"
_BULK_OFFER = "offered in bulk"  # the revision and the queue from when "Accept many" was opened


def list_menu(session: Session, taxonomy: Taxonomy) -> None:
    view = session.view
    lists = {list_id: name for name, list_id in session.workspace.names("lists").items()}
    corpora = {corpus_id: name for name, corpus_id in session.workspace.names("corpora").items()}

    def choose_corpus(corpus_id: str) -> None:
        view.without_corpus = corpus_id == _NO_CORPUS
        if corpus_id not in (_NO_CORPUS, session.corpus_id):
            view.follow_new_work()
            view.corpus = corpus_id

    def go_to(stage: str) -> None:
        st.session_state[_LIST_IS_OPEN] = False
        view.stage = stage

    label = f"{taxonomy.name} · {corpora[taxonomy.corpus_id]}" if taxonomy.corpus_id else taxonomy.name
    label = escaped(shortened(label, _LABEL_LENGTH))
    with st.popover(label, icon=":material/menu_book:", key=_LIST_IS_OPEN, on_change="rerun"):
        pickers.menu(view, "term_list", "Term list", lists, taxonomy.list_id, {"concept": ""}, width=_POPOVER_WIDTH)
        if corpora:
            options = {**corpora, _NO_CORPUS: "None"}
            chosen = tied("taxonomy's corpus", taxonomy.corpus_id or _NO_CORPUS, choose_corpus)
            st.selectbox("Corpus", options, format_func=options.__getitem__, width=_POPOVER_WIDTH, **chosen)
        st.toggle("Propose parents from anywhere, not only the list", **pickers.bound(view, "anywhere"))
        st.button("About this list", type="tertiary", icon=":material/info:", on_click=go_to, args=("versions",))
        if session.owner:
            label = "Upload a new list or version"
            st.button(label, type="tertiary", icon=":material/upload:", on_click=go_to, args=("upload",))


def accept_many(session: Session, taxonomy: Taxonomy, hierarchy: Hierarchy) -> None:
    """Accepting makes other proposals more confident. So the offer is fixed while it is open, and a click closes it."""

    @components.refusing()
    def accept(batch: list[Verdict], seen: int) -> None:
        st.session_state[_BULK_IS_OPEN] = False
        session.reviewer.accept_many(taxonomy, batch, seen)

    with st.popover("Accept many", icon=":material/done_all:", key=_BULK_IS_OPEN, on_change="rerun") as popover:
        if not popover.open:
            st.session_state.pop(_BULK_OFFER, None)
            return
        if _BULK_OFFER not in st.session_state:
            st.session_state[_BULK_OFFER] = (hierarchy.decisions.revision, hierarchy.queue)
        revision, queue = st.session_state[_BULK_OFFER]
        least_percent = st.slider("Least confidence", min_value=50, max_value=99, value=90, format="%d%%")
        proposals = [placement for placement in queue if placement.parents]
        confident = [proposal for proposal in proposals if 100 * (proposal.confidence or 0) >= least_percent]
        batch = [Verdict("accept", proposal.term, proposal.parents[0]) for proposal in confident]
        st.button(
            f"Accept {counted(len(batch), 'proposal')}",
            key=f"accept {hash(tuple(batch))}",  # so that a late click cannot land on another batch
            type="primary",
            disabled=not batch,
            on_click=partial(accept, batch, revision),
        )
        st.caption("Undo takes them all back at once.")


def gold_set(session: Session, taxonomy: Taxonomy) -> None:
    if not taxonomy.corpus_id:
        return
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


def export(session: Session, taxonomy: Taxonomy, hierarchy: Hierarchy) -> None:
    """A file is made only when its button is pressed."""
    with st.popover("Export", icon=":material/download:", key="export", on_change="rerun") as popover:
        if not popover.open:
            return
        with st.container(width=_POPOVER_WIDTH):
            extents = {False: "The whole list", True: "Only the changes"}
            changes_only = st.radio(
                "What to export",
                extents,
                format_func=extents.__getitem__,
                horizontal=True,
                label_visibility="collapsed",
                key="changes only",
                persist_state="session",
            )
            base_uri = _base_uri(session, taxonomy.name)
            if hierarchy.waiting:
                fate = "is left out" if changes_only else "is marked"
                st.caption(f"What is still unreviewed {fate}: {counted(hierarchy.waiting, 'term')}.")
            if base_uri is None:
                return
            with pickers.toolbar():
                for suffix, label in taxonomy_files.formats(hierarchy.listed.kind, changes_only).items():
                    make_file = partial(taxonomy_files.render, hierarchy, taxonomy.name, suffix, changes_only, base_uri)
                    file_name = taxonomy_files.file_name(taxonomy.name, suffix, changes_only)
                    downloads.button(label, make_file, file_name, key=f"export {suffix}")


def _base_uri(session: Session, name: str) -> str | None:
    """The owner's is kept with the list. None, with the reason on show, if what was typed is no URI."""
    taxonomies = session.workspace.taxonomies
    saved = taxonomies.base_uri(name)
    if not session.owner:
        return saved
    label = "Base URI of new concepts"
    typed = st.text_input(label, saved, placeholder="https://example.org/terms/", key=f"base {name} {saved}").strip()
    with components.problems():
        if typed != saved:
            taxonomies.set_base_uri(name, typed)
        return typed
    return None
