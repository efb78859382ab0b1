"""List: the candidates of many terms at once, to download."""

from dataclasses import replace
from functools import partial

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.api.browsing import Browsing
from kindof.app.api.columns import Column
from kindof.app.api.frames import check_length
from kindof.app.export import tables
from kindof.app.panels.board import Message, sliders
from kindof.app.panels.term_table import term_table
from kindof.app.state.session import Session
from kindof.app.views.widgets import components, downloads, forms, guidance, pickers
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import counted
from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.evaluation.evaluating import gold_filters
from kindof.engine.runs.filters import Filters

_TERMS_PER_STEP = 50  # of the progress bar
# Keys in Streamlit's session state.
_PASTED = "pasted terms"
_LAST_UPLOAD = "terms read"
_ANSWERS = "term list answers"


def section(session: Session) -> None:
    columns = session.columns
    with pickers.toolbar():
        pickers.data(session)
        pickers.runs(session, columns)
        pickers.filters(session)

    guidance.sending_notice(session)
    terms = _ask_for_terms(session)
    pressed = st.button("Find candidates", type="primary")
    if not terms:
        if pressed:
            st.info("Paste or upload some terms first.")
        return

    distinct = list(dict.fromkeys(terms))
    # Only slow runs are filled in later. The others take no longer to load than to answer.
    columns = [
        column if column.run.method.slow else replace(column, waiting="") for column in session.load_columns(distinct)
    ]
    ready = [column for column in columns if not column.waiting]
    if not ready:
        st.caption(columns[0].waiting)
        return

    frame = _candidates(session, ready, distinct)
    _downloads(session, ready, frame, terms)
    for column in columns:
        if column.waiting:
            st.caption(escaped(f"{column.label} is not in the downloads yet."))
    components.draw_board("term list", session, columns, [sliders(columns), term_table(columns, frame)])


def _ask_for_terms(session: Session) -> list[str]:
    left, right = st.columns(2)
    if session.owner:
        with right, forms.problems(right):
            _fill_from_upload(session)
    pasted = left.text_area("Paste terms, one a line", key=_PASTED, height=130, persist_state="session")

    # Cells pasted from a spreadsheet come with tabs between them. The first of each row is the term.
    first_cells = [line.strip().partition("\t")[0].strip() for line in pasted.splitlines()]
    terms = [cell for cell in first_cells if cell]
    check_length(terms)
    components.mount(components.component("mountPasted", "pasted.js"), "unseen terms", {"text": pasted}, _restore)
    return terms


def _restore(message: Message) -> None:
    """Take back the terms that the browser's tab kept through a reload."""
    st.session_state[_PASTED] = message["text"]


def _fill_from_upload(session: Session) -> None:
    """Copy a file's terms into the text box, where they can be edited and outlast a visit to another page."""
    paths = forms.upload(session, "Or upload a list: text, CSV, Excel or SemEval's terms file")
    if not paths:
        return
    terms = [term for term in forms.term_table(session, paths[0]).terms if term]

    upload = (paths[0], terms)
    if st.session_state.get(_LAST_UPLOAD) != upload:  # reading it again would undo the user's edits
        check_length(terms)
        st.session_state[_PASTED] = "\n".join(terms)
        st.session_state[_LAST_UPLOAD] = upload


def _candidates(session: Session, columns: list[Column], distinct: list[str]) -> pd.DataFrame:
    """Every run's candidates, term by term. Answers are kept, so that moving one slider ranks only that run again."""
    earlier_answers = st.session_state.get(_ANSWERS, {})
    answers = {}
    bar = st.empty()
    for column in columns:
        request = (column.run, column.alpha, session.filters, session.view.top, tuple(distinct))
        if request in earlier_answers:
            answers[request] = earlier_answers[request]
        else:
            answers[request] = _rank_with_progress(session, column, distinct, bar)
    bar.empty()
    st.session_state[_ANSWERS] = answers

    place_of = {term: place for place, term in enumerate(distinct)}
    return pd.concat(answers.values()).sort_values("term", key=lambda cells: cells.map(place_of), kind="stable")


def _rank_with_progress(session: Session, column: Column, terms: list[str], bar: DeltaGenerator) -> pd.DataFrame:
    label = escaped(f"{column.label}: {counted(len(terms), 'term')}")
    runs = [(column.run, column.alpha)]
    frames = []
    for start in range(0, len(terms), _TERMS_PER_STEP):
        bar.progress(start / len(terms), label)
        batch = terms[start : start + _TERMS_PER_STEP]
        frames.append(session.workspace.candidates(batch, runs, session.filters, session.view.top))
    return pd.concat(frames)


def _downloads(session: Session, columns: list[Column], frame: pd.DataFrame, terms: list[str]) -> None:
    semeval_filters = gold_filters(session.gold) if session.gold else session.filters
    with pickers.toolbar():
        name = f"Candidates for {counted(len(terms), 'term')}"
        downloads.csv(lambda: frame, name)
        downloads.excel(frame, name)
        for column in columns:
            run = column.run
            downloads.button(
                escaped(f"SemEval: {column.label}"),
                partial(_semeval_file, session.workspace, column, terms, semeval_filters),
                tables.file_name(f"SemEval predictions of {run.method.name} {run.id[:4]}", ".txt"),
                key=f"save {run.id}",
            )
    if session.gold and semeval_filters != session.filters:
        which = "the gold set's candidates" if session.gold.has_candidates else "the default filters"
        st.caption(f"A SemEval file holds the lists that the leaderboard scores, with {which}, not those below.")


def _semeval_file(workspace: Browsing, column: Column, terms: list[str], filters: Filters) -> str:
    """It is ranked apart from the preview, since all the answers that the scorer counts must be in it."""
    frame = workspace.candidates(terms, [(column.run, column.alpha)], filters, SCORED_ANSWERS)
    return tables.to_semeval(frame, terms)
