"""`kindof judge`: how far the judging has come, and what it recommends. Ticking is done on the dashboard."""

from typing import TYPE_CHECKING, Annotated

from typer import Option, Typer

from kindof.app.cli.options import Folder, open_workspace

if TYPE_CHECKING:
    from kindof.app.api.judging import Status

commands = Typer(help="Your own judgements of the runs' candidates, and which run to trust.", no_args_is_help=True)

_WHERE = "under Judge, on the Evaluate page of `kindof serve`"


@commands.command()
def status(corpus: str, workspace: Folder = None) -> None:
    """Say how many terms are judged, and what new runs have brought."""
    from kindof.app.cli.printing import say

    for line in _progress(open_workspace(workspace).judging.wait(corpus)):
        say(line)


@commands.command()
def recommend(
    corpus: str,
    gold: Annotated[
        str | None, Option(help="By default the judged gold set, else the one that Evaluate shows.")
    ] = None,
    workspace: Folder = None,
) -> None:
    """Say which run and α to use, and how far to trust it."""
    from kindof.app.cli.printing import say
    from kindof.app.panels.recommendation import findings, headline, notes

    opened = open_workspace(workspace)
    judged = opened.judging.wait(corpus)
    recommendation = opened.recommendation(corpus, gold or judged.gold)
    if recommendation is None:
        lines = ["There is no gold set to recommend by.", *_progress(judged)]
    else:
        lines = [headline(recommendation), *findings(recommendation), *notes(recommendation)]
    for line in lines:
        say(line)


def _progress(judged: "Status") -> list[str]:
    if not judged.terms:
        return [f"Nothing has been judged yet. Start {_WHERE}."]
    lines = [f"Terms judged: {judged.finished:,} of {judged.terms:,}."]
    if judged.gold:
        lines.append(f"They are the gold set {judged.gold!r}.")
    else:
        lines.append(f"A gold set needs {judged.fewest} judged terms, and a tick on at least one.")
    if judged.new_candidates:
        lines.append(f"Unjudged candidates from new runs: {judged.new_candidates:,}. Judge them {_WHERE}.")
    return lines
