"""The `kindof` command. Each command imports what it needs, so that `--help` is instant."""

import json
import os
import sys
from dataclasses import fields
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option, Typer

from kindof.engine.errors import KindofError

if TYPE_CHECKING:
    from kindof.app.api import Workspace

cli = Typer(help="What is this term a kind of?", no_args_is_help=True, add_completion=False, rich_markup_mode=None)
corpus_commands = Typer(help="Your text.", no_args_is_help=True)
gold_commands = Typer(help="Terms with known hypernyms.", no_args_is_help=True)
cli.add_typer(corpus_commands, name="corpus")
cli.add_typer(gold_commands, name="gold")
vectors_commands = Typer(help="Pretrained word vectors.", no_args_is_help=True)
cli.add_typer(vectors_commands, name="vectors")
prediction_commands = Typer(help="Other systems' answers.", no_args_is_help=True)
cli.add_typer(prediction_commands, name="predictions")

Folder = Annotated[Path | None, Option("--workspace", help="The workspace's folder. Also: KINDOF_WORKSPACE.")]
Methods = Annotated[list[str] | None, Option("--method", "-m", help="A method or a run's id; may be repeated.")]
Alpha = Annotated[float | None, Option(help="In place of the saved, tuned or default α.")]
Format = Annotated[Literal["table", "csv", "json"], Option("--format")]
Only = Annotated[Literal["all", "concepts", "entities"], Option(help="Which terms to score.")]
Encoding = Annotated[str, Option(help="Of files without a byte order mark, such as windows-1252.")]
Sheet = Annotated[str | None, Option(help="Which sheet of a workbook.")]
Port = Annotated[int | None, Option(min=1, max=65535, help="By default the first free one from 8501.")]
Paper = Annotated[bool, Option("--paper-filters", help="Only WordNet's nouns, with plurals kept apart.")]
_given: dict[str, Path | None] = {}


@cli.callback()
def _before_any_command(workspace: Folder = None) -> None:
    _given["workspace"] = workspace


def _open(workspace: Path | None) -> "Workspace":
    from kindof.app.api import Workspace

    return Workspace(workspace or _given["workspace"])


@cli.command()
def demo(port: Port = None, browser: bool = True, workspace: Folder = None) -> None:
    """Build the demo in the background and open the dashboard."""
    _serve(workspace, port, browser, demo=True)


@cli.command()
def serve(port: Port = None, browser: bool = True, workspace: Folder = None) -> None:
    """Open the dashboard, on this machine only."""
    _serve(workspace, port, browser, demo=False)


def _serve(workspace: Path | None, port: int | None, browser: bool, demo: bool) -> None:
    # numpy's threads spin long after each small product, at other visitors' cost. This must precede its import.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    from kindof.app import server

    server.serve(_open(workspace), port, browser, demo)


@corpus_commands.command("add")
def add_corpus(
    name: str,
    paths: Annotated[list[Path], Argument(help="Text, tables or archives, or folders of them.")],
    subject: Annotated[str, Option(help='What the text is about, such as "medicine".')] = "",
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: Annotated[list[str] | None, Option(help="A table's column of text; may be repeated.")] = None,
    id_column: Annotated[str | None, Option(help="The column that names a row.")] = None,
    keep_repeats: Annotated[bool, Option("--keep-repeats", help="Count repeated lines each time.")] = False,
    workspace: Folder = None,
) -> None:
    """Import text under a name."""
    facts = _open(workspace).add_corpus(
        name, *paths, subject=subject, encoding=encoding, sheet=sheet, columns=column or (), id_column=id_column,
        keep_repeats=keep_repeats,
    )  # fmt: skip
    print(f"Added {name}: {facts['words']:,} words in {facts['sentences']:,} sentences.")
    if facts["repeats"]:
        print(f"Repeated lines left out: {facts['repeats']:,}. --keep-repeats counts them.")


@gold_commands.command("add")
def add_gold(
    name: str,
    validation: Annotated[Path, Option(help="A table of terms and hypernyms, or SemEval's terms file.")],
    test: Annotated[Path, Option(help="The same for the test split.")],
    validation_gold: Annotated[Path | None, Option(help="SemEval's gold file for the validation terms.")] = None,
    test_gold: Annotated[Path | None, Option(help="SemEval's gold file for the test terms.")] = None,
    candidates: Annotated[Path | None, Option(help="The only answers allowed, one a line.")] = None,
    from_wordnet: Annotated[bool, Option("--from-wordnet", help="Flag WordNet look-ups as circular.")] = False,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    workspace: Folder = None,
) -> None:
    """Import a gold set under a name."""
    from kindof.app.printing import say

    facts = _open(workspace).add_gold(
        name, validation=validation, validation_gold=validation_gold, test=test, test_gold=test_gold,
        candidates=candidates, from_wordnet=from_wordnet, encoding=encoding, sheet=sheet,
    )  # fmt: skip
    say(f"Added {name}: {facts['validation']:,} validation terms, {facts['test']:,} test terms.")
    if both := facts["in_both_splits"]:
        say(f"In both splits, and so never trained on ({len(both):,}): {', '.join(both[:10])}")


