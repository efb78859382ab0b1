"""Commands for term lists and their taxonomies."""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Argument, Option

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

if TYPE_CHECKING:
    import pandas as pd

_OUTPUT_HELP = "Write the whole list to a file. The end of its name, such as .xlsx or .ttl, decides the format."


def taxonomy(
    terms: Annotated[Path, Argument(metavar="TERM_FILE", help="A table or list of terms, or a term list's name.")],
    corpus: Annotated[str | None, Option(metavar="NAME", help="A corpus that gives evidence.")] = None,
    into: Annotated[str | None, Option(metavar="LIST", help="Place the terms in this term list.")] = None,
    anywhere: Annotated[bool, Option("--anywhere", help="Parents may be any terms of the corpus.")] = False,
    no_wordnet: Annotated[bool, Option("--no-wordnet", help="Leave WordNet out of the proposals.")] = False,
    output: Annotated[Path | None, Option("--output", "-o", metavar="FILE", help=_OUTPUT_HELP)] = None,
    changes: Annotated[bool, Option("--changes", help="Write only what the verdicts have changed.")] = False,
    base_uri: Annotated[str | None, Option(metavar="URI", help="How the URIs of new concepts start.")] = None,
    overwrite: Overwrite = False,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: Columns = None,
    header: Header = None,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """Propose a parent for every term. The terms are kept, so that you can review them in the dashboard."""
    from kindof.app.cli import printing

    opened = open_workspace(workspace)
    taxonomies = opened.taxonomies
    # What is wrong is refused before any term is kept.
    if corpus is not None:
        opened.id_of("corpora", corpus)
    if not output and (changes or base_uri):
        raise KindofError("--changes and --base-uri are about the file that is written. Name it with --output.")
    if anywhere and corpus is None:
        raise KindofError("--anywhere takes parents from a corpus. Name one with --corpus.")

    rows = None
    contents = None
    if not terms.is_file() and str(terms) in opened.names("lists"):
        name = str(terms)
        if column or header is not None or into is not None:
            raise KindofError(f"The list {name} is read already. To use --into, --column or --header, give its file.")
    else:
        contents = taxonomies.read(terms, encoding=encoding, sheet=sheet, columns=column or (), header=header)
        say_how_read([contents.reading] if contents.reading else [], error=True)
        name = taxonomies.keep(contents, terms) if into is None else into
        if into is not None:
            rows = taxonomies.place(contents, into, corpus, anywhere=anywhere, wordnet=not no_wordnet)

    if output:
        taxonomies.export(
            name,
            corpus,
            output,
            anywhere=anywhere,
            wordnet=not no_wordnet,
            overwrite=overwrite,
            changes_only=changes,
            base_uri=base_uri,
        )
        printing.say(f"Wrote {output}.")
        return

    if rows is None:
        rows = taxonomies.proposals(name, corpus, anywhere=anywhere, wordnet=not no_wordnet)
        if contents is not None:  # verdicts may have brought in terms that the file lacks
            rows = rows[rows["id"].isin(list(contents.concepts))]
    for note in rows.attrs["notes"]:
        printing.say(note, error=True)
    _print(rows, form)


def _print(rows: "pd.DataFrame", form: Format) -> None:
    from kindof.app.cli import printing

    if form != "json":
        rows = rows.assign(alternatives=rows["alternatives"].map("; ".join))
    if form == "table":  # paths and ids are too wide for a terminal
        same_as = ["same_as"] if rows["same_as"].notna().any() else []
        rows = rows[["term", "parent", "status", "confidence", *same_as, "alternatives"]]
    printing.result(rows, form)
