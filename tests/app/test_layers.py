"""The rule that import-linter cannot hold, since it is about attributes."""

import ast
from pathlib import Path

APP = Path(__file__).absolute().parents[2] / "app"


def test_only_the_api_reaches_the_library_the_store_or_the_catalog():
    outside_the_api = [path for path in APP.rglob("*.py") if not path.is_relative_to(APP / "api")]
    assert outside_the_api
    uses = [
        f"{path.relative_to(APP)}:{node.lineno}"
        for path in outside_the_api
        for node in ast.walk(ast.parse(path.read_text("utf-8")))
        if isinstance(node, ast.Attribute) and node.attr in ("library", "store", "catalog")
    ]
    assert uses == []
