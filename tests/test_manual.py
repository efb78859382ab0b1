"""The manual's snippets, on small files with the names that it uses, and with settings that train in seconds."""

import gzip
import re
import runpy
import shlex
import shutil
import subprocess
from dataclasses import fields
from pathlib import Path
from urllib.parse import unquote

import duckdb
import pandas as pd
import pytest
import typer
from markdown_it import MarkdownIt
from typer.testing import CliRunner

from kindof.app.api import Workspace
from kindof.app.cli.main import cli
from kindof.engine import settings
from kindof.engine.models.pretrained import model_copies
from kindof.jobs.reproduction.recipe import read_recipe

ROOT = Path(__file__).absolute().parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").rglob("*.md"))]
# These never return, or need the public data sets. Here their words are checked; other tests run them.
NOT_RUN = ("serve", "demo", "worker", "reproduce")
SET_UP = ("source", "export", "python3", "pip", "pytest", "torchrun")


def parts(page, kind):
    blocks = MarkdownIt().enable("table").parse(page.read_text("utf-8"))
    return [token for block in blocks for token in (block, *(block.children or ())) if token.type == kind]


def shell(line):
    words = shlex.split(line, comments=True)
    program = Path(words[0]).name
    if program == "make":
        subprocess.run(["make", "--dry-run", "-C", ROOT, *words[1:]], check=True)
    elif program == "python":
        assert (ROOT / words[1]).is_file()
    elif program != "kindof":
        assert program in SET_UP, f"nothing runs {line}"
    elif words[1] not in NOT_RUN:
        done = CliRunner().invoke(cli, words[1:], catch_exceptions=False)
        assert done.exit_code == 0, f"{line}\n{done.output}"


@pytest.fixture
def readers_files(samples, quick, tiny_model, jobs_run_here, tmp_path, monkeypatch):
    def medical(name):
        names = {"cat": "asthma", "animal": "disease", "apple": "insulin", "small": "oral"}
        return re.sub("|".join(names), lambda word: names[word[0]], (samples / name).read_text())

    def quickly(kind, values, parse=settings.parse):
        models = {field.name: model.id for field in fields(kind) if field.metadata["model"] and field.default}
        return parse(
            kind, {name: quick[name] for name in settings.names(kind) if name in quick} | models | dict(values)
        )

    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("KINDOF_WORKSPACE", str(tmp_path / "workspace"))
    model = model_copies.import_folder(Workspace().library.store, tiny_model)
    monkeypatch.setattr(settings, "parse", quickly)
    abstracts = medical("corpus.txt")[-40_000:] + "\nAsthma is a disease that narrows the airways."
    Path("abstracts.txt.gz").write_bytes(gzip.compress(abstracts.encode()))
    Path("reports").mkdir()
    Path("reports/pumps.html").write_text("".join(f"<p>Pump {n} moves the water.</p>" for n in range(300)))
    shutil.make_archive("site", "zip", "reports")
    makers = runpy.run_path(ROOT / "tests/engine/reading/documents/conftest.py")
    Path("handbook.pdf").write_bytes(makers["pdf"](makers["line"](700, "The valve closes when the tank is full.")))
    pairs = [line.split("\t")[:2] for name in ("validation.tsv", "test.tsv") for line in medical(name).splitlines()]
    table = pd.DataFrame(pairs, columns=["term", "hypernym"])
    table.to_csv("diseases.csv", index=False)
    table.to_csv("my-pairs.csv", index=False)
    pd.DataFrame({"term": ["asthma", "disease", "insulin", "tool"]}).to_excel("glossary.xlsx", index=False)
    skos = "@prefix : <http://www.w3.org/2004/02/skos/core#> .\n"
    concepts = [f'<urn:{name}> a :Concept; :prefLabel "{name}"@de .\n' for name in ("Boot", "Segel")]
    Path("boats.ttl").write_text(skos + "".join(concepts))
    Path("new-terms.txt").write_text("Segelboot\nRuderboot\n")
    for place, name in enumerate(("train", "dev", "test")):
        Path(f"{name}.tsv").write_text("".join(f"{a}\t{b}\t9\n{b}\t{a}\t1\n" for a, b in pairs[place::3]))


def test_every_snippet_runs(readers_files):
    first = [PAGES[0], ROOT / "docs" / "command-line.md"]  # they add what the other pages use
    for page in dict.fromkeys([*first, *PAGES]):
        names = {"__name__": "snippet"}
        for block in parts(page, "fence"):
            match block.info:
                case "sh":
                    for line in block.content.splitlines():
                        shell(line)
                case "python":
                    exec(compile(block.content, page, "exec"), names)
                case "sql":
                    run = Workspace().query("asthma", "abstracts", "lm-measure")["run"][0]
                    with duckdb.connect(f"workspace/runs/{run}/tables.duckdb", read_only=True) as connection:
                        assert "disease" in connection.sql(block.content).df()["candidate"].tolist()
                case "toml":
                    Path("recipe.toml").write_text(block.content)
                    assert read_recipe(Path("recipe.toml")).benchmarks
                case other:
                    assert other in ("", "text"), f"nothing runs {other} in {page.name}"
                    assert not block.content.startswith("kindof") or "[" in block.content, "only a synopsis is not run"


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_command_and_option_that_a_page_names_exists(page):
    fenced = (line for block in parts(page, "fence") for line in re.split(r"\n(?! )", block.content))
    for text in [*fenced, *(code.content for code in parts(page, "code_inline"))]:
        if found := re.search(r"(?:^|[ /])kindof ([a-z][^#]*)", text):
            command, words = typer.main.get_command(cli), found[1].split()
            while words and hasattr(command, "commands"):
                command = command.commands[words.pop(0)]
            known = {name for option in command.params for name in (*option.opts, *option.secondary_opts)}
            assert set(re.findall(r"(?<![\w-])--?[a-z][a-z-]*", found[1])) <= known, text


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_every_link_and_picture_of_a_page_leads_somewhere(page):
    targets = [link.attrs["href"] for link in parts(page, "link_open")]
    for target in [*targets, *(image.attrs["src"] for image in parts(page, "image"))]:
        name, _, anchor = unquote(target).partition("#")
        linked = page.parent / name if name else page
        assert linked.is_file(), target
        if anchor:
            headings = re.findall("^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text.lower()).replace(" ", "-") for text in headings], target
