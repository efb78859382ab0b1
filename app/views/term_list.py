"""List: the candidates of many terms at once, to download."""

from functools import partial

import pandas as pd
import streamlit as st

from kindof.app.api import frames
from kindof.app.export import tables
from kindof.app.panels.board import sliders
from kindof.app.panels.term_table import term_table
from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.widgets import components, guidance, pickers
from kindof.app.wording import counted
from kindof.engine.datasets.term_files import read_terms

_BATCH = 50


def page(session: Session) -> None:
    if not guidance.has_runs(session):
        return
    with pickers.toolbar():
        pickers.data(session)
        pickers.runs(session, session.shown)
        pickers.filters(session)
    typed, uploaded = st.columns(2)
    if session.owner:
        with uploaded, data_forms.problems(uploaded):
            _fill_from_upload(session)
    pasted = typed.text_area("Paste terms, one a line", key="pasted terms", height=130, persist_state="session")
    # Cells pasted from a spreadsheet come with tabs between them. The first of each row is the term.
    terms = [term for line in pasted.splitlines() if (term := line.strip().partition("\t")[0].strip())]
    frames.check_length(terms)
    if not st.button("Find candidates", type="primary") and not terms:
        return
    if not terms:
        st.info("Paste or upload some terms first.")
        return
    frame = _candidates(session, terms)
    with pickers.toolbar():
        save = partial(st.download_button, icon=":material/download:", on_click="ignore")
        save("CSV", lambda: tables.to_csv(frame).encode("utf-8-sig"), "kindof-candidates.csv", "text/csv")
        save("Excel", partial(tables.to_excel, frame), "kindof-candidates.xlsx")
        for one in session.shown:
            lines = partial(tables.to_semeval, frame[frame["run"] == one.run.id], terms)
            save(
                components.escaped(f"SemEval: {one.label}"),
                lines,
                f"kindof-{one.run.method.name}-{one.run.id[:4]}.txt",
                key=f"save {one.run.id}",
            )
    components.draw_board(
        "term list", session, session.shown, [sliders(session.shown), term_table(session.shown, frame)]
    )


def _fill_from_upload(session: Session) -> None:
    """The box outlasts a visit to another page, and can be edited."""
    if paths := data_forms.upload(session, "Or upload a list: text, CSV, Excel or SemEval's terms file"):
        with st.container(horizontal=True):
            reading = (paths[0], data_forms.encoding(), data_forms.sheet(paths))
        if st.session_state.get("terms read") != reading:
            frames.check_length(terms := read_terms(*reading))
            st.session_state.update({"pasted terms": "\n".join(terms), "terms read": reading})


def _candidates(session: Session, terms: list[str]) -> pd.DataFrame:
    """Each run's answers are kept, so that moving one slider ranks only that run again."""
    distinct, kept = list(dict.fromkeys(terms)), st.session_state.get("term list answers", {})
    answers, bar = {}, st.empty()
    for one in session.shown:
        key = (one.run, one.alpha, session.filters, session.view.top, tuple(distinct))
        parts = []
        for start in () if key in kept else range(0, len(distinct), _BATCH):
            bar.progress(start / len(distinct), components.escaped(f"{one.label}: {counted(len(distinct), 'term')}"))
            parts.append(frames.candidates(session.library, distinct[start : start + _BATCH], [key[:2]], *key[2:4]))
        answers[key] = pd.concat(parts) if parts else kept[key]
    bar.empty()
    st.session_state["term list answers"] = answers
    order = {term: place for place, term in enumerate(distinct)}
    return pd.concat(answers.values()).sort_values("term", key=lambda column: column.map(order), kind="stable")
