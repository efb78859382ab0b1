"""Options that several commands share."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Exit, Option

if TYPE_CHECKING:
    from kindof.app.api import Workspace

Folder = Annotated[Path | None, Option("--workspace", help="The workspace's folder. Also: KINDOF_WORKSPACE.")]
Methods = Annotated[list[str] | None, Option("--method", "-m", help="A method or a run's id; may be repeated.")]
Alpha = Annotated[float | None, Option(help="In place of the saved, tuned or default α.")]
Format = Annotated[Literal["table", "csv", "json"], Option("--format")]
Only = Annotated[Literal["all", "concepts", "entities"], Option(help="Which terms to score.")]
Encoding = Annotated[str, Option(help="Of files without a byte order mark, such as windows-1252.")]
Sheet = Annotated[str | None, Option(help="Which sheet of a workbook.")]
Port = Annotated[int | None, Option(min=1, max=65535, help="By default the first free one from 8501.")]
Paper = Annotated[bool, Option("--paper-filters", help="Only WordNet's nouns, with plurals kept apart.")]
Overwrite = Annotated[bool, Option("--overwrite", help="Replace files that exist.")]
Settings = Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="See `kindof methods`.")]
Seed = Annotated[int, Option(min=0, help="Decides how --split divides its file.")]
_given: dict[str, Path | None] = {}


def _tell_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"kindof {version('kindof')}")
        raise Exit


def before_any_command(
    workspace: Folder = None,
    version: Annotated[bool, Option("--version", callback=_tell_version, help="Show the version.")] = False,
) -> None:
    _given["workspace"] = workspace


def open_workspace(workspace: Path | None) -> "Workspace":
    from kindof.app.api import Workspace

    opened = Workspace(workspace or _given["workspace"])
    for notice in opened.library.unlisted_runs().values():
        print(notice, file=sys.stderr)
    return opened


def settings(pairs: list[str] | None) -> dict[str, str]:
    return {name: value for name, _, value in (pair.partition("=") for pair in pairs or ())}
