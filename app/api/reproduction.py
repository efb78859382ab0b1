"""`kindof reproduce`: import a recipe's data, run the grid, and write the papers' tables."""

from pathlib import Path
from typing import TYPE_CHECKING

from kindof.app.export import report
from kindof.app.export import tables as exports
from kindof.app.panels.board import Panel, text
from kindof.app.panels.leaderboard import as_text
from kindof.app.panels.paper_tables import benchmark_panels, pair_table
from kindof.engine.evaluation.published import quoted, task_of
from kindof.jobs.plans import builds
from kindof.jobs.reproduction.grid import TEST, Grid
from kindof.jobs.reproduction.recipe import Benchmark, PairSet, Recipe, read_recipe

if TYPE_CHECKING:
    from kindof.app.api.workspace import Workspace

FILES = ("tables.md", "report.html")
_TITLE = "The two papers, reproduced"


def reproduce(workspace: "Workspace", recipe_file: Path, data: Path, output: Path) -> list[Path]:
    recipe, library = read_recipe(recipe_file), workspace.library
    # All files are read first, so that a wrong path does not wait behind hours of training.
    grids = [_grids(workspace, benchmark, recipe, data) for benchmark in recipe.benchmarks]
    for corpus in recipe.corpora:
        workspace.add_corpus(corpus.name, data / corpus.text)
    for one in recipe.pair_sets:
        workspace.pairs.add(one.name, train=data / one.train, validation=data / one.validation, test=data / one.test)
    output.mkdir(parents=True, exist_ok=True)

    workspace.carry_out(builds.Plan([], [job for sizes in grids for grid in sizes for job in grid.jobs()]))
    panels: list[Panel] = []
    for benchmark, sizes in zip(recipe.benchmarks, grids, strict=True):
        gold, results = library.gold(sizes[0].gold_id), [grid.results() for grid in sizes]
        panels += benchmark_panels(benchmark.gold, results, quoted(gold, TEST), task_of(gold), benchmark.example)
    panels += [_pair_panel(workspace, one, recipe) for one in recipe.pair_sets]

    tables = (panel for panel in panels if panel["kind"] == "table")
    sections = (
        f"## {exports.plain_markdown(one['title'])}\n\n{exports.to_markdown(*as_text(one, []), one['caption'])}"
        for one in tables
    )
    markdown = "\n".join([f"# {_TITLE}\n\n{recipe.note}\n", *sections])
    paths = [output / name for name in FILES]
    for path, content in zip(
        paths, (markdown, report.page(_TITLE, [], [text(recipe.note, "prose"), *panels])), strict=True
    ):
        exports.write(path, content.encode())
    return paths


def _grids(workspace: "Workspace", benchmark: Benchmark, recipe: Recipe, data: Path) -> list[Grid]:
    """One for each size, the whole corpus last."""
    stem, library = data / benchmark.semeval, workspace.library
    workspace.add_gold(
        benchmark.gold,
        validation=f"{stem}.training.data.txt",
        validation_gold=f"{stem}.training.gold.txt",
        test=f"{stem}.test.data.txt",
        test_gold=f"{stem}.test.gold.txt",
    )
    workspace.add_corpus(
        benchmark.corpus, data / benchmark.text, subject=benchmark.subject, tokenised=benchmark.tokenised
    )
    gold_id, grids = library.resolve("golds", benchmark.gold), []
    for fraction in sorted({*benchmark.fractions, 1}):
        corpus_id = library.resolve("corpora", workspace.sample_corpus(benchmark.corpus, fraction))
        dims = (fraction < 1 and benchmark.sample_vector_dims) or benchmark.vector_dims
        grids.append(Grid(library, corpus_id, gold_id, fraction < 1, dims, benchmark.leave_out, recipe.settings))
    return grids


def _pair_panel(workspace: "Workspace", pair_set: PairSet, recipe: Recipe) -> Panel:
    for one in (variant for variant in recipe.variants if variant.name in pair_set.variants):
        workspace.pairs.train(
            pair_set.name, one.system, name=one.name, corpus=one.corpus or None, seeds=one.seeds, settings=one.settings
        )
    frame = workspace.pairs.evaluate(pair_set.name)
    return pair_table(pair_set.name, frame[(frame["kind"] == "baseline") | frame["system"].isin(pair_set.variants)])
