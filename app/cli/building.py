"""Commands that build runs, and list what is built or can be."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from kindof.app.cli import options
from kindof.app.cli.options import Folder, Format, Settings, open_workspace

if TYPE_CHECKING:
    import pandas as pd

Offline = Annotated[bool, Option("--offline", help="Download nothing: use the models that are on this machine.")]
_DEFAULT_METHODS = "By default consensus, lm-measure, clogp and sdsn."


def build(
    corpus: str,
    method: Annotated[list[str] | None, Option("--method", "-m", help=_DEFAULT_METHODS)] = None,
    gold: Annotated[str | None, Option(help="Make it the corpus's gold set: tune α, learn its pairs.")] = None,
    setting: Settings = None,
    preset: Annotated[str | None, Option(help="`paper`: the LM-Measure paper's own settings, for a GPU.")] = None,
    fraction: Annotated[float, Option(help="Train on this share of the sentences, kept as a corpus of its own.")] = 1,
    sample_seed: Annotated[int, Option(help="Decides which sentences those are.")] = 0,
    offline: Offline = False,
    workspace: Folder = None,
) -> None:
    """Train methods on a corpus. Finished work is reused."""
    from kindof.app.cli import printing
    from kindof.app.wording import becomes_current_gold

    settings = options.settings(setting)
    if preset:
        settings["preset"] = preset

    opened = open_workspace(workspace)
    corpus = opened.sample_corpus(corpus, fraction, sample_seed)
    built = opened.build(corpus, method or (), gold=gold, settings=settings, offline=offline)
    if built.empty:  # under torchrun, only the first process has runs to show
        return
    print_runs(built)
    if gold:
        printing.say(f"“{gold}” is now the corpus's current gold set. {becomes_current_gold(gold, corpus)}")
        printing.alpha_notes(opened.alphas(corpus))


def worker(workspace: Folder = None) -> None:
    """Run queued jobs until stopped. With KINDOF_QUEUE set, workers on several machines share them."""
    from kindof.app.cli.printing import say

    opened = open_workspace(workspace)
    opened.run_dedicated_worker(
        on_start=lambda queue_kind: say(f"Working on the {queue_kind} queue of {opened.path} until Ctrl-C."),
        on_trouble=lambda reason: say(f"The worker cannot start, and keeps trying. {reason}", error=True),
    )


def runs(form: Format = "table", workspace: Folder = None) -> None:
    """List what has been built."""
    from kindof.app.cli import printing

    opened = open_workspace(workspace)
    printing.result(opened.runs(), form, print_runs)
    for notice in opened.unusable_run_notices():
        printing.say(notice, error=True)


def methods() -> None:
    """List the methods and their settings."""
    from kindof.app.cli import printing
    from kindof.app.download_wording import download_notice
    from kindof.engine.methods import METHODS

    for method in METHODS.values():
        if not method.is_imported:
            printing.say(f"{method.name}: {method.explanation}{download_notice(method)}")
            printing.settings(method.settings)


def print_runs(frame: "pd.DataFrame") -> None:
    """A table of runs, and under it what any of them lacked, which is too long for a cell."""
    from kindof.app.cli import printing

    printing.whole_table(frame.drop(columns="lacked"))
    for run in frame[frame["lacked"] != ""].itertuples():
        printing.say(f"{run.method} on {run.corpus} ({run.run}): {run.lacked}")
