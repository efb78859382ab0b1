"""The board on which verdicts are given."""

from collections.abc import Sequence

from kindof.app.panels.board import Message, Panel, board
from kindof.app.state.session import Session
from kindof.app.views.widgets import components
from kindof.engine.workspace.taxonomies import Taxonomy


def draw(session: Session, taxonomy: Taxonomy, panels: Sequence[Panel], revision: int, answers: dict[str, str]) -> None:
    """Draw panels that show the verdicts at `revision`. `answers` are the reviewer's, from before those were read."""

    def on_message(message: Message) -> None:
        session.reviewer.apply_outbox(taxonomy, message["actions"], message["front"])
        components.apply_message(session, message)

    # With the time of making, what a browser has kept cannot reach the same list in another workspace.
    created = session.workspace.taxonomies.term_list(taxonomy).artifact.created
    data = board([], panels, session.owner)
    data["outbox"] = {"key": f"kindof outbox {taxonomy.list_id} {created}", "revision": revision, "answers": answers}
    components.mount(components.board_component(), f"taxonomy {taxonomy.list_id}", data, on_message)
