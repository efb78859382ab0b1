"""The board on which verdicts are given."""

from collections.abc import Sequence

from kindof.app.panels.board import Message, Panel, board
from kindof.app.state.session import Session
from kindof.app.views.widgets import components
from kindof.engine.workspace.taxonomies import Taxonomy


def draw(session: Session, taxonomy: Taxonomy, revision: int, panels: Sequence[Panel]) -> None:
    """Draw a board on which verdicts are given. `revision` is that of the verdicts which the panels show."""

    def on_message(message: Message) -> None:
        session.reviewer.apply_new(taxonomy, message["board"], message["actions"])
        components.apply_message(session, message)

    data = board([], panels, session.owner)
    data["revision"] = revision
    data["confirmed"] = session.reviewer.confirmed
    components.mount(components.board_component(), f"taxonomy {taxonomy.list_id}", data, on_message)
