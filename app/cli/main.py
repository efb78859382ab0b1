"""The `kindof` command: its entry point, and its commands in the order that `--help` lists them."""

import atexit
import gc
import io
import sys

from typer import Typer

from kindof.app.cli import (
    building,
    concepts,
    importing,
    judging,
    options,
    pair_sets,
    papers,
    querying,
    serving,
    taxonomy,
    term_lists,
)
from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.models import devices

_OBJECTS_A_COLLECTION = 20_000  # at Python's own 700, collecting takes a tenth of the time that libraries load in

cli = Typer(help="What is this term a kind of?", no_args_is_help=True, add_completion=False, rich_markup_mode=None)
cli.callback()(options.before_any_command)

cli.command()(serving.demo)
cli.command()(serving.serve)
cli.command()(building.build)
cli.command()(building.worker)
cli.command()(querying.query)
cli.command()(querying.terms)
cli.command()(querying.evaluate)
cli.command()(querying.score)
cli.command()(querying.report)
cli.command()(building.runs)
cli.command()(building.methods)
cli.command()(taxonomy.taxonomy)
cli.command()(papers.reproduce)
cli.command()(papers.matrix)

cli.add_typer(importing.corpus_commands, name="corpus")
cli.add_typer(importing.gold_commands, name="gold")
cli.add_typer(judging.commands, name="judge")
cli.add_typer(importing.vectors_commands, name="vectors")
cli.add_typer(importing.prediction_commands, name="predictions")
cli.add_typer(pair_sets.pair_set_commands, name="pairs")
cli.add_typer(term_lists.list_commands, name="list")
term_lists.list_commands.add_typer(concepts.commands)


def main() -> None:
    """Run a command. An error that the user can cause ends in a message and status 1, with no traceback."""
    gc.set_threshold(_OBJECTS_A_COLLECTION)
    atexit.register(gc.freeze)  # as much again would go on collecting the libraries at the end
    if isinstance(sys.stdout, io.TextIOWrapper):  # on Windows, a pipe or a file would get the locale's code page
        sys.stdout.reconfigure(encoding="utf-8")
    try:
        with devices.explaining_full_gpu():
            cli()
    except (KindofError, OSError) as error:
        from kindof.app.cli.printing import say

        message = advice.reworded(str(error), "command")
        say(f"Error: {message}", error=True)
        sys.exit(1)