@vectors_commands.command("add")
def add_vectors(name: str, file: Path, encoding: Encoding = "utf-8", workspace: Folder = None) -> None:
    """Import a word2vec, GloVe or fastText .vec file. Build with it through --set vectors=NAME."""
    facts = _open(workspace).add_vectors(name, file, encoding=encoding)
    print(f"Added {name}: {facts['words']:,} words, {facts['dim']} dimensions.")


@prediction_commands.command("add")
def add_predictions(
    name: str,
    path: Annotated[Path, Argument(help="A line of tab-separated answers for each term of the split.")],
    corpus: Annotated[str, Option(help="The corpus whose runs it is compared with.")],
    gold: Annotated[str, Option()],
    split: Literal["test", "validation"] = "test",
    encoding: Encoding = "utf-8",
    workspace: Folder = None,
) -> None:
    """Import a SemEval prediction file as a run."""
    _open(workspace).add_predictions(name, path, corpus=corpus, gold=gold, split=split, encoding=encoding)
    print(f"Added {name}. `kindof evaluate` and the dashboard now list it.")


@cli.command()
def build(
    corpus: str,
    method: Annotated[list[str] | None, Option("--method", "-m", help="By default lm-measure, clogp, sdsn.")] = None,
    gold: Annotated[str | None, Option(help="Tune α on its validation split, and learn from its pairs.")] = None,
    setting: Annotated[list[str] | None, Option("--set", metavar="NAME=VALUE", help="See `kindof methods`.")] = None,
    workspace: Folder = None,
) -> None:
    """Train methods on a corpus. Finished work is reused."""
    from kindof.app import printing

    values = {name: value for name, _, value in (pair.partition("=") for pair in setting or ())}
    printing.whole_table(_open(workspace).build(corpus, method or (), gold=gold, settings=values))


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
    from kindof.app import printing
    from kindof.app.api import PAPER_FILTERS, Filters

    filters = PAPER_FILTERS if paper else Filters()
    frame = _open(workspace).query(terms, corpus, method or (), alpha=alpha, top=top, gold=gold, filters=filters)
    printing.candidates(frame) if form == "table" else printing.for_programs(frame, form)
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
    from kindof.app import printing
    from kindof.app.api import PAPER_FILTERS, Filters

    opened, filters = _open(workspace), PAPER_FILTERS if paper else Filters()
    filters = filters if any_candidate else opened.gold_filters(gold, filters)
    frame = opened.evaluate(corpus, gold, method or (), only=only, split=split, alpha=alpha, filters=filters)
    printing.metrics(frame) if form == "table" else printing.for_programs(frame, form)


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
    from kindof.app import api, printing

    figures = api.score(gold, predictions, terms=terms, only=only, encoding=encoding)
    printing.table(list(figures), [list(figures.values())]) if form == "table" else print(json.dumps(figures))


@cli.command()
def report(
    comparison: Annotated[str, Argument(help="A comparison saved on the Present page.")],
    output: Annotated[Path, Option("--output", "-o")] = Path("kindof-report.html"),
    sentences: Annotated[bool, Option("--sentences", help="Include corpus sentences as evidence.")] = False,
    overwrite: Annotated[bool, Option("--overwrite", help="Replace the file if it exists.")] = False,
    workspace: Folder = None,
) -> None:
    """Export a comparison as one HTML file that works offline."""
    if output.exists() and not overwrite:
        raise KindofError(f"{output} exists. Choose another file with --output, or pass --overwrite.")
    output.write_text(_open(workspace).report(comparison, sentences=sentences), "utf-8")
    print(f"Wrote {output}.")


@cli.command()
def runs(form: Format = "table", workspace: Folder = None) -> None:
    """List what has been built."""
    from kindof.app import printing

    frame = _open(workspace).runs()
    printing.whole_table(frame) if form == "table" else printing.for_programs(frame, form)


@cli.command()
def methods() -> None:
    """List the methods and their settings."""
    from kindof.app import printing
    from kindof.app.wording import download_notice
    from kindof.engine.methods import METHODS

    for method in (method for method in METHODS.values() if method.tier != "imported"):
        printing.say(f"{method.name}: {method.explanation}" + download_notice(method))
        settings = fields(method.settings)
        rows = [
            (one.name, "auto" if one.default is None else str(one.default), one.metadata["about"]) for one in settings
        ]
        printing.table(["setting", "default", ""], rows)


def main() -> None:
    try:
        cli()
    except (KindofError, OSError) as error:
        from kindof.app.printing import say

        say(f"Error: {error}", error=True)
        sys.exit(1)
