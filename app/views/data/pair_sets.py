"""Upload graded or yes/no pairs, see how they were read, and add them as a pair set."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.state.session import Session
from kindof.app.views.widgets import forms, navigation, table_roles
from kindof.app.views.widgets.components import draw_table
from kindof.app.wording import counted
from kindof.engine.datasets.pair_sets import PAIR_SPLITS, LabelledPairs, PairSplit
from kindof.engine.reading.roles import PAIRS, Choices

_INTRODUCTION = (
    "##### A pair set says how far each term is a kind of its candidate\n"
    "It has three splits: **train** pairs to learn from, **validation** pairs to tune on, and **test** "
    "pairs to judge by.\n\n"
    "A table (CSV, Excel or tab-separated text) needs the columns `term`, `candidate` and `label`, and may "
    "have `relation`. Labels are grades from 0 to 10, or true and false. HyperLex's and HypeNet's files "
    "are read as they are."
)
_TABLE_A_SPLIT = "A table for each split"
_ONE_TABLE = "One table to split"
# The parts that can be uploaded, by their names as parameters of `Workspace.pairs.add`.
_LABELS = {"train": "Train", "validation": "Validation", "test": "Test", "split": "All"}
_PAIRS_SHOWN = 3  # of each split


class _Reading(NamedTuple):
    """How the user chose to read the parts, and what that gives."""

    encoding: str
    sheets: dict[str, str | None]  # by part
    choices: dict[str, Choices]  # by part
    seed: int
    splits: dict[PairSplit, LabelledPairs]  # those that are uploaded so far


def section(session: Session) -> None:
    controls, preview_area = st.columns(2, gap="large")
    with controls, forms.problems(preview_area):
        files = _ask_files(session)
        if not files:
            preview_area.markdown(_INTRODUCTION)
            return

        options_row = st.container(horizontal=True)
        with preview_area:
            reading = _read(session, files, options_row)
            for split, pairs in reading.splits.items():
                _show_split(split, pairs)
        if len(reading.splits) < len(PAIR_SPLITS):
            st.caption("Upload the other splits too.")
            return

        with options_row:
            name = forms.name(session, "pairs", "pairs")
        if st.button("Add this pair set", type="primary", disabled=not name):
            _add(session, name, files, reading)
            session.view.pair_set = session.workspace.id_of("pairs", name)
            navigation.go_to(session, "Evaluate", "grades")


def _ask_files(session: Session) -> dict[str, Path]:
    """The file of each part that is uploaded."""
    form = st.radio("Form", (_TABLE_A_SPLIT, _ONE_TABLE), horizontal=True, label_visibility="collapsed")
    parts = ["split"] if form == _ONE_TABLE else PAIR_SPLITS

    files = {}
    for part in parts:
        paths = forms.upload(session, f"{_LABELS[part]} pairs")
        if paths:
            files[part] = paths[0]
    return files


def _read(session: Session, files: Mapping[str, Path], options_row: DeltaGenerator) -> _Reading:
    """Ask how to read the files, and read them. Each part has its own sheet, so that one workbook can hold all."""
    uploads = session.workspace.uploads
    with options_row:
        encoding = forms.encoding()
        sheets = {part: forms.sheet([path], f"{_LABELS[part]} sheet") for part, path in files.items()}
        seed = forms.seed() if "split" in files else 0

    choices = {}
    pairs = {}
    for part, path in files.items():
        reader = partial(uploads.preview_pairs, path, encoding, sheets[part])
        title = f"{_LABELS[part]} pairs: header and columns"
        choices[part], file = table_roles.read([path], PAIRS, encoding, sheets[part], reader, title)
        table_roles.show([file.reading])
        pairs[part] = file.labelled

    if "split" in pairs:
        splits = uploads.preview_pair_splits(pairs["split"], seed)
    else:
        splits = {split: pairs[split] for split in PAIR_SPLITS if split in pairs}
    return _Reading(encoding, sheets, choices, seed, splits)


def _add(session: Session, name: str, files: Mapping[str, Path], reading: _Reading) -> None:
    session.workspace.pairs.add(
        name,
        **files,
        seed=reading.seed,
        encoding=reading.encoding,
        sheet=reading.sheets,
        columns={part: table_roles.as_texts(choices) for part, choices in reading.choices.items()},
        header={part: choices.header for part, choices in reading.choices.items()},
    )
    forms.hand_over(files.values())


def _show_split(split: PairSplit, labelled: LabelledPairs) -> None:
    rows = []
    for place, (term, candidate) in enumerate(labelled.pairs[:_PAIRS_SHOWN]):
        label = _label_text(labelled.gold[place], labelled.graded)
        rows.append([term, candidate, label, labelled.relations[place]])

    noun = "graded pair" if labelled.graded else "yes/no pair"
    title = f"{split.capitalize()}: {counted(len(labelled), noun)}"
    draw_table(f"{split} pairs preview", title, ["Term", "Candidate", "Label", "Relation"], rows, preview=True)


def _label_text(label: float, graded: bool) -> str:
    if graded:
        return f"{label:g}"
    return "yes" if label else "no"
