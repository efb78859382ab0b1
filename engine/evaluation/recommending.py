"""Which run and α to trust, and how far, from whether each run's first answers are right.

- Few terms say little, so the second and third answers help to choose, and α leaves its default only on evidence.
- The winner's own count flatters it, so the reported figure cross-validates the whole choice.
- An unjudged answer earns nothing, and a lead is real only if it holds however those would be judged.
- A run that was told some terms' hypernyms can win only on the other terms.

tests/benchmarks/recommendation.py measures these rules.
"""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Literal

import numpy as np

from kindof.engine.arrays import Bools, Floats, Ints, nearest
from kindof.engine.evaluation import leads

FEWEST_TERMS = 10  # with fewer, a figure would mislead more than it tells
_LATER_WEIGHTS = (0.25, 0.125)  # of a right second and third answer, where a right first one counts 1
_LATER_FADES_FROM = 30  # terms; with more, the first answers can speak for themselves
_ALPHA_EVIDENCE = 2.5  # standard errors that another α must gain; high, since the luckiest of many steps is taken
_FOLDS = 10
_REPEATS = 10

Verdict = Literal["real", "close", "open", "unjudged", "only run", "none right", "too few terms", "no run"]


@dataclass(frozen=True)
class Outcomes:
    """How one run did. All runs have the same terms, in the same order."""

    first: Floats  # (terms, alphas): 1 if the first answer is right, 0 if it is wrong or lacking, NaN if unjudged
    alphas: Floats
    default_alpha: float | None  # None for a method without α, which has a single step
    later: Floats | None = None  # (terms, alphas): credit for the next answers, from `later_credit`
    labels_seen: Bools | None = None  # (terms,): the run had been told the term's hypernyms
    label: str = ""  # by default, its id
    barred_because: str = ""  # why it cannot be compared at all, such as being circular

    @property
    def default_step(self) -> int:
        return nearest(self.alphas, self.default_alpha or 0)


@dataclass(frozen=True)
class Standing:
    """A run's first answers at its chosen α, counted on the recommendation's terms."""

    run_id: str
    label: str
    alpha: float | None
    default_alpha: float | None
    right: int
    unjudged: int
    labels_seen: int


@dataclass(frozen=True)
class Recommendation:
    """Which run to use. Figures are in percent.

    Attributes:
        verdict: The lead over `rival` is "real"; the two are too "close" for it to matter; it is still "open"; or
            "unjudged" answers could overturn it. Else there is no lead to speak of: "only run", "none right",
            "too few terms" or "no run". The last three recommend nothing.
        standings: The runs that were compared, the best first.
        terms: How many terms they were compared on.
        expected: How often the best run's first answer will be right on new terms, by cross-validation. An unjudged
            answer does not count as right.
        low: The lower end of the 95% interval.
        high: Its upper end, which allows for all unjudged answers being right.
        rival: The runner-up or, if the lead over that is real, a run over which it is not.
        more_terms: About how many more would settle an open lead. None if that is over `leads.MOST_TERMS`.
        terms_left_out: How many terms do not count, because a run that led had been told their hypernyms.
        set_aside: Each other run's label, and why it was not compared.
        scorer: For an imported gold set, the title of the scorer that said what is right. Empty for a judged one.
    """

    verdict: Verdict
    standings: tuple[Standing, ...]
    terms: int
    expected: float | None = None
    low: float | None = None
    high: float | None = None
    rival: Standing | None = None
    more_terms: int | None = None
    terms_left_out: int = 0
    set_aside: tuple[tuple[str, str], ...] = ()
    scorer: str = ""

    @property
    def best(self) -> Standing | None:
        """The recommended run, if there is one."""
        return None if self.expected is None else self.standings[0]


def recommend(outcomes: Mapping[str, Outcomes]) -> Recommendation:
    """`outcomes` are by run id. Of runs that do equally well, the earlier is preferred."""
    runs = {run_id: replace(run, label=run.label or run_id) for run_id, run in outcomes.items()}
    set_aside = [(run.label, run.barred_because) for run in runs.values() if run.barred_because]
    runs = {run_id: run for run_id, run in runs.items() if not run.barred_because}
    term_count = max((len(run.first) for run in runs.values()), default=0)

    counts = np.ones(term_count, bool)
    while runs:
        counted = {run_id: _on_terms(run, counts) for run_id, run in runs.items()}
        _, merits = _choose(list(counted.values()), np.ones((1, counts.sum())))
        leader_id = list(runs)[merits[0].argmax()]
        unseen = counts & ~_labels_seen(runs[leader_id])
        if unseen.sum() == counts.sum():
            return replace(_compare(counted), terms_left_out=int((~counts).sum()), set_aside=tuple(set_aside))

        if unseen.sum() >= max(term_count / 2, FEWEST_TERMS):
            counts = unseen
        else:
            leader = runs.pop(leader_id)
            set_aside.append((leader.label, f"it was trained on {_labels_seen(leader).sum():,} of these terms"))
            counts = np.ones(term_count, bool)
    return Recommendation("no run", (), term_count, set_aside=tuple(set_aside))


def choose_step(first: Floats, alphas: Floats, default_alpha: float) -> int:
    """The step of α that `recommend` gives one run on these terms. `first` is as in `Outcomes`."""
    (step,) = _supported_steps(Outcomes(first, alphas, default_alpha), np.ones((1, len(first))))
    return int(step)


def later_credit(ranks: Ints, term_ids: Ints, term_count: int) -> Floats:
    """`Outcomes.later`, from the (hypernyms, alphas) ranks of the true hypernyms, and the term of each."""
    credit = np.zeros((term_count, ranks.shape[1]))
    for rank, weight in enumerate(_LATER_WEIGHTS, start=2):
        rows, steps = np.nonzero(ranks == rank)
        credit[term_ids[rows], steps] += weight
    return credit


