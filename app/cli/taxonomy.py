"""Commands for term lists and their taxonomies."""

from pathlib import Path
from typing import Annotated

from typer import Argument, Option, Typer

from kindof.app.cli.options import (
    Columns,
    Encoding,
    Folder,
    Format,
    Header,
    Overwrite,
    Sheet,
    open_workspace,
    say_how_read,
)
from kindof.engine.errors import KindofError

list_commands = Typer(help="Your own terms.", no_args_is_help=True)


@list_commands.command("add")
def add_list(
    name: str,
    file: Path,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: Columns = None,
    header: Header = None,
    workspace: Folder = None,
) -> None:
    """Import terms, with their other columns, under a name.

    The roles of columns are term, id, definition, parent, synonyms and ignore.
    """
    from kindof.app.cli.printing import say

    taxonomies = open_workspace(workspace).taxonomies
    facts = taxonomies.add(name, file, encoding=encoding, sheet=sheet, columns=column or (), header=header)
    say(f"Added {name}: {facts['terms']:,} terms.")
    say_how_read(facts["tables"])


def taxonomy(
    terms: Annotated[Path, Argument(metavar="TERM_FILE", help="A table or list of terms, or a term list's name.")],
    corpus: Annotated[str, Option()],
    anywhere: Annotated[bool, Option("--anywhere", help="Parents need not be on the list.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", help="Write .xlsx, .csv, .ttl (SKOS) or .html.")] = None,
    overwrite: Overwrite = False,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: Columns = None,
    header: Header = None,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """Propose a parent for every term. The list is kept, so that you can review it in the dashboard."""
    from kindof.app.cli import printing

    opened = open_workspace(workspace)
    opened.id_of("corpora", corpus)  # an unknown corpus is refused before the list is kept
    if not terms.is_file() and str(terms) in opened.names("lists"):
        name = str(terms)
        if column or header is not None:
            raise KindofError(f"The list {name} is read already. To use --column or --header, give its file.")
    else:
        table = opened.taxonomies.read(terms, encoding=encoding, sheet=sheet, columns=column or (), header=header)
        say_how_read([table.reading] if table.reading else [], error=True)
        name = opened.taxonomies.keep(table, terms)

    if output:
        opened.taxonomies.export(name, corpus, output, anywhere=anywhere, overwrite=overwrite)
        printing.say(f"Wrote {output}.")
        return

    proposals = opened.taxonomies.proposals(name, corpus, anywhere=anywhere)
    if form == "table":
        proposals = proposals.drop(columns="path")  # too wide for a terminal
    printing.result(proposals, form)
