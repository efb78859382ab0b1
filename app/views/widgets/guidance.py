"""What a page says when it cannot show what was asked for, and what the demo says of itself."""

import streamlit as st

from kindof.app.state.session import Session
from kindof.app.views.data import steps
from kindof.app.views.widgets import navigation, pickers, progress
from kindof.app.views.widgets.components import error_text, escaped, refusing
from kindof.app.wording import TOY_CORPUS


def to_data(session: Session, label: str, section: str) -> None:
    """Offer the owner a button that leads to a section of the Data page."""
    if session.owner:
        navigation.button(session, label, "Data", section)


def needs_gold(session: Session) -> bool:
    """Whether the owner has runs to choose among, and no gold set to choose by."""
    if not session.owner or session.corpus is None or session.gold or not session.columns:
        return False
    return session.workspace.chooser(judging=True).gold_id(session.corpus.id) is None


def to_gold(session: Session) -> None:
    """Say that figures need a gold set, and offer both ways to get one."""
    if not session.owner:
        st.info("Figures need a gold set: terms with known hypernyms.")
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown("**Which method should you trust?** Figures need a gold set. Judging makes one in ten minutes.")
        navigation.button(session, "Judge some terms", "Evaluate", "judge", primary=True)
        to_data(session, "Add a gold set", steps.GOLD)


def demo_notice(session: Session) -> None:
    if session.is_demo:
        with pickers.toolbar():
            st.caption(TOY_CORPUS, width="content")
            to_data(session, "Use your own text", steps.TEXT)


def sending_notice(session: Session) -> None:
    """Tell the owner what the runs on show send of a new term, and where. A visitor's query sends nothing."""
    area = st.container()
    if session.owner:
        for notice in dict.fromkeys(notice for column in session.columns for notice in column.run.sends):
            area.caption(escaped(notice))


def has_runs(session: Session) -> bool:
    """Whether there are runs to show. If there are none, this says what to do instead."""
    has_columns = bool(session.corpus and session.columns)
    with st.container():  # always one element, or a notice that comes or goes would close the menus under it
        _outdated_view_notices(session)
        _preview_notice(session)
        awaits_rebuild = _version_notice(session)
    if has_columns:
        return True

    if session.unusable:
        to_data(session, "Go to the Data page", steps.TEXT)
    elif session.is_demo or progress.is_building():
        st.info("The models are being trained. Each method's column appears here as soon as it is ready.")
    elif not session.owner:
        st.info("The owner has built nothing here yet.")
    elif not awaits_rebuild:
        st.info("Nothing is built yet. kindof learns from your own text: add some, build, and this page fills in.")
        if session.corpus:
            to_data(session, "Build on this corpus", steps.BUILD)
        else:
            to_data(session, "Add your text", steps.TEXT)
    demo_notice(session)
    pickers.data(session)
    return False


def unusable_notices(session: Session) -> None:
    """Say what the page had to leave out, and offer to repair it. Call it after the page, which is what finds out."""
    reasons = [*session.workspace.unlisted_run_notices(), *session.unusable.values()]
    if not reasons:
        return
    if not session.owner:  # the reasons name files, and remedies that only the owner has
        st.warning(escaped("Something is damaged, and left out. The owner can mend it."))
        return

    for reason in dict.fromkeys(reasons):
        st.warning(error_text(reason))
    unusable_runs = [run for run in session.all_runs if run.id in session.unusable]

    @refusing()
    def repair() -> None:
        for run in unusable_runs:
            session.workspace.start_repair(run.id)

    if unusable_runs:
        st.button("Build what is damaged again", on_click=repair, disabled=progress.is_building())


def _outdated_view_notices(session: Session) -> None:
    """Say so if what the view names is gone, or is no longer the latest."""
    view = session.view
    if session.deleted:
        st.warning(escaped(f"Deleted since this view was made: {session.deleted}. {_replacements(session)}"))
        st.button("Show the latest runs", type="tertiary", on_click=_forget_deleted, args=(session,))
    elif view.corpus in session.unusable and session.corpus:
        st.warning(escaped(f"This view's corpus cannot be used. {_replacements(session)}"))
    elif view.runs and session.unusable:
        st.button("Show the latest runs", type="tertiary", on_click=view.follow_latest_runs)
    elif session.has_superseded_runs:
        st.button("Newer runs exist. Show the latest", type="tertiary", on_click=view.follow_latest_runs)


def _preview_notice(session: Session) -> None:
    """Say so if a column is a first answer, and its full run is on the way."""
    for column in session.columns:
        full_run_id = column.full_run_id
        if full_run_id and any(job.active and full_run_id in job.uses for job in session.workspace.jobs()):
            then = "" if session.view.runs else ", and will take this one's place"
            st.caption(f":material/hourglass_top: A fuller {column.run.title} is being built{then}.")


def _version_notice(session: Session) -> bool:
    """Say so if the corpus has a newer version, or runs to build again. Returns whether it has such runs."""
    if session.corpus is None or session.view.presenting:
        return False
    workspace = session.workspace
    shown = workspace.name_of("corpora", session.corpus.id)
    newest = workspace.newer_version(shown) or shown
    awaits_rebuild = bool(workspace.methods_to_rebuild(newest))
    can_rebuild = awaits_rebuild and session.owner and not progress.is_building()
    if newest == shown and not can_rebuild:
        return awaits_rebuild

    def show_newest() -> None:
        session.view.follow_new_work()
        session.view.corpus = workspace.id_of("corpora", newest)

    @refusing()
    def rebuild() -> None:
        workspace.start_rebuild(newest)
        show_newest()

    with pickers.toolbar():
        if newest == shown:
            st.caption(escaped(f"{shown} has been extended, and has runs to build again."), width="content")
        else:
            st.caption(escaped(f"This is {shown}, an earlier version of {newest}."), width="content")
        if can_rebuild:
            st.button("Rebuild on the new version", type="tertiary", icon=":material/refresh:", on_click=rebuild)
        elif workspace.has_runs(newest):
            st.button("Show the new version", type="tertiary", icon=":material/arrow_forward:", on_click=show_newest)
    return awaits_rebuild


def _replacements(session: Session) -> str:
    """A sentence on what is shown in place of the view's own corpus, gold set or runs. Empty if nothing is."""
    name_of = session.workspace.name_of
    shown = []
    if session.corpus and (session.corpus_is_deleted or session.view.corpus in session.unusable):
        shown.append(name_of("corpora", session.corpus.id))
    elif session.view.runs and not session.picked_runs and session.columns:
        shown.append("the latest runs")
    if session.gold and session.gold_is_deleted:
        shown.append(f"the gold set {name_of('golds', session.gold.id)}")
    return f"Showing {' and '.join(shown)} instead." if shown else ""


def _forget_deleted(session: Session) -> None:
    view = session.view
    if session.corpus_is_deleted:
        view.update({"corpus": "", "comparison": ""})
    if session.gold_is_deleted:
        view.update({"gold": "", "scorer": ""})
    view.follow_latest_runs()
