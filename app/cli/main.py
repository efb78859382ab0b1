"""The `kindof` command. Each command imports what it needs, so that `--help` is instant."""

import io
import json
import os
import socket
import sys
from pathlib import Path
from typing import Annotated, Literal

from typer import Argument, BadParameter, Exit, Option, Typer

from kindof.app.cli import importing, options, papers, taxonomy
from kindof.app.cli import pair_sets as pairs
from kindof.app.cli.options import Alpha, Encoding, Folder, Format, Methods, Only, Paper, Port, open_workspace
from kindof.engine.errors import KindofError

cli = Typer(help="What is this term a kind of?", no_args_is_help=True, add_completion=False, rich_markup_mode=None)
cli.callback()(options.before_any_command)
cli.add_typer(importing.corpus_commands, name="corpus")
cli.add_typer(importing.gold_commands, name="gold")
cli.add_typer(importing.vectors_commands, name="vectors")
cli.add_typer(importing.prediction_commands, name="predictions")
cli.add_typer(pairs.pair_commands, name="pairs")
cli.add_typer(taxonomy.list_commands, name="list")


@cli.command()
def demo(port: Port = None, browser: bool = True, workspace: Folder = None) -> None:
    """Build the demo in the background and open the dashboard."""
    _serve(workspace, port, browser, demo=True)


@cli.command()
def serve(
    port: Port = None,
    browser: bool = True,
    share: Annotated[bool, Option("--share", help="Listen on the network, and print links with tokens.")] = False,
    sentences: Annotated[bool, Option("--sentences", help="With --share: visitors see corpus sentences.")] = False,
    host_name: Annotated[str | None, Option(help="With --share: this machine's name or address in links.")] = None,
    workspace: Folder = None,
) -> None:
    """Open the dashboard. Only this machine can connect, unless you share it."""
    if (sentences or host_name) and not share:
        raise BadParameter("--sentences and --host-name go with --share.")
    _serve(workspace, port, browser, False, host_name or (socket.gethostname() if share else None), sentences)


def _serve(
    workspace: Path | None,
    port: int | None,
    browser: bool,
    demo: bool,
    shared_as: str | None = None,
    sentences: bool = False,
) -> None:
    # numpy's threads spin long after each small product, at other visitors' cost. This must precede its import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from kindof.app.server import launch

    launch.serve(open_workspace(workspace), port, browser, demo, shared_as, sentences)


@cli.command()
def build(
    corpus: str,
    method: Annotated[list[str] | None, Option("--method", "-m", help="By default lm-measure, clogp, sdsn.")] = None,
    gold: Annotated[str | None, Option(help="Tune α on its validation split, and learn from its pairs.")] = None,
    setting: options.Settings = None,
    preset: Annotated[str | None, Option(help="`paper`: the LM-Measure paper's own settings, for a GPU.")] = None,
    fraction: Annotated[float, Option(help="Train on this share of the sentences, kept as a corpus of its own.")] = 1,
    sample_seed: Annotated[int, Option(help="Decides which sentences those are.")] = 0,
    workspace: Folder = None,
) -> None:
    """Train methods on a corpus. Finished work is reused."""
    from kindof.app.cli import printing

    opened, values = open_workspace(workspace), options.settings(setting) | ({"preset": preset} if preset else {})
    corpus = opened.sample_corpus(corpus, fraction, sample_seed)
    if len(built := opened.build(corpus, method or (), gold=gold, settings=values)):
        printing.whole_table(built)


@cli.command()
def worker(workspace: Folder = None) -> None:
    """Run queued jobs until stopped. With KINDOF_QUEUE set, workers on several machines share them."""
    from kindof.app.cli.printing import say

    queue = open_workspace(workspace).queue
    if not queue.workspace.is_dir():
        raise KindofError(f"There is no workspace at {queue.workspace}. Every machine must have it at the same path.")
    say(f"Working on the {'shared' if queue.state.shared_url else 'local'} queue of {queue.workspace} until Ctrl-C.")
    queue.serve(lambda trouble: say(f"The worker cannot start, and keeps trying. {trouble}", error=True))


