"""The gold set and the scorer that judge the runs on Evaluate and Present, each in a menu."""

import streamlit as st

from kindof.app.api.columns import Column
from kindof.app.state.session import Session
from kindof.app.views.widgets import pickers
from kindof.app.views.widgets.components import escaped
from kindof.app.wording import gold_standing
from kindof.engine.evaluation.scorers import SCORERS

_ABOUT_SCORERS = (
    "The textbook scorer counts every rank, and matches across plural, case and hyphens. The official one compares "
    "with published figures, but of a term with n hypernyms it counts only the first n answers."
)


def standing(session: Session, columns: list[Column]) -> None:
    """Say how far the α of these columns reach, unless they simply hold everywhere."""
    assert session.corpus and session.gold
    workspace = session.workspace
    gold = workspace.name_of("golds", session.gold.id)
    corpus = workspace.name_of("corpora", session.corpus.id)
    has_saved_alpha = any(column.has_saved_alpha for column in columns)
    current = workspace.current_gold(corpus)
    if gold != current or has_saved_alpha:
        st.caption(escaped(gold_standing(gold, current, has_saved_alpha)))


def menus(session: Session) -> None:
    """The gold set and its scorer, for a toolbar."""
    st.markdown("Gold set", width="content", help=_ABOUT_SCORERS)
    pickers.gold(session, "gold in heading", label_visibility="collapsed", width=180)
    if session.gold:
        titles = {name: scorer.title[0].upper() + scorer.title[1:] for name, scorer in SCORERS.items()}
        pickers.menu(session.view, "scorer", "Scorer", titles, session.scorer, label_visibility="collapsed", width=230)
