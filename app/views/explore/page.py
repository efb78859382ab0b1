"""Lays out Explore: the bar of its sections, and the one that is open."""

from streamlit.delta_generator import DeltaGenerator

from kindof.app.state.session import Session
from kindof.app.views.explore import corpus_terms, pair, term, term_list
from kindof.app.views.widgets import guidance, navigation, pickers

_TITLES = {"term": "Term", "term-pair": "Pair", "list": "List"}
_LISTS = {"list": "Candidates for your terms", "corpus-terms": "The corpus's terms"}


def page(session: Session) -> None:
    if session.corpus is None:
        guidance.has_runs(session)
        return

    section = session.view.section or "term"
    bar = navigation.section_bar(session, "Explore", _TITLES, "list" if section in _LISTS else section)
    if section in _LISTS:
        with bar:
            pickers.choice(session.view, "section", "What to list", _LISTS)
    with navigation.section_area("Explore", section):
        _draw(session, section, bar)


def _draw(session: Session, section: str, bar: DeltaGenerator) -> None:
    if section == "corpus-terms":
        corpus_terms.section(session)
    elif not guidance.has_runs(session):
        return
    elif section == "list":
        term_list.section(session)
    elif section == "term-pair":
        pair.section(session, bar)
    else:
        term.section(session, bar)
