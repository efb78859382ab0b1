"""Phrases that the terminal and the pages share."""

import math
from collections.abc import Mapping, Sequence

from kindof.engine.methods.consensus.evidence import NO_VOTER
from kindof.jobs.queue.status import StageStatus

CIRCULAR = "⚠ Circular: this gold set is made from WordNet, which the run looks up."
TOY_CORPUS = "This is a toy corpus, made of WordNet's definitions. Its scores are no benchmark."
NO_CONFIDENT_ANSWER = "No confident answer."
SAVED_ALPHA = "A saved α holds everywhere, with every gold set."
ALPHA_ORIGINS = {
    "saved": "Saved for this run with “Use this α”.",
    "tuned": "The best α on the gold set's tuning terms, and better than the default by more than luck.",
    "too few labels": "The default stays: there are too few labels to show that another α is better.",
    "default holds": "The default stays: no other α is clearly better on the gold set's tuning terms.",
    "untuned": "A default. To have α tuned, judge some terms on the Evaluate page, or build with a gold set.",
    "given": "As saved in this comparison.",
}

_MOSTLY = 50  # percent
_NEXT_UNIT_FROM = 90  # seconds or minutes
_TERMS_NAMED = 10


def duration(seconds: float) -> str:
    """A rough length of time: "40 s", "12 min" or "2.5 h"."""
    if seconds < _NEXT_UNIT_FROM:
        return f"{max(round(seconds), 1)} s"
    if seconds < _NEXT_UNIT_FROM * 60:
        return f"{round(seconds / 60)} min"
    return f"{seconds / 3600:.1f} h"


def stage_line(stage: StageStatus) -> str:
    """A running stage's phase and time left, or any other stage's state."""
    if stage.state != "running":
        return stage.state.capitalize()
    phase = stage.phase or "Starting"
    if stage.seconds_left is None:
        return phase
    return f"{phase}, about {duration(stage.seconds_left)} left"


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 term" or "1,200 terms"."""
    ending = "" if number == 1 else "s"
    return f"{number:,} {noun}{ending}"


def shortened(text: str, length: int = 140) -> str:
    return text if len(text) <= length else f"{text[: length - 1].rstrip()}…"


def share(percent: float) -> str:
    """A whole percentage, rounded down so that "100%" means all."""
    return f"{math.floor(round(percent, 6))}%"


def doubted_answer(candidate: str, probability: float, confident_from: float) -> str:
    """What follows "No confident answer". A first answer that is likely all the same is one that tells nothing."""
    if probability >= confident_from:
        return f"“{candidate}” has probability {probability:.2f}, but says too little."
    return f"The best guess is “{candidate}”, with probability {probability:.2f}."


def votes_sentence(voters: Sequence[str]) -> str:
    """Who voted for an answer, given their titles."""
    return f"Voted for by {', '.join(voters)}." if voters else NO_VOTER


def in_both_splits(terms: Sequence[str]) -> str:
    """The warning about a gold set's terms that are both validation and test terms."""
    return f"In both splits, and so never trained on ({len(terms):,}): {', '.join(terms[:_TERMS_NAMED])}"


def scope_sentence(split: str, only: str, terms: int, candidates: str, scorer: str) -> str:
    """What some figures were measured on, and by which scorer's title."""
    noun = "terms" if only == "all" else only
    if split == "judged":  # such a gold set has no halves
        scope = f"All {terms:,} judged {noun}, {candidates} candidates, {scorer}."
        return f"{scope} A tuned α's figures are cross-validated."
    return f"{split.capitalize()} split, {terms:,} {noun}, {candidates} candidates, {scorer}."


def out_of_reach(reach_by_run: Mapping[str, float]) -> str:
    """The warning about runs that list under half of the gold pairs at any rank. Empty if there are none."""
    shares = [f"{run} ({share(reach)} in reach)" for run, reach in reach_by_run.items() if reach < _MOSTLY]
    if not shares:
        return ""
    return (
        f"⚠ {', '.join(shares)}: most of the gold hypernyms are out of reach, whatever α is. "
        "The corpus lacks them or their terms, or they are not among the run's candidates."
    )


def gold_standing(gold: str, current: str | None, has_saved_alpha: bool) -> str:
    """Whether what is tuned on a gold set reaches the answers elsewhere. `current` is the corpus's current one."""
    saved = f"{SAVED_ALPHA} " if has_saved_alpha else ""
    if gold == current:
        return f"The corpus's current gold set. {saved}".strip()
    answers = "Without one, answers elsewhere" if has_saved_alpha else "Answers elsewhere"
    alpha = f"take their α from “{current}”" if current else "have no tuned α"
    return f"{saved}{answers} {alpha} by default. Build with this gold set to make it the current one."


def becomes_current_gold(gold: str, corpus: str) -> str:
    """What building with a gold set does to later answers."""
    return f"Answers on “{corpus}” use the α that “{gold}” supports, and the runs that learnt from it."
