"""Present: save the view as a comparison, show it in large type, or export it."""

from dataclasses import replace
from functools import partial

import streamlit as st

from kindof.app.api.choosing import NO_GOLD
from kindof.app.api.columns import Column
from kindof.app.api.comparisons import Comparison
from kindof.app.export import tables
from kindof.app.export.comparison import to_html
from kindof.app.panels.board import alpha_text
from kindof.app.panels.slides import slides
from kindof.app.state import presenting
from kindof.app.state.selection import Selection
from kindof.app.state.session import Session
from kindof.app.views.present import comparison_form
from kindof.app.views.widgets import address, components, guidance, judging, pickers
from kindof.app.views.widgets.components import escaped
from kindof.engine.evaluation.recommending import Standing

_SPLITS = {"test": "Metrics on the test split", "validation": "Metrics on the validation split"}
_MAX_PRESENTED_CANDIDATES = 10  # more would not fit a screen in large type


def page(session: Session) -> None:
    saved = session.workspace.comparisons.all()
    opened = saved.get(session.view.comparison)
    if opened and opened.view.corpus and not session.view.corpus:  # the address gives only the comparison's name
        address.replace_view(replace(opened.view, comparison=opened.name, presenting=session.view.presenting))
        st.rerun()
    if opened and (session.deleted or _has_lost_its_corpus(session, opened)):
        _incomplete(session, saved, opened)
        return

    if not guidance.has_runs(session):
        for comparison in saved.values():  # their runs are gone, but notes are the user's own work
            st.expander(escaped(f"Notes of “{comparison.name}”")).text(comparison_form.all_notes(comparison))
        return

    session.columns = presenting.opening_columns(session)
    best = presenting.recommended(session, session.columns)
    telling = presenting.telling_terms(session, best)
    terms = presenting.opening_terms(session, telling)
    columns = session.load_columns(terms)
    comparison = comparison_form.on_show(session, saved, terms)
    comparison_form.keep_drafts(session, saved, comparison)
    if session.view.presenting:
        _present(session, columns, comparison)
        return

    guidance.sending_notice(session)
    side, main = st.container(key="present").columns([1, 3], gap="medium")
    with side:
        comparison_form.draw(session, saved, comparison, telling)
    with main:
        _toolbar(session, columns, comparison)
        if session.workspace.names("golds"):
            with pickers.toolbar():
                judging.menus(session)
                _offer_recommended_alpha(session, columns, best)
        preview = slides(session, columns, terms, session.view.top, comparison.term_notes)
        components.draw_board("preview", session, columns, [preview], interactive=False)


def _offer_recommended_alpha(session: Session, columns: list[Column], best: Standing | None) -> None:
    for column in columns:
        if (
            best
            and best.alpha is not None
            and column.run.id == best.run_id
            and column.step(best.alpha) != column.step()
        ):
            label = escaped(f"Show {column.label} at the recommended α = {alpha_text(best.alpha)}")
            alphas = {**session.view.alphas, best.run_id: best.alpha}
            st.button(
                label, type="tertiary", icon=":material/tune:", on_click=session.view.update, args=({"alphas": alphas},)
            )


def _has_lost_its_corpus(session: Session, opened: Comparison) -> bool:
    return Selection(session.workspace, opened.view).corpus_is_deleted


def _incomplete(session: Session, saved: dict[str, Comparison], opened: Comparison) -> None:
    """Part of the comparison is deleted. Its title and notes must not stand over whatever would take that place."""
    side, main = st.columns([1, 3], gap="medium")
    with side:
        comparison_form.picker(session, saved)
        st.text(comparison_form.all_notes(opened))
        if session.owner:
            comparison_form.delete_button(session, opened)

    if _has_lost_its_corpus(session, opened) or session.corpus_is_deleted:
        main.warning(escaped(f"The corpus of “{opened.name}” was deleted, so only its notes are left."))
        return
    main.warning(escaped(f"Deleted since “{opened.name}” was saved: {session.deleted}."))
    remains = {
        "runs": [run.id for run in session.picked_runs],
        "gold": NO_GOLD if session.gold_is_deleted else session.view.gold,
    }
    label = "Show what is left" if session.picked_runs else "Show it with its corpus's latest runs"
    main.button(label, on_click=session.view.update, args=(remains,))


def _present(session: Session, columns: list[Column], comparison: Comparison) -> None:
    top = min(session.view.top, _MAX_PRESENTED_CANDIDATES)
    full_screen = slides(session, columns, comparison.view.pinned, top, comparison.term_notes)
    full_screen["exit"] = {"set": {"presenting": False}}
    components.draw_board("presentation", session, columns, [full_screen], interactive=False)


def _toolbar(session: Session, columns: list[Column], comparison: Comparison) -> None:
    with pickers.toolbar():
        st.button(
            "Start presenting",
            type="primary",
            icon=":material/play_arrow:",
            on_click=session.view.update,
            args=({"presenting": True},),
        )
        _export(session, comparison)
        st.space("stretch")
        pickers.data(session)
        pickers.runs(session, columns)
        pickers.filters(session)
        pickers.link(session, columns)


def _export(session: Session, comparison: Comparison) -> None:
    with st.popover("Export", icon=":material/download:", key="export"):
        st.caption("One HTML file that opens anywhere, with no server and no network. It prints a term a page.")
        if session.gold:
            _metrics_choices(session)
        st.checkbox("Include charts of rank against α", **pickers.bound(session.view, "rank_charts"))
        if session.taxonomy:
            label = escaped(f"Include the taxonomy “{session.taxonomy.name}”")
            st.checkbox(label, **pickers.bound(session.view, "with_taxonomy"))
        sentences = session.sentences and st.checkbox("Include sentences from the corpus as evidence")
        corpus = session.workspace.name_of("corpora", comparison.view.corpus)
        titled = replace(comparison, name=comparison.name or f"Methods compared on {corpus}")
        file_name = tables.file_name(f"Report: {titled.name}", ".html")
        make_file = partial(to_html, session.workspace, titled, sentences)
        st.download_button("Download the report", make_file, file_name, "text/html", on_click="ignore")


def _metrics_choices(session: Session) -> None:
    """The choices of the Evaluate page that the report's metrics follow."""
    view = session.view
    pickers.menu(view, "split", "Split", _SPLITS, label_visibility="collapsed")
    pickers.subset(session)
    if view.more_alphas:
        alphas = list(dict.fromkeys(view.more_alphas))
        st.pills("Also draw α =", alphas, selection_mode="multi", **pickers.bound(view, "more_alphas", alphas))
