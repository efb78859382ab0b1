"""Upload graded or yes/no pairs, see how they were read, and add them as a pair set."""

from functools import lru_cache

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import forms as data_forms
from kindof.app.views.widgets.components import draw_table
from kindof.app.wording import counted
from kindof.engine.datasets.pair_files import read_labelled_pairs
from kindof.engine.datasets.pair_sets import PAIR_SPLITS, LabelledPairs, PairSplit, import_pairs, split_pairs_by_seed

_FORMS = ("A table for each split", "One table to split")
_SHOWN = 3  # pairs of each split
_read = lru_cache(len(PAIR_SPLITS))(read_labelled_pairs)


def section(session: Session) -> None:
    controls, shown = st.columns(2, gap="large")
    with controls, data_forms.problems(shown):
        whole = st.radio("Form", _FORMS, horizontal=True, label_visibility="collapsed") == _FORMS[1]
        parts = ["all"] if whole else PAIR_SPLITS
        files = {part: data_forms.upload(session, f"{part.capitalize()} pairs") for part in parts}
        if not any(files.values()):
            shown.markdown(
                "##### A pair set says how far each term is a kind of its candidate\n"
                "It has three splits: **train** pairs to learn from, **validation** pairs to tune on, and **test** "
                "pairs to judge by.\n\n"
                "A table (CSV, Excel or tab-separated text) needs the columns `term`, `candidate` and `label`, and may "
                "have `relation`. Labels are grades from 0 to 10, or true and false. HyperLex's and HypeNet's files "
                "are read as they are."
            )
            return
        with (settings := st.container(horizontal=True)):
            encoding = data_forms.encoding()
            read = data_forms.read_each(files, lambda paths, sheet: _read(paths[0], encoding, sheet))
            found = {split: read[split] for split in PAIR_SPLITS if split in read}
            splits = split_pairs_by_seed(read["all"], data_forms.seed()) if whole else found
        with shown:
            for split, pairs in splits.items():
                _show(split, pairs)
        if len(splits) < len(PAIR_SPLITS):
            st.caption("Upload the other splits too.")
            return
        with settings:
            name = data_forms.name(session, "pairs", "pairs")
        if st.button("Add this pair set", type="primary", disabled=not name):
            added = session.library.register("pairs", name, lambda: import_pairs(session.library.store, splits))
            data_forms.hand_over(path for paths in files.values() for path in paths)
            session.view.pair_set = added.id
            st.switch_page(st.session_state["pages"]["Grades"])


def _show(split: PairSplit, found: LabelledPairs) -> None:
    labels = [f"{gold:g}" if found.graded else "yes" if gold else "no" for gold in found.gold[:_SHOWN]]
    rows = [
        [*pair, label, relation] for pair, label, relation in zip(found.pairs, labels, found.relations, strict=False)
    ]
    title = f"{split.capitalize()}: {counted(len(found), 'graded pair' if found.graded else 'yes/no pair')}"
    draw_table(f"{split} pairs preview", title, ["Term", "Candidate", "Label", "Relation"], rows)
