"""Commands for data sets of graded and yes/no pairs."""

from typer import Typer

pair_commands = Typer(help="Graded and yes/no pairs.", no_args_is_help=True)