@cli.command()
def query(
    terms: list[str],
    corpus: Annotated[str, Option()],
    method: Methods = None,
    alpha: Alpha = None,
    top: Annotated[int, Option(min=1)] = 15,
    gold: Annotated[str | None, Option(help="Whose tuned α to use; by default the corpus's current gold set.")] = None,
    paper: Paper = False,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """List what each term may be a kind of."""
    from kindof.app.api import PAPER_FILTERS, Filters
    from kindof.app.cli import printing

    filters = PAPER_FILTERS if paper else Filters()
    opened = open_workspace(workspace)
    frame = opened.query(terms, corpus, method or (), alpha=alpha, top=top, gold=gold, filters=filters)
    printing.result(frame, form, printing.candidates)
    if frame["rank"].isna().all():
        printing.say(f"No term could be answered. {frame['unanswered_because'].iloc[0]}", error=True)
        raise Exit(1)


@cli.command()
def evaluate(
    corpus: str,
    gold: Annotated[str, Option()],
    method: Methods = None,
    only: Only = "all",
    split: Literal["test", "validation"] = "test",
    alpha: Alpha = None,
    any_candidate: Annotated[bool, Option("--any-candidate", help="Ignore the gold set's candidate list.")] = False,
    paper: Paper = False,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """Score the built methods on a gold set, with the official SemEval metrics."""
    from kindof.app.api import PAPER_FILTERS, Filters
    from kindof.app.cli import printing

    opened, filters = open_workspace(workspace), PAPER_FILTERS if paper else Filters()
    filters = filters if any_candidate else opened.gold_filters(gold, filters)
    frame = opened.evaluate(corpus, gold, method or (), only=only, split=split, alpha=alpha, filters=filters)
    printing.result(frame, form, printing.metrics)


@cli.command()
def score(
    gold: Path,
    predictions: Path,
    terms: Annotated[Path | None, Option(help="SemEval's terms file, which --only needs.")] = None,
    only: Only = "all",
    encoding: Encoding = "utf-8",
    form: Annotated[Literal["table", "json"], Option("--format")] = "table",
    workspace: Annotated[Path | None, Option(hidden=True)] = None,
) -> None:
    """Score a SemEval prediction file against a gold file."""
    from kindof.app import api
    from kindof.app.cli import printing

    figures = api.score(gold, predictions, terms=terms, only=only, encoding=encoding)
    printing.table(list(figures), [list(figures.values())]) if form == "table" else print(json.dumps(figures))


@cli.command()
def report(
    comparison: Annotated[str, Argument(help="A comparison saved on the Present page.")],
    output: Annotated[Path, Option("--output", "-o")] = Path("kindof-report.html"),
    sentences: Annotated[bool, Option("--sentences", help="Include corpus sentences as evidence.")] = False,
    overwrite: options.Overwrite = False,
    workspace: Folder = None,
) -> None:
    """Export a comparison as one HTML file that works offline."""
    from kindof.app.export import tables

    tables.check_free([output], overwrite)
    tables.write(output, open_workspace(workspace).report(comparison, sentences=sentences).encode())
    print(f"Wrote {output}.")


@cli.command()
def runs(form: Format = "table", workspace: Folder = None) -> None:
    """List what has been built."""
    from kindof.app.cli import printing

    opened = open_workspace(workspace)
    printing.result(frame := opened.runs(), form)
    for reason in dict.fromkeys(filter(None, map(opened.library.why_unusable, frame["run"]))):
        printing.say(reason, error=True)


@cli.command()
def methods() -> None:
    """List the methods and their settings."""
    from kindof.app.cli import printing
    from kindof.app.wording import download_notice
    from kindof.engine.methods import METHODS

    for method in (method for method in METHODS.values() if method.tier != "imported"):
        printing.say(f"{method.name}: {method.explanation}" + download_notice(method))
        printing.settings(method.settings)


cli.command()(taxonomy.taxonomy)
cli.command()(papers.reproduce)
cli.command()(papers.matrix)


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe or a file would get the locale's code page
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        cli()
    except (KindofError, OSError) as error:
        from kindof.app.cli.printing import say

        say(f"Error: {error}", error=True)
        sys.exit(1)
