"""Upload terms with known hypernyms, see how they were read, and add them as a gold set."""

from functools import lru_cache
from itertools import chain
from pathlib import Path

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.data import steps as data_steps
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted, in_both_splits
from kindof.engine.datasets.gold import SPLITS, Split, import_gold, split_by_seed
from kindof.engine.datasets.gold_files import Entry, read_split
from kindof.engine.datasets.term_files import read_terms

_FORMS = ("A table for each split", "SemEval’s two files", "One table to split")
_SHOWN = 3  # terms of each split
_read_split = lru_cache(4)(read_split)
_read_terms = lru_cache(1)(read_terms)


def section(session: Session) -> None:
    if (added := st.session_state.get("data gold")) in session.library.names("golds"):
        data_steps.offer_build(f"**{escaped(added)}** is added. Build with it to tune and score the methods.")
    controls, shown = st.columns(2, gap="large")
    with controls, data_forms.problems(shown):
        form = st.radio("Form", _FORMS, horizontal=True, label_visibility="collapsed")
        paired, whole = form == _FORMS[1], form == _FORMS[2]
        files = {part: _uploads(session, part, paired) for part in (["whole"] if whole else SPLITS)}
        listed = data_forms.upload(
            session, "Candidates (optional)", about="The only answers allowed, one on each line."
        )
        if not any(files.values()):
            shown.markdown(
                "##### A gold set scores the methods\n"
                "It is optional, and lists terms with their known hypernyms in two splits: "
                "**validation** terms to tune on, and **test** terms to judge by.\n\n"
                "A table (CSV, Excel or tab-separated text) needs the columns `term` and `hypernym`, with one pair on "
                "each row, or several hypernyms parted by semicolons."
            )
            return
        if any(".gold." in paths[0].name for paths in files.values() if paths):
            shown.warning(
                f"By its name this is SemEval’s file of hypernyms. Choose “{_FORMS[1]}”, and give it as such."
            )
        with (settings := st.container(horizontal=True)):
            encoding = data_forms.encoding()
            read = data_forms.read_each(
                files, lambda paths, sheet: _read_split(paths[0], paths[1] if paired else None, encoding, sheet)
            )
            found = {split: read[split] for split in SPLITS if split in read}
            splits = split_by_seed(read["whole"], data_forms.seed()) if whole else found
        with shown:
            for split, entries in splits.items():
                _show(split, entries)
        candidates = _read_terms(listed[0], encoding) if listed else []
        if candidates:
            shown.markdown(f"**{counted(len(candidates), 'candidate')}**, such as {escaped(', '.join(candidates[:5]))}")
        if len(splits) < len(SPLITS):
            st.caption("Upload the other split too.")
            return
        if both := set.intersection(*({entry.term for entry in entries} for entries in splits.values())):
            shown.warning(escaped(in_both_splits(sorted(both))))
        with settings:
            name = data_forms.name(session, "golds", "gold")
        if st.button("Add this gold set", type="primary", disabled=not name):
            session.library.register("golds", name, lambda: import_gold(session.library.store, splits, candidates))
            data_forms.hand_over(chain(listed, *files.values()))
            st.session_state["data gold"] = name
            st.rerun()


def _uploads(session: Session, split: str, paired: bool) -> list[Path]:
    """Empty until all the split's files are there."""
    parts = ["terms", "hypernyms"] if paired else ["table"]
    paths = []
    for column, part in zip(st.columns(len(parts)), parts, strict=True):
        with column:
            paths += data_forms.upload(session, f"{split.capitalize()} {part}")
    return paths if len(paths) == len(parts) else []


def _show(split: Split, entries: list[Entry]) -> None:
    rows = [[entry.term, entry.kind, "; ".join(entry.hypernyms)] for entry in entries[:_SHOWN]]
    title = f"{split.capitalize()}: {counted(len(entries), 'term')}"
    draw_table(f"{split} preview", title, ["Term", "Kind", "Hypernyms"], rows)
