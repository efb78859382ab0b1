"""Upload graded or yes/no pairs, see how they were read, and add them as a pair set."""

from functools import lru_cache

import streamlit as st

from kindof.app.views import data_forms
from kindof.app.views.components import draw_table
from kindof.app.visit import Visit
from kindof.app.wording import counted
from kindof.engine.datasets.pair_files import read_labelled_pairs
from kindof.engine.datasets.pair_sets import PAIR_SPLITS, LabelledPairs, PairSplit, import_pairs
from kindof.jobs import uploads

_SHOWN = 3  # pairs of each split
_read = lru_cache(len(PAIR_SPLITS))(read_labelled_pairs)


def section(visit: Visit) -> None:
    controls, shown = st.columns(2, gap="large")
    with controls, data_forms.problems(shown):
        files = {split: data_forms.upload(visit, f"{split.capitalize()} pairs") for split in PAIR_SPLITS}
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
        settings = st.container(horizontal=True)
        with settings:
            encoding = data_forms.encoding()
        splits: dict[PairSplit, LabelledPairs] = {}
        for split, paths in files.items():
            if paths:
                with settings:
                    splits[split] = _read(paths[0], encoding, data_forms.sheet(paths, f"{split.capitalize()} sheet"))
                with shown:
                    _show(split, splits[split])
        if len(splits) < len(PAIR_SPLITS):
            st.caption("Upload the other splits too.")
            return
        with settings:
            name = data_forms.name(visit, "pairs", "pairs")
        if st.button("Add this pair set", type="primary", disabled=not name):
            added = visit.library.register("pairs", name, lambda: import_pairs(visit.library.store, splits))
            uploads.discard(path for paths in files.values() for path in paths)
            data_forms.hand_over()
            visit.view.pair_set = added.id
            st.switch_page(st.session_state["pages"]["Grades"])


def _show(split: PairSplit, found: LabelledPairs) -> None:
    labels = [f"{gold:g}" if found.graded else "yes" if gold else "no" for gold in found.gold[:_SHOWN]]
    rows = [
        [*pair, label, relation] for pair, label, relation in zip(found.pairs, labels, found.relations, strict=False)
    ]
    title = f"{split.capitalize()}: {counted(len(found), 'graded pair' if found.graded else 'yes/no pair')}"
    draw_table(f"{split} pairs preview", title, ["Term", "Candidate", "Label", "Relation"], rows)
