"""The two papers' tables and figure from our runs, with the published figures beside them."""

from collections.abc import Mapping, Sequence

import pandas as pd

from kindof.app.api.columns import method_colour
from kindof.app.panels.board import Panel, number, table
from kindof.app.panels.charts import DASHES, Trace, chart, label, numbers
from kindof.app.panels.leaderboard import scope_line
from kindof.app.panels.sizes import SizeLine, size_chart
from kindof.engine.datasets.answers import ANSWERS
from kindof.engine.errors import UnanswerableError
from kindof.engine.evaluation.comparing import FOUND_WITHIN, Side, found_only_by
from kindof.engine.evaluation.frequency import by_hypernym
from kindof.engine.evaluation.metrics import METRICS
from kindof.engine.evaluation.published import Quoted, nearest_in_size, published
from kindof.engine.runs.ranking import Ranking
from kindof.jobs.reproduction.claims import claims
from kindof.jobs.reproduction.grid import TEST, VALIDATION, Result

Results = dict[str, Result]  # by system, on one corpus
_COLUMNS = ("MAP", "MRR", "P@1", "P@5", "P@15")
_UNIQUE = 8  # hypernyms listed in Tables 3 and 4
_FIGURE_ALPHAS = (0, 1 / 30, 1 / 15, 1 / 10, 1 / 5)


def benchmark_panels(
    name: str, sizes: Sequence[Results], quoted: list[Quoted], task: str | None, term: str
) -> list[Panel]:
    """`sizes` go from the smallest corpus to the whole."""
    whole, examples = sizes[-1], published()["examples"] if task == "2A" else {}
    scope = scope_line(whole["cBLSTM"].evaluation, TEST)
    lines = [
        SizeLine(
            system,
            whole[system].run.method.name,
            [_words(results) for results in sizes],
            [results[system].per_term for results in sizes],
            [one for one in quoted if one.system == system],
        )
        for system in ("cBLSTM", "ClogP")
    ]
    panels = [
        _table2(sizes, quoted, scope),
        _claims(whole),
        _unique("Table 3", whole, ("cBLSTM", "ClogP"), examples.get("table3")),
        _unique("Table 4", whole, ("cBLSTM + POS", "LSTM + POS"), examples.get("table4")),
        _table5(whole, term, examples.get("table5") if term == "influenza" else None),
        _figure2(whole, scope),
        size_chart(lines, scope),
    ]
    return [panel | {"title": f"{name}: {panel['title']}"} for panel in panels]


def pair_table(name: str, frame: pd.DataFrame) -> Panel:
    """`frame` is a pair set's test results. Figures are quoted where it has the name of a published split."""
    metrics = [metric for metric in ("spearman", "precision", "recall", "F1", "AP") if metric in frame]
    quoted: Mapping[str, tuple[float, str]] = published()["pairs"].get(name, {})

    def quote(system: str) -> str:
        return "{:.3f} ({})".format(*quoted[system]) if system in quoted else ""

    rows = [
        [
            row["system"],
            *(f"{row[m]:.3f}" + ("" if pd.isna(row[f"{m}_sd"]) else f" ± {row[f'{m}_sd']:.3f}") for m in metrics),
            number(row["seeds"], 0),
            f"{row['coverage']:.0f}%",
            quote(row["system"]),
        ]
        for row in frame.to_dict("records")
    ]
    rows += [
        [system, *[""] * (len(metrics) + 2), quote(system)] for system in quoted if system not in set(frame["system"])
    ]
    headings = ["System", *(f">{metric[0].upper()}{metric[1:]}" for metric in metrics), ">Seeds", ">Coverage"]
    main = "Spearman" if "spearman" in metrics else "F1"
    return table(name, [*headings, f"Quoted {main}"], rows, "Test split: mean ± standard deviation over the seeds.")


def _words(results: Results) -> int:
    return int(results["cBLSTM"].run.corpus.artifact.facts["words"])


