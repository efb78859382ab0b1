"""Names the gold set that judges the runs on Tune and Evaluate, and lets the visitor choose its scorer."""

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.widgets import pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.evaluation.scorers import SCORERS

_ABOUT_SCORERS = (
    "The textbook scorer counts every rank, and matches across plural, case and hyphens. The official one compares "
    "with published figures, but of a term with n hypernyms it counts only the first n answers."
)


def heading(session: Session) -> None:
    assert session.corpus and session.gold
    workspace = session.workspace
    gold = workspace.name_of("golds", session.gold.id)
    corpus = workspace.name_of("corpora", session.corpus.id)
    titles = {name: scorer.title[0].upper() + scorer.title[1:] for name, scorer in SCORERS.items()}

    with pickers.toolbar():
        st.markdown(f"Gold set **{escaped(gold)}**", width="content")
        pickers.menu(
            session.view, "scorer", "Scorer", titles, session.gold.scorer, label_visibility="collapsed", width=230
        )
        st.caption(escaped(_standing(gold, workspace.current_gold(corpus))), help=_ABOUT_SCORERS, width="content")


def _standing(gold: str, current: str | None) -> str:
    """Whether what is tuned here reaches the answers elsewhere."""
    if gold == current:
        return "The corpus's current gold set."
    alpha = f"take their α from “{current}”" if current else "have no tuned α"
    return f"Answers elsewhere {alpha} by default. Build with this gold set to make it the current one."
