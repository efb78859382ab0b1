"""Commands that add and show term lists."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from kindof.app.cli.options import Columns, Encoding, Folder, Format, Header, Sheet, open_workspace

if TYPE_CHECKING:
    import pandas as pd

list_commands = Typer(help="Your own terms: a glossary, a thesaurus or an ontology.", no_args_is_help=True)


@list_commands.command("add")
def add_list(
    name: str,
    file: Path,
    replace: Annotated[
        bool, Option("--replace", help="Make it the list's new version, and keep the verdicts.")
    ] = False,
    language: Annotated[str, Option(metavar="TAG", help="Of the labels to work with, such as de.")] = "",
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: Columns = None,
    header: Header = None,
    workspace: Folder = None,
) -> None:
    """Import a table, an outline, or a SKOS, OWL or OBO file under a name.

    The roles of columns are term, id, definition, parent, synonyms, path, levels, obsolete and ignore.
    """
    from kindof.app.cli.printing import say
    from kindof.engine.reading.roles import describe

    opened = open_workspace(workspace)
    taxonomies = opened.taxonomies
    contents = taxonomies.read(
        file, encoding=encoding, sheet=sheet, columns=column or (), header=header, language=language
    )
    earlier_id = opened.names("lists").get(name)
    facts = taxonomies.add(name, contents, replace=replace)

    size, *report = taxonomies.report(name)
    is_unchanged = earlier_id == opened.id_of("lists", name)
    outcome = "Replaced" if facts["changes"] else "Nothing has changed in" if is_unchanged and replace else "Added"
    say(f"{outcome} {name}: {size}")
    if contents.reading:
        say(describe(contents.reading)[0])
    for line in contents.notes if is_unchanged else report:
        say(line)


@list_commands.command("show")
def show_list(name: str, form: Format = "table", workspace: Folder = None) -> None:
    """Print a list's concepts as they stand with the verdicts."""
    from kindof.app.cli import printing

    concepts = open_workspace(workspace).taxonomies.show(name)
    if form == "table":
        label_by_id = dict(zip(concepts["id"], concepts["term"], strict=True))
        concepts["parents"] = [[label_by_id[parent] for parent in parents] for parents in concepts["parents"]]
    printing.result(
        concepts if form == "json" else _with_lists_joined(concepts, "; " if form == "table" else "|"), form
    )


@list_commands.command("changes")
def list_changes(name: str, form: Format = "table", workspace: Folder = None) -> None:
    """Print how a list's latest version differs from the one before."""
    from kindof.app.cli import printing

    printing.result(open_workspace(workspace).taxonomies.changes(name), form)


def _with_lists_joined(concepts: "pd.DataFrame", separator: str) -> "pd.DataFrame":
    return concepts.assign(**{column: concepts[column].map(separator.join) for column in ("synonyms", "parents")})
