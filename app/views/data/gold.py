"""Upload terms with known hypernyms, see how they were read, and add them as a gold set."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import steps
from kindof.app.views.widgets import forms
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted, in_both_splits
from kindof.engine.datasets.gold import SPLITS, Split
from kindof.engine.datasets.gold_files import Entry

_INTRODUCTION = (
    "##### A gold set scores the methods\n"
    "It is optional, and lists terms with their known hypernyms in two splits: "
    "**validation** terms to tune on, and **test** terms to judge by.\n\n"
    "A table (CSV, Excel or tab-separated text) needs the columns `term` and `hypernym`, with one pair on "
    "each row, or several hypernyms parted by semicolons."
)
_TABLE_A_SPLIT = "A table for each split"
_SEMEVAL = "SemEval’s two files"
_ONE_TABLE = "One table to split"
# The parts that can be uploaded, by their names as parameters of `Workspace.add_gold`.
_LABELS = {"validation": "Validation", "test": "Test", "split": "Whole"}
_TERMS_SHOWN = 3  # of each split
_CANDIDATES_SHOWN = 5


class _Files(NamedTuple):
    """The upload of one part."""

    terms: Path  # a table, or SemEval's terms file
    hypernyms: Path | None  # SemEval's file of hypernyms


class _Reading(NamedTuple):
    """How the user chose to read the parts, and what that gives."""

    encoding: str
    sheets: dict[str, str | None]  # by part
    seed: int
    splits: dict[Split, list[Entry]]  # those that are uploaded so far


def section(session: Session) -> None:
    added = st.session_state.get(steps.ADDED_GOLD, "")
    if added in session.workspace.names("golds"):
        steps.offer_build(f"**{escaped(added)}** is added. Build with it to tune and score the methods.")

    controls, preview_area = st.columns(2, gap="large")
    with controls, forms.problems(preview_area):
        files = _ask_files(session)
        listed = forms.upload(session, "Candidates (optional)", about="The only answers allowed, one on each line.")
        candidates = listed[0] if listed else None
        if not files:
            preview_area.markdown(_INTRODUCTION)
            return
        if any(".gold." in part.terms.name for part in files.values()):
            preview_area.warning(
                f"By its name this is SemEval’s file of hypernyms. Choose “{_SEMEVAL}”, and give it as such."
            )

        options_row = st.container(horizontal=True)
        with options_row:
            reading = _read(session, files)
        with preview_area:
            _show_splits(reading.splits)
            if candidates:
                _show_candidates(session.workspace.uploads.preview_candidates(candidates, reading.encoding))
        if len(reading.splits) < len(SPLITS):
            st.caption("Upload the other split too.")
            return
        with preview_area:
            _warn_of_shared_terms(reading.splits)

        with options_row:
            name = forms.name(session, "golds", "gold")
        if st.button("Add this gold set", type="primary", disabled=not name):
            _add(session, name, files, candidates, reading)
            st.rerun()


def _ask_files(session: Session) -> dict[str, _Files]:
    """The parts whose files are all uploaded."""
    form = st.radio("Form", (_TABLE_A_SPLIT, _SEMEVAL, _ONE_TABLE), horizontal=True, label_visibility="collapsed")
    parts = ["split"] if form == _ONE_TABLE else SPLITS
    boxes = ["terms", "hypernyms"] if form == _SEMEVAL else ["table"]

    files = {}
    for part in parts:
        paths = []
        for column, box in zip(st.columns(len(boxes)), boxes, strict=True):
            with column:
                paths += forms.upload(session, f"{_LABELS[part]} {box}")
        if len(paths) == len(boxes):
            files[part] = _Files(terms=paths[0], hypernyms=paths[1] if form == _SEMEVAL else None)
    return files


def _read(session: Session, files: Mapping[str, _Files]) -> _Reading:
    """Ask how to read the files, and read them. Each part has its own sheet, so that one workbook can hold both."""
    uploads = session.workspace.uploads
    encoding = forms.encoding()
    sheets = {}
    entries = {}
    for part, (terms, hypernyms) in files.items():
        sheets[part] = forms.sheet([terms, hypernyms] if hypernyms else [terms], f"{_LABELS[part]} sheet")
        entries[part] = uploads.preview_gold(terms, hypernyms, encoding, sheets[part])

    if "split" in entries:
        seed = forms.seed()
        splits = uploads.preview_gold_splits(entries["split"], seed)
    else:
        seed = 0
        splits = {split: entries[split] for split in SPLITS if split in entries}
    return _Reading(encoding, sheets, seed, splits)


def _add(session: Session, name: str, files: Mapping[str, _Files], candidates: Path | None, reading: _Reading) -> None:
    paths: dict[str, Any] = {"candidates": candidates}
    for part, (terms, hypernyms) in files.items():
        paths[part] = terms
        paths[f"{part}_gold"] = hypernyms
    session.workspace.add_gold(name, **paths, seed=reading.seed, encoding=reading.encoding, sheet=reading.sheets)

    forms.hand_over(path for path in paths.values() if path)
    st.session_state[steps.ADDED_GOLD] = name


def _show_splits(splits: Mapping[Split, list[Entry]]) -> None:
    for split, entries in splits.items():
        title = f"{split.capitalize()}: {counted(len(entries), 'term')}"
        rows = [[entry.term, entry.kind, "; ".join(entry.hypernyms)] for entry in entries[:_TERMS_SHOWN]]
        draw_table(f"{split} preview", title, ["Term", "Kind", "Hypernyms"], rows)


def _show_candidates(candidates: list[str]) -> None:
    if candidates:
        examples = escaped(", ".join(candidates[:_CANDIDATES_SHOWN]))
        st.markdown(f"**{counted(len(candidates), 'candidate')}**, such as {examples}")


def _warn_of_shared_terms(splits: Mapping[Split, list[Entry]]) -> None:
    validation_terms = {entry.term for entry in splits["validation"]}
    test_terms = {entry.term for entry in splits["test"]}
    shared_terms = sorted(validation_terms & test_terms)
    if shared_terms:
        st.warning(escaped(in_both_splits(shared_terms)))
