"""Two runs against each other: the paired test, what only one finds, and where they disagree most."""

from kindof.app.panels.board import Cell, Panel, number, row, table, term_link, text
from kindof.app.panels.leaderboard import scope_columns, scope_line
from kindof.app.state.selection import Evaluated
from kindof.engine.datasets.answers import ANSWERS
from kindof.engine.evaluation.comparing import FOUND_WITHIN, Side, disagreements, found_only_by
from kindof.engine.evaluation.results import Scope
from kindof.engine.evaluation.significance import paired_test

_DISAGREEMENTS = 25
_LEVEL = 0.05


def two_runs(pair: Evaluated, scope: Scope, metric: str) -> list[Panel]:
    sides = [Side(evaluation, one.step()) for one, evaluation in pair]
    names = [one.label for one, _ in pair]
    context = scope_columns(pair[0][1], scope)
    test = paired_test(*(side.evaluation.per_term(scope, metric)[:, side.step] for side in sides))
    better, worse = names if test.difference > 0 else names[::-1]
    verdict = f"{better} beats {worse} by {abs(test.difference):.2f} {metric}"
    if test.p_value >= _LEVEL:
        verdict = f"These terms do not show that either is better in {metric}"
    figures = [number(test.difference, sign="+"), f"{number(test.low)} to {number(test.high)}"]
    figures += [
        "< 0.001" if test.p_value < 0.001 else f"{test.p_value:.3f}",
        *map(str, (test.wins, test.ties, test.losses)),
    ]
    paired = table(
        f"Paired test: {names[0]} against {names[1]}",
        [f">Difference in {metric}", ">95% interval", ">p-value", ">Wins", ">Ties", ">Losses"],
        [figures],
        f"{scope_line(pair[0][1], scope)} Wins, ties and losses count terms, for {names[0]}. "
        "The p-value is the chance of so large a difference between equally good runs.",
        context=context,
    )
    unique = [
        table(
            f"Found only by {name}",
            ["Hypernym", ">Terms", "For example"],
            (
                [hypernym, str(len(terms)), term_link(terms[0], hypernym)]
                for hypernym, terms in found_only_by(own, other, scope)
            ),
            f"Correct, in its top {FOUND_WITHIN}, and not in the other's top {ANSWERS}.",
            context=context,
            compact=True,
            scrolls=True,
        )
        for name, own, other in zip(names, sides, sides[::-1], strict=True)
    ]
    rows: list[list[Cell]] = [
        [term_link(one.term), *(number(figure, 0) for figure in one.figures), *map(_hits, one.hits)]
        for one in disagreements(sides[0], sides[1], scope, metric, _DISAGREEMENTS)
    ]
    headings = ["Term", *(f">{name}" for name in names), *(f"{name} finds (rank)" for name in names)]
    widest = table(f"Terms on which their {metric} differs most", headings, rows, context=context, compact=True)
    return [text(f"{verdict}.", "question"), paired, row(*unique), widest]


def _hits(hits: list[tuple[str, int]]) -> str:
    return ", ".join(f"{hypernym} ({rank})" for hypernym, rank in hits) or "nothing"
