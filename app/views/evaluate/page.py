"""Lays out Evaluate: the bar of its sections, and the one that is open."""

from streamlit.delta_generator import DeltaGenerator

from kindof.app.state.session import Session
from kindof.app.views import judge
from kindof.app.views.evaluate import grades, metrics, overview
from kindof.app.views.widgets import address, guidance, navigation

_TITLES = {
    "overview": "Overview",
    "judge": "Judge",
    "leaderboard": "Leaderboard",
    "frequency": "By frequency",
    "pair": "Two runs",
    "size": "By corpus size",
    "grades": "Grades",
}


def page(session: Session) -> None:
    section = _open_section(session)
    titles = {name: title for name, title in _TITLES.items() if session.owner or name != "judge"}
    bar = navigation.section_bar(session, "Evaluate", titles, section)
    with navigation.section_area("Evaluate", section):
        _draw(session, section, bar)


def _draw(session: Session, section: str, bar: DeltaGenerator) -> None:
    if section == "grades":  # pair sets need no run
        grades.section(session)
    elif not guidance.has_runs(session):
        return
    elif section == "judge":
        judge.section(session, bar)
    elif section == "overview":
        overview.section(session, bar)
    else:
        metrics.section(session, bar)


def _open_section(session: Session) -> str:
    view = session.view
    if not view.section and view.corpus and view.gold and view.runs:
        # Links that name no section were saved from the leaderboard. A reload must not pass for one of them.
        view.turn_to("leaderboard" if address.has_just_arrived() else "overview")
    if not view.section and guidance.needs_gold(session):
        view.turn_to("judge")  # in the view, or the gold set that judging makes would take the page away
    if view.section == "judge" and not session.owner:
        view.turn_to("")
    return view.section or "overview"
