"""Each interface gives advice in its own words."""

import ast
import re
from pathlib import Path
from string import Formatter

import pytest

from kindof.engine import advice
from kindof.engine.errors import KindofError
from kindof.engine.reading.roles import TERMS, Choices

ROOT = Path(__file__).parents[2]
NOT_FOR_PAGES = re.compile(r"(?<![\w-])--[a-z]|`kindof|[Rr]un:? kindof|\b[a-z_]+=(True|False|None)\b|\b[Pp]ass \w+=")
# What these say is read in a terminal, or by someone who has yet to get into the dashboard.
FOR_THE_TERMINAL = ("app/cli/", "app/server/launch.py", "app/server/token_file.py", "app/server/access.py")
PARTS_OF_ADVICE = {"--column ", "--candidates-"}


def sources(*folders):
    for folder in folders:
        for path in (ROOT / folder).rglob("*.py"):
            yield path.relative_to(ROOT).as_posix(), path.read_text(encoding="utf-8")


def texts(source):
    """A module's strings, without its docstrings."""
    nodes = list(ast.walk(ast.parse(source)))
    docstrings = {node.value for node in nodes if isinstance(node, ast.Expr)}
    constants = [node.value for node in nodes if isinstance(node, ast.Constant) and node not in docstrings]
    return [value for value in constants if isinstance(value, str)]


def test_only_advice_names_options_commands_or_arguments():
    found = []
    for name, source in sources("engine", "jobs", "app"):
        if NOT_FOR_PAGES.search(source) and not name.startswith((*FOR_THE_TERMINAL, "engine/advice.py")):
            found += [(name, text) for text in texts(source) if NOT_FOR_PAGES.search(text)]
    assert [(name, text) for name, text in found if text not in PARTS_OF_ADVICE] == []


def test_on_a_page_all_advice_names_controls_that_exist():
    pages = "".join(source for _, source in sources("app/views"))
    for entry in advice.all_advice():
        values = {field: "--x. y" for _, field, _, _ in Formatter().parse(entry.text) if field}
        assert advice.reworded(f"It failed. {entry(**values)}", "page") == f"It failed. {entry.page.format(**values)}"
        assert entry.page and not NOT_FOR_PAGES.search(entry.page)
        assert [label for label in re.findall("“(.+?)”", entry.page) if f'"{label}"' not in pages] == []


def test_no_page_shows_an_error_without_rewording_it():
    shown_as_it_is = re.compile(r"escaped\(.*(str\(error\)|\{error\}|\w\.error\b)")
    assert [name for name, source in sources("app/views") if shown_as_it_is.search(source)] == []


def test_a_message_is_reworded_around_the_users_own_text():
    with pytest.raises(KindofError) as raised:
        Choices.of(TERMS, ["--sheet {no.} 1"], None)
    expected = 'Say what the column "--sheet {no.} 1" holds, under “Header and columns”.'
    assert advice.reworded(str(raised.value), "page") == expected


def test_a_command_names_its_option_where_python_names_an_argument():
    message = "a.csv exists. Choose another name, or pass overwrite=True."
    assert advice.reworded(message, "command") == "a.csv exists. Choose another name, or pass --overwrite."
