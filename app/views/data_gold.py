"""Upload terms with known hypernyms, see how they were read, and add them as a gold set."""

from functools import lru_cache
from pathlib import Path

import streamlit as st

from kindof.app.views import data_forms, data_steps
from kindof.app.views.components import draw_table, escaped
from kindof.app.visit import Visit
from kindof.app.wording import counted
from kindof.engine.datasets.gold import SPLITS, Split, import_gold
from kindof.engine.datasets.gold_files import Entry, read_split, read_terms
from kindof.jobs import uploads

_FORMS = ("A table for each split", "SemEval’s two files")
_SHOWN = 3  # terms of each split
_read_split = lru_cache(4)(read_split)
_read_terms = lru_cache(1)(read_terms)


def section(visit: Visit) -> None:
    if (added := st.session_state.get("data gold")) in visit.library.names("golds"):
        data_steps.offer_build(f"**{escaped(added)}** is added. Build with it to tune and score the methods.")
    controls, shown = st.columns(2, gap="large")
    with controls, data_forms.problems(shown):
        paired = st.radio("Form", _FORMS, horizontal=True, label_visibility="collapsed") == _FORMS[1]
        files = {split: _uploads(visit, split, paired) for split in SPLITS}
        listed = data_forms.upload(visit, "Candidates (optional)", about="The only answers allowed, one on each line.")
        if not any(files.values()):
            shown.markdown(
                "##### A gold set scores the methods\n"
                "It is optional, and lists terms with their known hypernyms in two splits: "
                "**validation** terms to tune on, and **test** terms to judge by.\n\n"
                "A table (CSV, Excel or tab-separated text) needs the columns `term` and `hypernym`, with one pair on "
                "each row, or several hypernyms parted by semicolons."
            )
            return
        settings = st.container(horizontal=True)
        with settings:
            encoding = data_forms.encoding()
        splits: dict[Split, list[Entry]] = {}
        for split, paths in files.items():
            if paths:
                with settings:
                    sheet = data_forms.sheet(paths, f"{split.capitalize()} sheet")
                splits[split] = _read_split(paths[0], paths[1] if paired else None, encoding, sheet)
                with shown:
                    _show(split, splits[split], misplaced=".gold." in paths[0].name)
        candidates = _read_terms(listed[0], encoding) if listed else []
        if candidates:
            shown.markdown(f"**{counted(len(candidates), 'candidate')}**, such as {escaped(', '.join(candidates[:5]))}")
        if len(splits) < len(SPLITS):
            st.caption("Upload the other split too.")
            return
        with settings:
            name = data_forms.name(visit, "golds", "gold")
        if st.button("Add this gold set", type="primary", disabled=not name):
            visit.library.register("golds", name, lambda: import_gold(visit.library.store, splits, candidates))
            uploads.discard([*files["validation"], *files["test"], *listed])
            data_forms.hand_over()
            st.session_state["data gold"] = name
            st.rerun()


def _uploads(visit: Visit, split: Split, paired: bool) -> list[Path]:
    """Empty until all the split's files are there."""
    parts = ["terms", "hypernyms"] if paired else ["table"]
    paths = []
    for column, part in zip(st.columns(len(parts)), parts, strict=True):
        with column:
            paths += data_forms.upload(visit, f"{split.capitalize()} {part}")
    return paths if len(paths) == len(parts) else []


def _show(split: Split, entries: list[Entry], misplaced: bool) -> None:
    if misplaced:
        st.warning(f"By its name this is SemEval’s file of hypernyms. Choose “{_FORMS[1]}”, and give it as such.")
    rows = [[entry.term, entry.kind, "; ".join(entry.hypernyms)] for entry in entries[:_SHOWN]]
    title = f"{split.capitalize()}: {counted(len(entries), 'term')}"
    draw_table(f"{split} preview", title, ["Term", "Kind", "Hypernyms"], rows)
