"""Judge: an analyst ticks the true hypernyms of a few terms, and is told which run to trust."""

from collections.abc import Sequence

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from kindof.app.api.judging import USUAL_TERMS, Card, Status
from kindof.app.panels import judge, recommendation
from kindof.app.panels.board import Message, board
from kindof.app.state.session import Session
from kindof.app.state.ticks import Ticks
from kindof.app.views.widgets import components, navigation, pickers
from kindof.app.views.widgets.components import error_text, escaped, refusing
from kindof.app.wording import counted
from kindof.engine.evaluation.recommending import Standing

_MORE_TERMS = 10  # offered when the recommendation asks for none
_OWN_TERMS = "own-terms"  # a key, which assets/judge/judge.css names


def section(session: Session, bar: DeltaGenerator) -> None:
    assert session.corpus
    corpus_id = session.corpus.id
    judging = session.workspace.judging
    with bar:
        st.space("stretch")
        pickers.data(session)

    ticks = st.session_state.setdefault(f"ticks {corpus_id}", Ticks(judging, corpus_id))
    answers = ticks.answers  # taken first, so that the cards have every tick that the answers confirm
    judging.keep_up(corpus_id)
    cards = judging.cards(corpus_id)
    status = judging.status(corpus_id)
    is_open = bool(cards) and _shows_terms(session, cards)

    # The board keeps its place on every screen, and so its outbox.
    with st.container():
        if status.problem:
            st.error(error_text(status.problem))
            st.button("Try again", on_click=refusing()(judging.keep_up), args=(corpus_id, True))
    with st.container(key="judge-screen"):
        if not cards:
            _start(session, corpus_id)
        elif not is_open:
            _result(session, corpus_id, status)

    def on_message(message: Message) -> None:
        ticks.apply_outbox(session.view, message["actions"])

    data = board([], [judge.panel(judging, corpus_id, cards, status, is_open)] if cards else [])
    # With the time of making, what a browser has kept cannot reach the same corpus in another workspace.
    key = f"kindof ticks {corpus_id} {session.corpus.artifact.created}"
    data["outbox"] = {"key": key, "noun": "change", "answers": answers}
    components.mount(components.board_component(), f"judge {corpus_id}", data, on_message)


def _shows_terms(session: Session, cards: Sequence[Card]) -> bool:
    screen = session.view.judge_screen
    return screen == "terms" if screen else not all(card.finished for card in cards)


def _start(session: Session, corpus_id: str) -> None:
    with st.container(border=True, width=720):
        st.subheader("Which method should you trust?", anchor=False)
        st.markdown(
            f"Find out in about ten minutes. For each of {USUAL_TERMS} terms from your text, tick what it is "
            "**a kind of**: a *dog* is a kind of *mammal* and of *animal*, but not of *cat*, *tail* or *poodle*.\n\n"
            "The candidates are the methods' best answers, shuffled and unnamed. At the end, kindof tells you which "
            "method and α to use, and how often it is right. Every tick is saved, so you can stop at any time."
        )
        with pickers.toolbar():
            _draw_button(session, corpus_id, f"Draw {USUAL_TERMS} terms", USUAL_TERMS, primary=True)
            _own_terms(session, corpus_id, "Give my own terms")


def _draw_button(session: Session, corpus_id: str, label: str, total: int, primary: bool = False) -> None:
    """It names the `total`, so that pressing it twice draws no more."""

    @refusing()
    def draw() -> None:
        session.workspace.judging.draw(corpus_id, total)
        session.view.judge_screen = "terms"

    st.button(label, type="primary" if primary else "secondary", icon=":material/casino:", on_click=draw)


def _own_terms(session: Session, corpus_id: str, label: str) -> None:
    @refusing()
    def add() -> None:
        session.workspace.judging.add(corpus_id, st.session_state[_OWN_TERMS].splitlines())
        session.view.judge_screen = "terms"

    with st.popover(label, icon=":material/edit:"), st.form("own terms", border=False, width=320):
        st.text_area(f"One term a line, about {USUAL_TERMS} in all", key=_OWN_TERMS, height=200)
        st.form_submit_button("Judge these terms", type="primary", on_click=add)


def _result(session: Session, corpus_id: str, status: Status) -> None:
    workspace = session.workspace
    found = None
    if status.finished < status.fewest:
        missing = counted(status.fewest - status.finished, "more term")
        st.info(f"A recommendation needs {status.fewest} judged terms. Judge at least {missing}.")
    elif status.up_to_date:
        found = workspace.recommendation(workspace.name_of("corpora", corpus_id), status.gold_id)
    elif not status.problem:  # the last recommendation may no longer hold, so it is not shown
        st.info("Working out the recommendation from your ticks…", icon="spinner")
        return

    if found:
        components.draw_board("recommendation", session, [], [recommendation.panel(found)])
    _offer_unjudged(session, status)
    with pickers.toolbar():
        if found and found.best:
            _ways_on(session, status, found.best)
        if status.finished == status.terms:
            wanted = (found and found.more_terms) or max(USUAL_TERMS - status.terms, _MORE_TERMS)
            more = min(wanted, USUAL_TERMS)
            _draw_button(session, corpus_id, f"Judge {more} more", status.terms + more, primary=not found)
        _own_terms(session, corpus_id, "Add my own terms")


def _offer_unjudged(session: Session, status: Status) -> None:
    left = status.terms - status.finished
    if left:
        news = f"Still to judge: {counted(left, 'term')}."
    elif status.reopened:
        candidates = counted(status.new_candidates, "unjudged candidate")
        news = f"A new run has brought {candidates}, for {counted(status.reopened, 'term')}."
    else:
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(news, width="content")
        label = "Go on judging" if left else "Judge what is new"
        st.button(label, type="primary", on_click=session.view.update, args=({"judge_screen": "terms"},))


def _ways_on(session: Session, status: Status, best: Standing) -> None:
    view = session.view
    about = "Opens Explore with this run alone." if best.alpha is None else "Keeps its α, and opens Explore with it."
    uses = st.button(escaped(f"Use {best.label}"), type="primary", icon=":material/check:", help=about)
    charts = st.button("See the charts", icon=":material/monitoring:")
    presents = st.button("Present it", icon=":material/co_present:")
    if not (uses or charts or presents):
        return

    # Choices from before would show other figures than the recommendation's.
    view.follow_new_work()
    view.judge_screen = ""
    assert status.gold_id
    is_default = session.workspace.chooser(judging=charts).gold_id(session.corpus_id) == status.gold_id
    if not is_default:
        view.gold = status.gold_id

    if charts:
        navigation.go_to(session, "Evaluate", "overview")
    if presents:
        navigation.go_to(session, "Present")
    if best.alpha is not None:
        session.workspace.save_run_alpha(best.run_id, best.alpha)
    view.runs = [best.run_id]
    navigation.go_to(session, "Explore")