def _labels_seen(run: Outcomes) -> Bools:
    return np.zeros(len(run.first), bool) if run.labels_seen is None else run.labels_seen


def _on_terms(run: Outcomes, rows: Bools) -> Outcomes:
    later = None if run.later is None else run.later[rows]
    return replace(run, first=run.first[rows], later=later, labels_seen=_labels_seen(run)[rows])


def _compare(runs: Mapping[str, Outcomes]) -> Recommendation:
    """The recommendation among runs whose terms all count."""
    outcomes = list(runs.values())
    term_count = len(outcomes[0].first)
    (steps,), (merits,) = _choose(outcomes, np.ones((1, term_count)))

    standings = []
    firsts = []
    for place in np.argsort(-merits, kind="stable"):
        standings.append(_standing(list(runs)[place], outcomes[place], steps[place]))
        firsts.append(outcomes[place].first[:, steps[place]])

    if term_count < FEWEST_TERMS:
        return Recommendation("too few terms", tuple(standings), term_count)
    if not any(standing.right for standing in standings):
        return Recommendation("none right", tuple(standings), term_count)

    right, unjudged = _cross_validated(outcomes)
    right = min(right, standings[0].right)  # allowing for luck must not raise the figure
    unjudged = max(unjudged, standings[0].unjudged)
    low, _ = leads.share_interval(right, term_count)
    _, high = leads.share_interval(min(max(right + unjudged, standings[0].right), term_count), term_count)
    alone = Recommendation("only run", tuple(standings), term_count, 100 * right / term_count, low, high)
    return _with_lead(alone, firsts) if len(runs) > 1 else alone


def _standing(run_id: str, run: Outcomes, step: int) -> Standing:
    first = run.first[:, step]
    alpha = run.default_alpha if step == run.default_step else float(run.alphas[step])
    return Standing(
        run_id=run_id,
        label=run.label,
        alpha=alpha,
        default_alpha=run.default_alpha,
        right=int(np.nansum(first)),
        unjudged=int(np.isnan(first).sum()),
        labels_seen=int(_labels_seen(run).sum()),
    )


def _with_lead(recommendation: Recommendation, firsts: list[Floats]) -> Recommendation:
    """Adds how the best run stands to the others. `firsts` are the first answers' outcomes, in the standings' order."""
    best, *others = recommendation.standings
    doubted = []
    for other, first in zip(others, firsts[1:], strict=True):
        worst_case = leads.Lead.between(np.nan_to_num(firsts[0], nan=0), np.nan_to_num(first, nan=1))
        if not worst_case.is_real:
            doubted.append((other, first, worst_case))
    if not doubted:
        return replace(recommendation, verdict="real", rival=others[0])

    for other, _, _ in doubted:
        if other.unjudged and other.right + other.unjudged > best.right:
            return replace(recommendation, verdict="unjudged", rival=other)

    unsettled = [(other, first) for other, first, worst_case in doubted if not worst_case.is_close]
    if not unsettled:
        return replace(recommendation, verdict="close", rival=doubted[0][0])

    rival, first = unsettled[0]
    is_judged = ~np.isnan(firsts[0] + first)
    lead = leads.Lead.between(firsts[0][is_judged], first[is_judged])
    return replace(recommendation, verdict="open", rival=rival, more_terms=lead.terms_to_settle())


def _choose(runs: list[Outcomes], samples: Floats) -> tuple[Ints, Floats]:
    """Each run's step of α and its merit there, both as (samples, runs). `samples` is (samples, terms), of 0 and 1."""
    steps = np.column_stack([_supported_steps(run, samples) for run in runs])
    later_weight = _LATER_FADES_FROM / max(samples.shape[1], _LATER_FADES_FROM)
    merits = np.zeros(steps.shape)
    for place, run in enumerate(runs):
        credit = np.nan_to_num(run.first)
        if run.later is not None:
            credit = credit + later_weight * run.later
        merits[:, place] = (samples * credit[:, steps[:, place]].T).sum(axis=1)
    return steps, merits.round(9)  # so that rounding breaks no tie


def _supported_steps(run: Outcomes, samples: Floats) -> Ints:
    """For each sample, the step that gains most among those whose gain is more than luck, or else the default."""
    at_default = np.nan_to_num(run.first[:, [run.default_step]], nan=1)
    gains = np.nan_to_num(run.first) - at_default  # an unjudged answer is never a reason to move
    net_gains = samples @ gains
    standard_errors = np.sqrt(samples @ np.abs(gains))
    supported_gains = np.where(net_gains >= _ALPHA_EVIDENCE * standard_errors, net_gains, 0)

    distances = np.abs(run.alphas - run.alphas[run.default_step])
    nearest_first = np.argsort(distances, kind="stable")
    steps: Ints = nearest_first[supported_gains[:, nearest_first].argmax(axis=1)]
    return steps


def _cross_validated(runs: list[Outcomes]) -> tuple[float, float]:
    """How many first answers are right, and how many unjudged, when other terms choose each term's run and α."""
    term_count = len(runs[0].first)
    random = np.random.default_rng(0)
    folds = np.array([random.permutation(term_count) % _FOLDS for _ in range(_REPEATS)])
    held_out = (folds[:, None] == np.arange(_FOLDS)[:, None]).reshape(-1, term_count)

    steps, merits = _choose(runs, 1.0 - held_out)
    firsts = []
    for rows, fold_steps, winner in zip(held_out, steps, merits.argmax(axis=1), strict=True):
        firsts.append(runs[winner].first[rows, fold_steps[winner]])
    first = np.concatenate(firsts)
    return float(np.nansum(first)) / _REPEATS, float(np.isnan(first).sum()) / _REPEATS
