"""The `kindof pairs` commands, for pair sets.

What they need is imported inside them, so that other commands start quickly.
"""

from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Option, Typer

from kindof.app.cli import options
from kindof.app.cli.options import Columns, Encoding, Folder, Format, Header, Methods, Sheet, open_workspace

if TYPE_CHECKING:
    import pandas as pd

pair_set_commands = Typer(help="Graded and yes/no pairs.", no_args_is_help=True)
PairSetName = Annotated[str, Argument(help="A pair set's name.")]


@pair_set_commands.command()
def add(
    name: str,
    train: Annotated[Path | None, Option(help="A table of term, candidate and label, or HyperLex or HypeNet.")] = None,
    validation: Annotated[Path | None, Option(help="The same, to stop training and choose thresholds by.")] = None,
    test: Annotated[Path | None, Option(help="The same, to judge by.")] = None,
    split: Annotated[Path | None, Option(help="One file to divide among the three.")] = None,
    seed: options.Seed = 0,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: Columns = None,
    header: Header = None,
    workspace: Folder = None,
) -> None:
    """Import a pair set under a name. Labels are grades from 0 to 10, or true and false.

    The roles of columns are term, candidate, label, relation and ignore.
    """
    from kindof.app.cli import printing
    from kindof.app.panels import grade_tables

    facts = open_workspace(workspace).pairs.add(
        name,
        train=train,
        validation=validation,
        test=test,
        split=split,
        seed=seed,
        encoding=encoding,
        sheet=sheet,
        columns=column or (),
        header=header,
    )
    printing.say(f"Added {name}: {grade_tables.description(facts)}")
    options.say_how_read(facts["tables"])


@pair_set_commands.command()
def train(
    pairs: PairSetName,
    system: Annotated[str, Option(help="sdsn or encoder.")] = "sdsn",
    name: Annotated[str | None, Option(help="What to call this variant; by default the system's name.")] = None,
    corpus: Annotated[str | None, Option(help="For SDSN's word vectors and sparse features.")] = None,
    seeds: Annotated[int, Option(min=1, help="How many networks to train.")] = 3,
    setting: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="See `pairs systems`.")] = None,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """Train a system on a pair set, and show its validation figures. Finished seeds are reused."""
    settings = options.settings(setting)
    pair_sets = open_workspace(workspace).pairs
    frame = pair_sets.train(pairs, system, name=name, corpus=corpus, seeds=seeds, settings=settings)
    _show_results(frame, form)


@pair_set_commands.command()
def evaluate(
    pairs: PairSetName,
    corpus: Annotated[str | None, Option(help="Evaluate the methods built on this corpus too.")] = None,
    method: Methods = None,
    split: Literal["test", "validation"] = "test",
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """Show every system's figures on a pair set."""
    frame = open_workspace(workspace).pairs.evaluate(pairs, corpus=corpus, methods=method or (), split=split)
    _show_results(frame, form)


@pair_set_commands.command()
def score(
    pairs: PairSetName,
    file: Annotated[Path, Argument(help="A table of term and candidate.")],
    name: Annotated[str | None, Option(help="Which variant, if several are trained on the pair set.")] = None,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: Columns = None,
    header: Header = None,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """Grade a file of pairs from 0 to 10, by a system that was trained on a pair set."""
    from kindof.app.cli import printing

    pair_sets = open_workspace(workspace).pairs
    frame = pair_sets.score(file, pairs, name, encoding=encoding, sheet=sheet, columns=column or (), header=header)
    options.say_how_read(frame.attrs["tables"], error=True)
    printing.result(frame, form)
    unscored = frame["score"].isna().sum()
    if unscored:
        printing.say(f"No score for {unscored:,} of the pairs. Each of their rows says why.", error=True)


@pair_set_commands.command()
def systems(workspace: Annotated[Path | None, Option(hidden=True)] = None) -> None:
    """List what can be trained on a pair set, with its settings."""
    from kindof.app.api.pair_sets import PairSets
    from kindof.app.cli import printing

    # The list is the same in every workspace. --workspace is accepted only because every other command takes it.
    for system in PairSets.systems().values():
        printing.say(f"{system.name}: {system.explanation}")
        printing.settings(system.settings)


def _show_results(frame: "pd.DataFrame", form: Literal["table", "csv", "json"]) -> None:
    from kindof.app.cli import printing
    from kindof.app.panels import grade_tables

    if form != "table":
        printing.result(frame, form)
    elif frame.empty:
        printing.say("Nothing is evaluated yet. Run `kindof pairs train`, or name a corpus with --corpus.")
    else:
        printing.say(grade_tables.caption(frame))
        headings, rows = grade_tables.results_table(frame)
        printing.table(headings, rows)
