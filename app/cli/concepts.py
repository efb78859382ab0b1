"""The `kindof list` commands that change a concept by hand. Each is a verdict, which `kindof list undo` takes back."""

from typing import Annotated

from typer import Argument, Option, Typer

from kindof.app.cli.options import Folder, open_workspace

Name = Annotated[str, Argument(metavar="LIST", help="The term list's name.")]
Term = Annotated[str, Argument(metavar="TERM", help="A concept's label, synonym or id.")]

commands = Typer()


@commands.command("add-term")
def add_term(
    name: Name,
    term: Annotated[str, Argument(metavar="TERM", help="The new concept's label.")],
    parent: Annotated[str, Option(help="A concept of the list. Without one, the term waits for review.")] = "",
    definition: str = "",
    synonym: Annotated[list[str] | None, Option(help="May be repeated.")] = None,
    workspace: Folder = None,
) -> None:
    """Add a concept."""
    taxonomies = open_workspace(workspace).taxonomies
    taxonomies.add_term(name, term, parent=parent, definition=definition, synonyms=synonym or ())
    _say(f"“{term}” is under “{parent}” in {name}." if parent else f"Added “{term}” to {name}.")


@commands.command("rename-term")
def rename_term(name: Name, term: Term, label: str, workspace: Folder = None) -> None:
    """Give a concept another label. It keeps its id, its links and its verdicts."""
    open_workspace(workspace).taxonomies.rename_term(name, term, label)
    _say(f"Renamed “{term}” to “{label}”.")


@commands.command("drop-term")
def drop_term(name: Name, term: Term, workspace: Folder = None) -> None:
    """Take a concept off a list. Its children move up to its parents."""
    open_workspace(workspace).taxonomies.drop_term(name, term)
    _say(f"Dropped “{term}” from {name}.")


@commands.command()
def undo(name: Name, workspace: Folder = None) -> None:
    """Take back the latest verdict, or the latest batch of added terms."""
    open_workspace(workspace).taxonomies.undo(name)
    _say(f"Took back the latest step on {name}.")


def _say(text: str) -> None:
    from kindof.app.cli.printing import say

    say(text)