def _table2(sizes: Sequence[Results], quoted: list[Quoted], scope: str) -> Panel:
    def quote(found: Quoted | None) -> str:
        figures = [number(found.figures[metric]) or "–" for metric in _COLUMNS] if found else []
        return f"{' / '.join(figures)} ({found.words / 1e6:g}M words)" if found else ""

    rows = []
    for results in sizes:
        rows.append([f"{_words(results):,} words"])
        for system, result in results.items():
            figures = [number(result.figures()[METRICS.index(metric)]) for metric in _COLUMNS]
            dim = result.run.artifact.spec.settings.get("vector_dim")
            chosen = ", ".join([f"α {result.alpha:.3g}"] * bool(result.alpha) + [f"{dim} dimensions"] * bool(dim))
            beside = quote(nearest_in_size(quoted, system, _words(results)))
            rows.append([system, *figures, number(result.figures(VALIDATION)[0]), chosen, beside])
    if others := [one for one in quoted if one.system not in sizes[-1]]:
        rows += [["Only quoted"], *([one.system, *[""] * (len(_COLUMNS) + 2), quote(one)] for one in others)]
    headings = [
        "System",
        *(f">{metric}" for metric in _COLUMNS),
        ">Validation MAP",
        "Chosen",
        "Quoted, in the same order",
    ]
    caption = f"{scope} Quoted figures come from other text, at the published size nearest to ours."
    return table("Table 2", headings, rows, caption)


def _claims(results: Results) -> Panel:
    rows = [
        [
            one.claim,
            one.verdict,
            number(one.difference, sign="+"),
            f"{number(one.low)} to {number(one.high)}",
            one.measured,
        ]
        for one in claims(results)
    ]
    caption = "A claim held if its paired interval lies above zero, and failed if it lies below."
    return table("the paper's claims", ["Claim", "Verdict", ">Difference", ">95% interval", "Of"], rows, caption)


def _unique(title: str, results: Results, systems: tuple[str, str], quoted: list[str] | None) -> Panel:
    sides = [Side(results[system].evaluation, results[system].step) for system in systems]
    rows = []
    for system, own, other, beside in zip(systems, sides, sides[::-1], quoted or ["", ""], strict=True):
        found = [f"{hypernym} {len(terms)}" for hypernym, terms in found_only_by(own, other, TEST)]
        more = f", and {len(found) - _UNIQUE} more" * (len(found) > _UNIQUE)
        rows.append([system, ", ".join(found[:_UNIQUE]) + more, beside])
    caption = (
        f"Right hypernyms in one top {FOUND_WITHIN} and not in the other top {ANSWERS}, with their number of terms."
    )
    return table(title, ["System", "Found only by it", "Quoted, as far as legible"], rows, caption)


def _table5(results: Results, term: str, quoted: list[str] | None) -> Panel:
    def answers(result: Result) -> str:
        try:
            return ", ".join(
                one.spelling for one in Ranking(result.run, term, result.filters).top(result.alpha, ANSWERS)
            )
        except UnanswerableError as error:
            return str(error)

    systems = zip(("cBLSTM", "ClogP"), quoted or ["", ""], strict=True)
    rows = [[system, answers(results[system]), beside] for system, beside in systems]
    return table("Table 5", ["System", "Candidates", "Quoted"], rows, f"The first candidates for “{term}”.")


def _figure2(results: Results, scope: str) -> Panel:
    measure, clogp = results["cBLSTM"], results["ClogP"]
    own, other = by_hypernym([measure.evaluation, clogp.evaluation], TEST)
    kept = [place for place, text in enumerate(own.bins.labels) if text]
    lines = [("cBLSTM", own.means[measure.step], measure, "solid")]
    lines += [
        (f"ClogP, α {alpha:.3g}", other.means[clogp.evaluation.step(alpha)], clogp, dash)
        for alpha, dash in zip(_FIGURE_ALPHAS, DASHES, strict=False)
    ]
    traces: list[Trace] = [
        {"name": label(name), "x": [own.bins.labels[place] for place in kept], "y": numbers(means[kept])}
        | {"mode": "lines+markers", "line": {"color": method_colour(result.run.method.name), "dash": dash}}
        for name, means, result, dash in lines
    ]
    caption = (
        f"{scope} Left out, as they are no candidates: {own.left_out:,} hypernyms. The paper's curves cannot be quoted."
    )
    x = {"title": "The hypernym's count in the corpus", "type": "category"}
    return chart("Fig. 2", caption, traces, x, {"title": "Precision (%)"}, height=400)
