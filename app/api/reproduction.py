"""`kindof reproduce`: import a recipe's data, run the grid, and write the papers' tables."""

from pathlib import Path
from typing import Protocol

from kindof.app.api.pair_sets import PairSets
from kindof.app.export import report, tables
from kindof.app.panels.board import Panel, text
from kindof.app.panels.leaderboard import as_text
from kindof.app.panels.paper_tables import benchmark_panels, pair_table
from kindof.engine.evaluation.published import quoted, task_of
from kindof.engine.workspace.library import Library
from kindof.jobs.plans.plan import Job, Plan
from kindof.jobs.reproduction.grid import TEST, Grid
from kindof.jobs.reproduction.recipe import Benchmark, PairSet, Recipe, read_recipe

FILES = ("tables.md", "report.html")
_TITLE = "The two papers, reproduced"


class WorkspaceCalls(Protocol):
    """The part of `Workspace` that a reproduction uses. `Workspace` imports this module, so it cannot be named here."""

    library: Library

    @property
    def pairs(self) -> PairSets: ...

    def add_corpus(self, name: str, *paths: Path, subject: str = ..., tokenised: bool = ...) -> object: ...

    def sample_corpus(self, corpus: str, fraction: float) -> str: ...

    def add_gold(self, name: str, *, validation: str, validation_gold: str, test: str, test_gold: str) -> object: ...

    def carry_out(self, plan: Plan) -> object: ...


def reproduce(workspace: WorkspaceCalls, recipe_file: Path, data: Path, output: Path) -> list[Path]:
    """The recipe's paths are relative to the folder `data`. Returns the paths of `FILES` in the folder `output`."""
    recipe = read_recipe(recipe_file)

    # All files are read first, so that a wrong path does not wait behind hours of training.
    grids_by_benchmark = []
    for benchmark in recipe.benchmarks:
        _import_benchmark(workspace, benchmark, data)
        grids_by_benchmark.append(_grids(workspace, benchmark, recipe))
    for corpus in recipe.corpora:
        workspace.add_corpus(corpus.name, data / corpus.text)
    for pair_set in recipe.pair_sets:
        _import_pair_set(workspace, pair_set, data)
    output.mkdir(parents=True, exist_ok=True)

    jobs: list[Job] = []
    for grids in grids_by_benchmark:
        for grid in grids:
            jobs += grid.jobs()
    workspace.carry_out(Plan([], jobs))

    panels: list[Panel] = []
    for benchmark, grids in zip(recipe.benchmarks, grids_by_benchmark, strict=True):
        gold = workspace.library.gold(grids[0].gold_id).scored_by("semeval")
        results = [grid.results() for grid in grids]
        panels += benchmark_panels(benchmark.gold, results, quoted(gold, TEST), task_of(gold), benchmark.example)
    for pair_set in recipe.pair_sets:
        _train_variants(workspace, pair_set, recipe)
        panels.append(_pair_panel(workspace, pair_set))

    return _write_files(output, recipe.note, panels)


def _import_benchmark(workspace: WorkspaceCalls, benchmark: Benchmark, data: Path) -> None:
    stem = data / benchmark.semeval
    workspace.add_gold(
        benchmark.gold,
        validation=f"{stem}.training.data.txt",
        validation_gold=f"{stem}.training.gold.txt",
        test=f"{stem}.test.data.txt",
        test_gold=f"{stem}.test.gold.txt",
    )
    text_file = data / benchmark.text
    workspace.add_corpus(benchmark.corpus, text_file, subject=benchmark.subject, tokenised=benchmark.tokenised)


def _import_pair_set(workspace: WorkspaceCalls, pair_set: PairSet, data: Path) -> None:
    workspace.pairs.add(
        pair_set.name,
        train=data / pair_set.train,
        validation=data / pair_set.validation,
        test=data / pair_set.test,
    )


def _grids(workspace: WorkspaceCalls, benchmark: Benchmark, recipe: Recipe) -> list[Grid]:
    """Samples the benchmark's corpus, and returns a grid for each size. The whole corpus comes last."""
    library = workspace.library
    gold_id = library.resolve("golds", benchmark.gold)

    grids = []
    for fraction in sorted({*benchmark.fractions, 1}):
        is_sample = fraction < 1
        has_own_dims = is_sample and benchmark.sample_vector_dims
        corpus_name = workspace.sample_corpus(benchmark.corpus, fraction)
        grid = Grid(
            library,
            corpus_id=library.resolve("corpora", corpus_name),
            gold_id=gold_id,
            is_sample=is_sample,
            vector_dims=benchmark.sample_vector_dims if has_own_dims else benchmark.vector_dims,
            left_out=benchmark.leave_out,
            recipe_settings=recipe.settings,
        )
        grids.append(grid)
    return grids


def _train_variants(workspace: WorkspaceCalls, pair_set: PairSet, recipe: Recipe) -> None:
    for variant in recipe.variants:
        if variant.name in pair_set.variants:
            workspace.pairs.train(
                pair_set.name,
                variant.system,
                name=variant.name,
                corpus=variant.corpus or None,
                seeds=variant.seeds,
                settings=variant.settings,
            )


def _pair_panel(workspace: WorkspaceCalls, pair_set: PairSet) -> Panel:
    """The baselines and the recipe's variants, less whatever else the user has trained on the pair set."""
    frame = workspace.pairs.evaluate(pair_set.name)
    is_baseline = frame["kind"] == "baseline"
    is_in_recipe = frame["system"].isin(pair_set.variants)
    return pair_table(pair_set.name, frame[is_baseline | is_in_recipe])


def _write_files(output: Path, note: str, panels: list[Panel]) -> list[Path]:
    markdown = _markdown(note, panels)
    html = report.page(_TITLE, [], [text(note, "prose"), *panels])

    markdown_file, html_file = (output / name for name in FILES)
    tables.write(markdown_file, markdown.encode())
    tables.write(html_file, html.encode())
    return [markdown_file, html_file]


def _markdown(note: str, panels: list[Panel]) -> str:
    """The panels that are tables. Charts appear only in the HTML report."""
    sections = [f"# {_TITLE}\n\n{note}\n"]
    for panel in panels:
        if panel["kind"] == "table":
            headings, rows = as_text(panel, [])
            table = tables.to_markdown(headings, rows, panel["caption"])
            sections.append(f"## {tables.plain_markdown(panel['title'])}\n\n{table}")
    return "\n".join(sections)
