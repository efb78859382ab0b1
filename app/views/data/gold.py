"""Upload terms with known hypernyms, see how they were read, and add them as a gold set."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app import wording
from kindof.app.api.data.table_choices import CANDIDATES
from kindof.app.state.session import Session
from kindof.app.views.data import steps
from kindof.app.views.widgets import forms, table_roles
from kindof.app.views.widgets.components import draw_table, escaped
from kindof.app.wording import counted
from kindof.engine.datasets.gold import SPLITS, ScorerName, Split, in_both_splits
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.evaluation.scorers import SCORERS
from kindof.engine.reading.roles import GOLD, TERMS, Choices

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
    choices: dict[str, Choices]  # by part
    seed: int
    splits: dict[Split, list[Entry]]  # those that are uploaded so far
    candidates: list[str]


def section(session: Session) -> None:
    added = st.session_state.get(steps.ADDED_GOLD, "")
    if added in session.workspace.names("golds"):
        steps.offer_build(session, f"**{escaped(added)}** is added. Build with it to tune and score the methods.")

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
        with preview_area:
            reading = _read(session, files, candidates, options_row)
            _show_splits(reading.splits)
            _show_candidates(reading.candidates)
        if len(reading.splits) < len(SPLITS):
            st.caption("Upload the other split too.")
            return
        with preview_area:
            _warn_of_shared_terms(reading.splits)

        with options_row:
            name = forms.name(session, "golds", "gold")
        scorer = _ask_scorer(files)
        if st.button("Add this gold set", type="primary", disabled=not name):
            _add(session, name, files, candidates, reading, scorer)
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


def _read(
    session: Session, files: Mapping[str, _Files], candidates: Path | None, options_row: DeltaGenerator
) -> _Reading:
    """Ask how to read the files, and read them. Each part has its own sheet, so that one workbook can hold them all."""
    uploads = session.workspace.uploads
    with options_row:
        encoding = forms.encoding()
        sheets = {part: forms.sheet([file.terms], f"{_LABELS[part]} sheet") for part, file in files.items()}
        sheets[CANDIDATES] = forms.sheet([candidates] if candidates else [], "Candidates sheet")
        seed = forms.seed() if "split" in files else 0

    choices = {}
    entries = {}
    for part, (terms, hypernyms) in files.items():
        reader = partial(uploads.preview_gold, terms, hypernyms, encoding, sheets[part])
        tables = [] if hypernyms else [terms]
        title = f"{_LABELS[part]} table: header and columns"
        choices[part], file = table_roles.read(tables, GOLD, encoding, sheets[part], reader, title)
        table_roles.show([file.reading])
        entries[part] = file.entries

    allowed = []
    if candidates:
        sheet = sheets[CANDIDATES]
        list_reader = partial(uploads.preview_terms, candidates, encoding, sheet)
        title = "Candidates: header and columns"
        choices[CANDIDATES], listed = table_roles.read([candidates], TERMS, encoding, sheet, list_reader, title)
        table_roles.show([listed.reading])
        allowed = listed.given_terms

    if "split" in entries:
        splits = uploads.preview_gold_splits(entries["split"], seed)
    else:
        splits = {split: entries[split] for split in SPLITS if split in entries}
    return _Reading(encoding, sheets, choices, seed, splits, allowed)


def _ask_scorer(files: Mapping[str, _Files]) -> ScorerName:
    is_semeval = all(file.hypernyms for file in files.values())
    names: list[ScorerName] = ["semeval", "textbook"] if is_semeval else ["textbook", "semeval"]
    about = (
        "The textbook metrics suit a few hypernyms a term, and match across plural, case and hyphens. "
        "SemEval’s scorer gives figures that compare with published ones."
    )
    return st.radio(
        "Score it with the", names, format_func=lambda name: SCORERS[name].title, horizontal=True, help=about
    )


def _add(
    session: Session,
    name: str,
    files: Mapping[str, _Files],
    candidates: Path | None,
    reading: _Reading,
    scorer: ScorerName,
) -> None:
    paths: dict[str, Any] = {"candidates": candidates}
    for part, (terms, hypernyms) in files.items():
        paths[part] = terms
        paths[f"{part}_gold"] = hypernyms
    session.workspace.add_gold(
        name,
        **paths,
        seed=reading.seed,
        encoding=reading.encoding,
        sheet=reading.sheets,
        columns={part: table_roles.as_texts(choices) for part, choices in reading.choices.items()},
        header={part: choices.header for part, choices in reading.choices.items()},
        true={part: choices.true for part, choices in reading.choices.items()},
        scorer=scorer,
    )

    forms.hand_over(path for path in paths.values() if path)
    st.session_state[steps.ADDED_GOLD] = name


def _show_splits(splits: Mapping[Split, list[Entry]]) -> None:
    for split, entries in splits.items():
        title = f"{split.capitalize()}: {counted(len(entries), 'term')}"
        rows = [[entry.term, entry.kind, "; ".join(entry.hypernyms)] for entry in entries[:_TERMS_SHOWN]]
        draw_table(f"{split} preview", title, ["Term", "Kind", "Hypernyms"], rows, preview=True)


def _show_candidates(candidates: list[str]) -> None:
    if candidates:
        examples = escaped(", ".join(candidates[:_CANDIDATES_SHOWN]))
        st.markdown(f"**{counted(len(candidates), 'candidate')}**, such as {examples}")


def _warn_of_shared_terms(splits: Mapping[Split, list[Entry]]) -> None:
    shared_terms = in_both_splits(splits)
    if shared_terms:
        st.warning(escaped(wording.in_both_splits(shared_terms)))
