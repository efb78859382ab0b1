"""The two papers' tables and figure from our runs, with the published figures beside them."""

from collections.abc import Mapping, Sequence

import pandas as pd

from kindof.app.api.columns import method_colour
from kindof.app.panels.board import Cell, Panel, alpha_text, number, numeric, table
from kindof.app.panels.charts import DASHES, Trace, chart, label, numbers
from kindof.app.panels.grade_tables import mean_and_deviation
from kindof.app.panels.leaderboard import scope_columns, scope_line
from kindof.app.panels.sheets import compound, interval_parts
from kindof.app.panels.sizes import SizeLine, size_chart
from kindof.app.wording import share
from kindof.engine.arrays import Floats
from kindof.engine.datasets.answers import SCORED_ANSWERS
from kindof.engine.errors import UnanswerableError
from kindof.engine.evaluation.comparing import FOUND_WITHIN, Side, found_only_by
from kindof.engine.evaluation.frequency import by_hypernym
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.published import PublishedResult, nearest_in_size, published
from kindof.engine.runs.ranking import Ranking
from kindof.jobs.reproduction.claims import claims
from kindof.jobs.reproduction.grid import TEST, VALIDATION, Result

Results = dict[str, Result]  # by system, on one corpus

_MAIN_SYSTEMS = ("cBLSTM", "ClogP")
_TABLE2_METRICS = ("MAP", "MRR", "P@1", "P@5", "P@15")
_PAIR_METRICS = {"spearman": "Spearman", "precision": "Precision", "recall": "Recall", "F1": "F1", "AP": "AP"}
_LISTED_HYPERNYMS = 8  # in Tables 3 and 4
_FIGURE2_ALPHAS = (0, 1 / 30, 1 / 15, 1 / 10, 1 / 5)
# The paper prints its example answers for this task, and Table 5 for this term.
_EXAMPLE_TASK = "2A"
_EXAMPLE_TERM = "influenza"


def benchmark_panels(
    name: str, sizes: Sequence[Results], quoted: list[PublishedResult], task: str | None, term: str
) -> list[Panel]:
    """The LM-Measure paper's tables and charts for a benchmark, each with `name` before its title.

    `sizes` go from the smallest corpus to the whole. `task` is the SemEval task, if the gold set is one.
    `term` is the example in Table 5.
    """
    whole = sizes[-1]
    scope = scope_line(whole["cBLSTM"].evaluation, TEST)
    examples = published()["examples"] if task == _EXAMPLE_TASK else {}
    panels = [
        _table2(sizes, quoted, scope),
        _claims_table(whole),
        _found_only_table("Table 3", whole, _MAIN_SYSTEMS, examples.get("table3")),
        _found_only_table("Table 4", whole, ("cBLSTM + POS", "LSTM + POS"), examples.get("table4")),
        _table5(whole, term, examples.get("table5") if term == _EXAMPLE_TERM else None),
        _figure2(whole, scope),
        size_chart([_size_line(system, sizes, quoted) for system in _MAIN_SYSTEMS], scope),
    ]
    for panel in panels:
        panel["title"] = f"{name}: {panel['title']}"
        panel["context"] = {"gold set": name, **scope_columns(whole["cBLSTM"].evaluation, TEST)}
    return panels


def pair_table(name: str, frame: pd.DataFrame) -> Panel:
    """A pair set's test results, which are in `frame`. If `name` is a published split, its figures are quoted."""
    metrics = [metric for metric in _PAIR_METRICS if metric in frame]
    published_figures: Mapping[str, tuple[float, str]] = published()["pairs"].get(name, {})
    main_metric = "Spearman" if "spearman" in metrics else "F1"
    quotes = {}
    for system, (figure, source) in published_figures.items():
        parts = {f">Published {main_metric}": f"{figure:.3f}", "Published in": source}
        quotes[system] = compound(f"{figure:.3f} ({source})", parts)

    measured_headings = numeric([*(_PAIR_METRICS[metric] for metric in metrics), "Seeds", "Coverage"])
    headings = ["System", *measured_headings, f"Published {main_metric}"]

    rows = []
    for result in frame.to_dict("records"):
        system = result["system"]
        figures = [
            mean_and_deviation(_PAIR_METRICS[metric], result[metric], result[f"{metric}_sd"]) for metric in metrics
        ]
        seeds = number(result["seeds"], 0)
        rows.append([system, *figures, seeds, share(result["coverage"]), quotes.get(system, "")])

    measured_systems = set(frame["system"])
    blanks = [""] * len(measured_headings)
    rows += [[system, *blanks, quote] for system, quote in quotes.items() if system not in measured_systems]
    caption = "Test split: mean ± standard deviation over the seeds."
    return table(name, headings, rows, caption, name=f"Grades on {name}", context={"pair set": name, "split": "test"})


def _corpus_words(results: Results) -> int:
    return int(results["cBLSTM"].run.corpus.artifact.facts["words"])


def _size_line(system: str, sizes: Sequence[Results], quoted: list[PublishedResult]) -> SizeLine:
    return SizeLine(
        name=system,
        method=sizes[-1][system].run.method.name,
        words=[_corpus_words(results) for results in sizes],
        per_term=[results[system].per_term for results in sizes],
        quoted=[result for result in quoted if result.system == system],
    )


