"""What a page says of what it cannot show, and what the demo says of itself."""

import streamlit as st

from kindof.app.views import data_steps, pickers
from kindof.app.views.components import escaped, refusing
from kindof.app.visit import Visit
from kindof.app.wording import TOY_CORPUS
from kindof.jobs import recipes


def to_data(visit: Visit, label: str, section: str) -> None:
    if visit.owner and st.button(label, type="tertiary", icon=":material/arrow_forward:"):
        data_steps.turn_to(section)
        st.switch_page(st.session_state["pages"]["Data"])


def to_gold(visit: Visit) -> None:
    to_data(visit, "Add a gold set", data_steps.GOLD)


def demo_notice(visit: Visit) -> None:
    if visit.is_demo:
        with pickers.toolbar():
            st.caption(TOY_CORPUS, width="content")
            to_data(visit, "Use your own text", data_steps.TEXT)


def damage_notices(visit: Visit) -> None:
    """Drawn after the page, which finds the damage."""

    @refusing()
    def mend() -> None:
        for run in damaged:
            visit.start(recipes.repair(visit.library, run).jobs)

    reasons = dict.fromkeys((visit.library.unlisted_runs() | visit.damage).values())
    if visit.owner:
        for reason in reasons:
            st.warning(escaped(reason))
    elif reasons:
        st.warning(escaped("Something is damaged, and left out. The owner can mend it."))
    if (damaged := [run for run in visit.all_runs if run.id in visit.damage]) and visit.owner:
        st.button("Build what is damaged again", on_click=mend, disabled=st.session_state.get("building", False))


def has_runs(visit: Visit) -> bool:
    """If there are none, the page says what to do instead."""
    if visit.corpus and visit.shown:
        pickers.run_notices(visit)
        return True
    if visit.damage:
        pickers.run_notices(visit)
        to_data(visit, "Go to the Data page", data_steps.TEXT)
    elif visit.is_demo or st.session_state.get("building"):
        st.info("The models are being trained. Each method's column appears here as soon as it is ready.")
    elif not visit.owner:
        st.info("The owner has built nothing here yet.")
    else:
        st.info("Nothing is built yet. kindof learns from your own text: add some, build, and this page fills in.")
        to_data(
            visit, *(("Build on this corpus", data_steps.BUILD) if visit.corpus else ("Add your text", data_steps.TEXT))
        )
    demo_notice(visit)
    pickers.data(visit)
    return False
