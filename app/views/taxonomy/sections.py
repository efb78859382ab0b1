"""The sections on which verdicts are given. They share one board, whose outbox outlasts a change of section."""

from collections.abc import Collection

import streamlit as st

from kindof.app.panels.board import Message, Panel, board, row, stack, text
from kindof.app.panels.taxonomy import lookups, review, tables, tree
from kindof.app.state.session import Session
from kindof.app.views.taxonomy.paging import page_of
from kindof.app.views.widgets import components
from kindof.app.wording import counted
from kindof.engine.taxonomy.hierarchy import Hierarchy
from kindof.engine.workspace.taxonomies import Taxonomy

_GROUPS_PER_PAGE = 20


def draw(
    session: Session, taxonomy: Taxonomy, hierarchy: Hierarchy, pending: Collection[str], answers: dict[str, str]
) -> None:
    """`pending` terms are still being looked up. `answers` are the reviewer's, from before `hierarchy` was read."""

    def on_message(message: Message) -> None:
        session.reviewer.apply_outbox(taxonomy, message["actions"], message["front"])
        components.apply_message(session, message)

    place = st.container()  # any pagers come below it
    panels = _panels(session, taxonomy, hierarchy, pending)
    data = board([], [review.progress(hierarchy), *panels], session.owner)
    # With the time of making, what a browser has kept cannot reach the same list in another workspace.
    data["outbox"] = {
        "key": f"kindof outbox {taxonomy.list_id} {hierarchy.listed.artifact.created}",
        "revision": hierarchy.decisions.revision,
        "answers": answers,
        "undoable": review.undoable(hierarchy),
    }
    with place:
        components.mount(components.board_component(), f"taxonomy {taxonomy.list_id}", data, on_message)


def _panels(session: Session, taxonomy: Taxonomy, hierarchy: Hierarchy, pending: Collection[str]) -> list[Panel]:
    view = session.view
    reviewer = session.reviewer
    source = lookups.source(taxonomy, view.anywhere)
    revision = hierarchy.decisions.revision
    if view.stage == "review":
        panel = review.queue(hierarchy, source, reviewer.skipped, reviewer.front, pending, reviewer.bulk_steps)
        return [{**panel, "revision": revision}]

    undo = {"kind": "undo", "revision": revision}  # so that it is drawn anew after each verdict
    if view.stage == "changes":
        return [undo, row(_changes(hierarchy), _rejections(hierarchy))]
    if view.stage == "groups":
        return [undo, *_groups(hierarchy), *_front_only_note(hierarchy)]
    return [undo, tree.served(hierarchy, source, view.concept, len(pending)), *_front_only_note(hierarchy)]


def _groups(hierarchy: Hierarchy) -> list[Panel]:
    tree.propose_all_if_few(hierarchy)
    groups = list(hierarchy.groups().items())
    if not groups:
        return [
            text("No new group is proposed. One appears here when several terms need a parent that the list lacks.")
        ]
    about = "Parents that the list lacks. Accepting one makes it a concept, which then needs a place of its own."
    return [text(about), tables.groups(hierarchy, page_of(groups, "groups", _GROUPS_PER_PAGE))]


def _changes(hierarchy: Hierarchy) -> Panel:
    changes = hierarchy.changes()
    heading = text(counted(len(changes), "changed concept"), "question")
    if not changes:
        return stack(heading, text("What your verdicts change in the vocabulary is listed here."))
    return stack(heading, tables.changes(hierarchy, page_of(changes, "changes")))


def _rejections(hierarchy: Hierarchy) -> Panel:
    pairs = hierarchy.rejections()
    heading = text(counted(len(pairs), "rejection"), "question")
    if not pairs:
        return stack(heading, text("A parent that you reject is listed here, and can be taken back."))
    return stack(heading, tables.rejections(hierarchy, page_of(pairs, "rejections")))


def _front_only_note(hierarchy: Hierarchy) -> list[Panel]:
    if hierarchy.waiting <= tree.MOST_PROPOSED:
        return []
    return [text(f"Of the {hierarchy.waiting:,} unreviewed terms, the surest are shown. The tree's search finds all.")]