def _table2(sizes: Sequence[Results], quoted: list[PublishedResult], scope: str) -> Panel:
    """Every system's metrics, in a group of rows for each size of the corpus."""
    measured_headings = [*numeric(_TABLE2_METRICS), ">Validation MAP", "Chosen"]
    headings = ["System", *measured_headings, "Quoted, in the same order"]

    rows = []
    for results in sizes:
        words = _corpus_words(results)
        rows.append([compound(f"{words:,} words", {">Words": str(words)})])
        for system, result in results.items():
            quote = _quoted_metrics(nearest_in_size(quoted, system, words))
            rows.append([system, *_measured_cells(result), quote])

    only_quoted = [result for result in quoted if result.system not in sizes[-1]]
    if only_quoted:
        blanks = [""] * len(measured_headings)
        rows.append(["Only quoted"])
        rows += [[result.system, *blanks, _quoted_metrics(result)] for result in only_quoted]

    caption = f"{scope} Quoted figures come from other text, at the published size nearest to ours."
    return table("Table 2", headings, rows, caption)


def _measured_cells(result: Result) -> list[str]:
    """The test metrics, the validation MAP, and the settings that were chosen by it."""
    test_figures = result.figures(TEST)
    cells = [number(test_figures[METRICS.index(metric)]) for metric in _TABLE2_METRICS]
    validation_map = result.figures(VALIDATION)[METRICS.index("MAP")]

    chosen = []
    if result.alpha:
        chosen.append(f"α {result.alpha:.3g}")
    dimensions = result.run.artifact.spec.settings.get("vector_dim")
    if dimensions:
        chosen.append(f"{dimensions} dimensions")
    parts = {">α": alpha_text(result.alpha), ">Dimensions": str(dimensions or "")}
    return [*cells, number(validation_map), compound(", ".join(chosen), parts)]


def _quoted_metrics(quoted: PublishedResult | None) -> str:
    if quoted is None:
        return ""
    figures = {f">Quoted {metric}": number(quoted.figures[metric]) for metric in _TABLE2_METRICS}
    listed = " / ".join(figure or "–" for figure in figures.values())
    return compound(f"{listed} ({quoted.words / 1e6:g}M words)", {**figures, ">Quoted words": f"{quoted.words:.0f}"})


def _claims_table(results: Results) -> Panel:
    rows = []
    for claim in claims(results):
        low = number(claim.low)
        high = number(claim.high)
        bounds = compound(f"{low} to {high}", interval_parts("Difference", low, high))
        rows.append([claim.claim, claim.verdict, number(claim.difference, sign="+"), bounds, claim.measured])
    caption = "A claim held if its paired interval lies above zero, and failed if it lies below."
    return table("the paper's claims", ["Claim", "Verdict", ">Difference", ">95% interval", "Of"], rows, caption)


def _found_only_table(title: str, results: Results, systems: tuple[str, str], quoted: list[str] | None) -> Panel:
    """Tables 3 and 4: the hypernyms that each of two systems finds and the other misses."""
    first, second = systems
    first_quote, second_quote = quoted or ("", "")
    rows = [
        [_system(first, results), _found_only(results[first], results[second]), first_quote],
        [_system(second, results), _found_only(results[second], results[first]), second_quote],
    ]
    caption = (
        f"Right hypernyms in one top {FOUND_WITHIN} and not in the other top {SCORED_ANSWERS}, "
        "with their number of terms."
    )
    return table(title, ["System", "Found only by it", "Quoted, as far as legible"], rows, caption)


def _system(name: str, results: Results) -> Cell:
    return compound(name, {"System": name, ">α": alpha_text(results[name].alpha)})


def _found_only(finder: Result, other: Result) -> str:
    hypernyms = found_only_by(Side(finder.evaluation, finder.step), Side(other.evaluation, other.step), TEST)
    entries = [f"{hypernym} {len(terms)}" for hypernym, terms in hypernyms[:_LISTED_HYPERNYMS]]
    if len(hypernyms) > _LISTED_HYPERNYMS:
        entries.append(f"and {len(hypernyms) - _LISTED_HYPERNYMS} more")
    return ", ".join(entries)


def _table5(results: Results, term: str, quoted: list[str] | None) -> Panel:
    """The main systems' lists for an example term."""
    rows = []
    for system, quote in zip(_MAIN_SYSTEMS, quoted or ("", ""), strict=True):
        rows.append([_system(system, results), _top_candidates(results[system], term), quote])
    return table("Table 5", ["System", "First candidates", "Quoted"], rows, f"The first candidates for “{term}”.")


def _top_candidates(result: Result, term: str) -> str:
    try:
        ranking = Ranking(result.run, term, result.filters)
    except UnanswerableError as error:
        return str(error)
    return ", ".join(candidate.spelling for candidate in ranking.top(result.alpha, SCORED_ANSWERS))


def _figure2(results: Results, scope: str) -> Panel:
    """Precision by the hypernym's frequency: the cBLSTM against ClogP at several α."""
    measure = results["cBLSTM"]
    clogp = results["ClogP"]
    measure_bins, clogp_bins = by_hypernym([measure.evaluation, clogp.evaluation], TEST)
    labels = {index: counts for index, counts in enumerate(measure_bins.bins.labels) if counts}

    def line(name: str, result: Result, means: Floats, dash: str) -> Trace:
        return {
            "name": label(name),
            "x": list(labels.values()),
            "y": numbers(means[list(labels)]),
            "mode": "lines+markers",
            "line": {"color": method_colour(result.run.method.name), "dash": dash},
        }

    traces = [line("cBLSTM", measure, measure_bins.means[measure.step], "solid")]
    for alpha, dash in zip(_FIGURE2_ALPHAS, DASHES, strict=False):
        means = clogp_bins.means[clogp.evaluation.step(alpha)]
        traces.append(line(f"ClogP, α {alpha:.3g}", clogp, means, dash))

    caption = (
        f"{scope} Left out, as they are no candidates: {measure_bins.left_out:,} hypernyms. "
        "The paper's curves cannot be quoted."
    )
    x = {"title": "The hypernym's count in the corpus", "type": "category"}
    return chart("Fig. 2", caption, traces, x, {"title": "Precision (%)"}, height=400)
