"""Options that several groups of commands share, and opening the workspace that they name."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

if TYPE_CHECKING:
    from kindof.app.api import Workspace

Folder = Annotated[Path | None, Option("--workspace", help="The workspace's folder. Also: KINDOF_WORKSPACE.")]
Methods = Annotated[list[str] | None, Option("--method", "-m", help="A method or a run's id; may be repeated.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="See `kindof methods`.")]

Encoding = Annotated[str, Option(help="Of files without a byte order mark, such as windows-1252.")]
Sheet = Annotated[str | None, Option(help="Which sheet of a workbook.")]
Seed = Annotated[int, Option(min=0, help="Decides how --split divides its file.")]

Format = Annotated[Literal["table", "csv", "json"], Option("--format")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]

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


def settings(assignments: list[str] | None) -> dict[str, str]:
    """The values of `--set NAME=VALUE`, by name."""
    values = {}
    for assignment in assignments or ():
        name, _, value = assignment.partition("=")
        values[name] = value
    return values
