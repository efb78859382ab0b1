"""The recommendation in plain words, and a table of each run's figure. Judge, the overview and reports all show it."""

from kindof.app.panels import board
from kindof.app.panels.board import Panel
from kindof.app.wording import counted, share
from kindof.engine.evaluation.leads import CLOSE_POINTS, MOST_TERMS
from kindof.engine.evaluation.recommending import FEWEST_TERMS, Recommendation, Standing


def panel(recommendation: Recommendation) -> Panel:
    """It needs no run on its board, and follows no slider."""
    words = [board.text(headline(recommendation), "headline")]
    words += [board.text(sentence, "finding") for sentence in findings(recommendation)]
    words += [board.text(note) for note in notes(recommendation)]
    figures = [_table(recommendation)] if recommendation.standings and recommendation.terms else []
    return {"kind": "recommendation", "words": words, "figures": figures}


def headline(recommendation: Recommendation) -> str:
    best = recommendation.best
    if best is None:
        return "No recommendation yet."

    choice = best.label
    if best.alpha is not None and best.alpha != best.default_alpha:
        choice += f" with α = {_alpha(best.alpha)}"
    elif best.alpha is not None:
        choice += f" with its default α of {_alpha(best.alpha)}"
    is_provisional = recommendation.verdict == "unjudged" or recommendation.more_terms is not None
    return f"For now, use {choice}." if is_provisional else f"Use {choice}."


def findings(recommendation: Recommendation) -> list[str]:
    """How often the best run is right and how it stands to the others, or else why none is recommended."""
    best = recommendation.best
    if best is None:
        return [_why_none(recommendation)]
    return [_how_often(recommendation, best), _lead(recommendation, best)]


def notes(recommendation: Recommendation) -> list[str]:
    """What else a reader needs, to take the figures rightly."""
    sentences = []
    best = recommendation.best
    if best and best.default_alpha is not None and best.alpha != best.default_alpha:
        sentences.append(f"That α beats the default of {_alpha(best.default_alpha)} by more than luck.")
    if best and recommendation.rival and recommendation.verdict == "open":
        unjudged = best.unjudged + recommendation.rival.unjudged
        if unjudged:
            sentences.append(
                f"These two have {counted(unjudged, 'unjudged first answer')}. Judge what is missing first."
            )
    if recommendation.terms_left_out:
        left_out = counted(recommendation.terms_left_out, "more term")
        sentences.append(f"Left out: {left_out}, on which a leading run was trained.")
    for standing in recommendation.standings:
        if standing.labels_seen:
            sentences.append(
                f"{standing.label} was trained on {standing.labels_seen:,} of these terms, which helps it."
            )
    sentences += [f"{label} is not compared: {reason}." for label, reason in recommendation.set_aside]
    if recommendation.scorer:
        sentences.append(
            f"Both splits, {recommendation.scorer}. Here first answers choose α, so it may differ from the tuned one."
        )
    return sentences


def _why_none(recommendation: Recommendation) -> str:
    terms = counted(recommendation.terms, "term")
    if recommendation.verdict == "no run":
        return "There is no run that these terms can judge."
    if recommendation.verdict == "too few terms":
        missing = FEWEST_TERMS - recommendation.terms
        return f"Too little is known from {terms}. Judge at least {missing} more; about 30 in all give a useful answer."
    if any(standing.unjudged for standing in recommendation.standings):
        return f"No judged first answer is right on these {terms}. Judge the first answers that are still unjudged."
    return f"No run's first answer is right for any of the {terms}. Try other methods, or a corpus with more text."


def _how_often(recommendation: Recommendation, best: Standing) -> str:
    terms = recommendation.terms
    count = f"all {terms:,}" if best.right == terms else f"{best.right:,} of {terms:,}"
    unjudged = f", and is unjudged for {best.unjudged:,}" if best.unjudged else ""
    seen = f"Its first answer was right for {count} terms{unjudged}."

    expected = f"{recommendation.expected:.0f}%"
    interval = f"between {recommendation.low:.0f}% and {recommendation.high:.0f}%"
    if best.unjudged:  # a single figure would count those as wrong
        return f"{seen} On other terms like these, expect {interval}."
    if expected == "100%":
        return f"{seen} On other terms like these, expect at least {recommendation.low:.0f}%."
    is_lowered = expected != _percent(best.right, terms)
    allowing = ", allowing for a winner's luck" if is_lowered else ""
    return f"{seen} On other terms like these, expect about {expected}{allowing}, and very likely {interval}."


def _lead(recommendation: Recommendation, best: Standing) -> str:
    rival = recommendation.rival
    if rival is None:
        return "There is no other run to compare it with."

    named = f"{rival.label} ({rival.right:,} right)"
    if recommendation.verdict == "real":
        return f"Its lead over the runner-up, {named}, is real: too large to be luck."
    if recommendation.verdict == "close":
        return f"It and {named} are within {CLOSE_POINTS} points of each other, too close to matter. Either will do."
    if recommendation.verdict == "unjudged":
        unjudged = counted(rival.unjudged, "unjudged first answer")
        return f"{named} has {unjudged}, and could still come out ahead. Judge what is missing to find out."

    if best.right > rival.right:
        standing = f"Its lead over {named} could be luck."
    elif best.right == rival.right:
        standing = f"It is level with {named}."
    else:
        standing = f"{named} is ahead on first answers, but behind once second and third answers count too."
    if recommendation.more_terms is None:
        return f"{standing} Telling them apart could take over {MOST_TERMS} more terms, so either is a fair choice."
    return f"{standing} Judging about {recommendation.more_terms} more terms would probably settle it."


def _table(recommendation: Recommendation) -> Panel:
    terms = recommendation.terms
    has_unjudged = any(standing.unjudged for standing in recommendation.standings)
    headings = ["Run", *board.numeric(["α", f"Right, of {terms:,}", "Share"])]
    if has_unjudged:
        headings += board.numeric(["Judged"])

    rows = []
    for standing in recommendation.standings:
        alpha = "" if standing.alpha is None else _alpha(standing.alpha)
        right = _percent(standing.right, terms)
        if standing.unjudged:
            right = f"{right[:-1]}–{_percent(standing.right + standing.unjudged, terms)}"
        row = [standing.label, alpha, f"{standing.right:,}", right]
        if has_unjudged:
            row.append(share(100 * (terms - standing.unjudged) / terms))
        rows.append(row)
    return board.table("First answers", headings, rows, compact=True, bare=True)


def _percent(count: int, total: int) -> str:
    return f"{100 * count / total:.0f}%"


def _alpha(value: float) -> str:
    return f"{value:g}".replace("-", "−")
