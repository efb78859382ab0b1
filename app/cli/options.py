"""Options that several groups of commands share, and opening the workspace that they name."""

import sys
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

if TYPE_CHECKING:
    from kindof.app.api import Workspace
    from kindof.engine.reading.roles import Reading

Folder = Annotated[Path | None, Option("--workspace", help="The workspace's folder. Also: KINDOF_WORKSPACE.")]
Methods = Annotated[list[str] | None, Option("--method", "-m", help="A method or a run's id; may be repeated.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="See `kindof methods`.")]

Encoding = Annotated[str, Option(help="Of files without a byte order mark, such as windows-1252.")]
Sheet = Annotated[str | None, Option(help="Which sheet of a workbook.")]
Columns = Annotated[
    list[str] | None, Option("--column", metavar="ROLE=HEADING", help="Give a column a role; may be repeated.")
]
Header = Annotated[int | None, Option(min=0, metavar="LINE", help="The line of a table's header; 0 if it has none.")]
Seed = Annotated[int, Option(min=0, help="Decides how --split divides its file.")]

Format = Annotated[Literal["table", "csv", "json"], Option("--format")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]

_DESCRIBED_TABLES = 10  # a folder can hold thousands
_folder_before_command: Path | None = None  # as in `kindof --workspace FOLDER runs`


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"kindof {version('kindof')}")
        raise Exit


def before_any_command(
    workspace: Folder = None,
    version: Annotated[bool, Option("--version", callback=_show_version, help="Show the version.")] = False,
) -> None:
    global _folder_before_command
    _folder_before_command = workspace


def open_workspace(folder: Path | None) -> "Workspace":
    """Open the folder named after the command, else the one named before it, else the default. Warns of lost runs."""
    from kindof.app.api import Workspace

    workspace = Workspace(folder or _folder_before_command)
    for notice in workspace.unlisted_run_notices():
        print(notice, file=sys.stderr)
    return workspace


def say_how_read(readings: Sequence["Reading"], error: bool = False) -> None:
    """Print the roles that tables' columns got. With `error`, on standard error, which leaves a result by itself."""
    from kindof.app.cli.printing import say
    from kindof.engine.reading.roles import describe

    for place, reading in enumerate(readings):
        if place < _DESCRIBED_TABLES or reading["notes"]:
            say("\n".join(describe(reading)), error=error)
    if len(readings) > _DESCRIBED_TABLES:
        say(f"Read {len(readings):,} tables in all.", error=error)


def settings(assignments: list[str] | None) -> dict[str, str]:
    """The values of `--set NAME=VALUE`, by name."""
    values = {}
    for assignment in assignments or ():
        name, _, value = assignment.partition("=")
        values[name] = value
    return values
