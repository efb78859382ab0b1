"""A term's candidate lists, ranked at every step of α, and charts of how their ranks change with α.

A list has "words", every candidate that reaches the top at some α, and "frames", one for each step of α. A frame has
"order", indices into the words with the best first, and their scores as whole numbers, which are quicker to send:
"hundredths" to print and "thousandths" for the bars. A list that the run could not make has a "reason" instead.

Streamlit draws the whole page again after any action, such as releasing a slider. So recent lists are kept.
"""

import threading
from collections.abc import Hashable, Sequence
from itertools import cycle
from typing import Any

import numpy as np

from kindof.app.api.columns import COLOURS, Column, method_colour
from kindof.app.api.frames import NOTHING_LEFT, lacked
from kindof.app.panels.board import Panel, row
from kindof.app.panels.charts import Trace, alpha_chart, label
from kindof.app.wording import CIRCULAR, NO_CONFIDENT_ANSWER, counted, votes_sentence
from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.acronyms import acronym_note
from kindof.engine.datasets.gold import Gold
from kindof.engine.errors import KindofError
from kindof.engine.methods import METHODS
from kindof.engine.methods.scored_as import no_grade
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking, rank_terms
from kindof.engine.text.heads import without_remark
from kindof.engine.text.tokens import normalise

ListData = dict[str, Any]

_CHARTED_RANKS = 8
_CHART_WIDTH_IN_LETTERS = 90
# The lists are what a reader waits for, and may be replaced at once, so the charts below them are drawn after a pause.
_CHART_DELAY_MS = 700
_RECENT_LISTS = 300  # enough for the longest comparison

_recent_lists: dict[Hashable, ListData] = {}  # oldest first
_recent_lock = threading.Lock()


def lists(columns: Sequence[Column], term: str, filters: Filters, top: int, gold: Gold | None) -> Panel:
    """The term's `top` candidates under each run, side by side. Hypernyms in `gold` are marked."""
    return lists_of_terms(columns, [term], filters, top, gold)[0]


def lists_of_terms(
    columns: Sequence[Column], terms: Sequence[str], filters: Filters, top: int, gold: Gold | None
) -> list[Panel]:
    """A `lists` panel for each term. Each run scores the terms as a batch."""
    notices = [f"{column.label}: {lacked(column.run)}" for column in columns if lacked(column.run)]
    panels: list[Panel] = [{"kind": "lists", "term": term, "notices": notices, "columns": []} for term in terms]
    for column in columns:
        for panel, candidates in zip(panels, candidate_lists(column, terms, filters, top, gold), strict=True):
            panel["columns"].append(candidates)
    return panels


def candidate_lists(
    column: Column, terms: Sequence[str], filters: Filters, top: int, gold: Gold | None
) -> list[ListData]:
    """A run's list for each term. Lists are shared between visitors, and must not be changed."""
    # A run that was deleted and built again has the same id, but may hold other weights.
    request = (column.run.id, column.run.artifact.created, filters, top, gold and (gold.id, gold.scorer))
    with _recent_lock:
        list_by_term = {term: _recent_lists[request, term] for term in terms if (request, term) in _recent_lists}

    new_terms = [term for term in terms if term not in list_by_term or column.waiting]
    for term, ranking in zip(new_terms, rankings(column, new_terms, filters), strict=True):
        list_by_term[term] = _candidate_list(column, term, ranking, top, gold)
        if isinstance(ranking, Ranking) and not ranking.scores.lacking:  # any other may be better next time
            _keep((request, term), list_by_term[term])
    return [list_by_term[term] for term in terms]


def rankings(column: Column, terms: Sequence[str], filters: Filters) -> list[Ranking | str]:
    """Each term's ranking under a run, or the text to show in place of its list."""
    if column.waiting:
        return [column.waiting for _ in terms]
    try:
        return [
            ranking if isinstance(ranking, Ranking) else f"No answer. {ranking}"
            for ranking in rank_terms(column.run, terms, filters)
        ]
    except KindofError as error:  # a run that fails spoils only its own column
        return [f"No answer. {error}" for _ in terms]


def _candidate_list(column: Column, term: str, ranking: Ranking | str, top: int, gold: Gold | None) -> ListData:
    """A run's list for a term, from the term's entry in `rankings`."""
    corpus = column.run.corpus
    key = without_remark(corpus.read(term))
    count = int(corpus.count_all_forms([key])[0])
    notes = [f"{counted(count, 'occurrence')}."]
    header = {"run": column.run.id, "term": term, "count": count, "notes": notes}
    if isinstance(ranking, str):
        return {**header, "reason": ranking}
    if len(ranking) == 0:
        return {**header, "reason": NOTHING_LEFT}

    places, scores = ranking.tops(column.grid, top)  # each (alphas, top)
    # Each candidate is sent once. `orders` has the shape of `places`, and holds indices into those words.
    word_places, orders = np.unique(places, return_inverse=True)
    hypernyms = _gold_hypernyms(gold, normalise(term), corpus.lemma(key), ranking.term)
    doubt = NO_CONFIDENT_ANSWER if ranking.is_confident is False else ""
    if doubt:  # it takes the count's place, so that no list moves when it appears
        notes = []
    return {
        **header,
        "notes": notes + _caveats(ranking, term, key, gold if hypernyms else None),
        "thin": ranking.thin,
        "doubt": doubt,
        "words": [_word(ranking, place, gold, hypernyms) for place in word_places.tolist()],
        "frames": _frames(orders, scores),
    }


def rank_charts(columns: Sequence[Column], panel: Panel) -> Panel:
    """Rank against α for each run that has an α. They are made from a `lists` panel, so the two cannot disagree."""
    charts = []
    for column, candidates in zip(columns, panel["columns"], strict=True):
        if column.has_alpha and "frames" in candidates:
            charts.append(_rank_chart(column, candidates))
    return row(*charts)


def _keep(key: Hashable, candidates: ListData) -> None:
    with _recent_lock:
        _recent_lists[key] = candidates
        if len(_recent_lists) > _RECENT_LISTS:
            del _recent_lists[next(iter(_recent_lists))]


def _frames(orders: Ints, scores: Floats) -> list[dict[str, Any]]:
    """Figures are rounded here and only here, so that they agree with the drawer's and the terminal's."""
    exact = scores.astype(float)  # (alphas, top)
    hundredths = np.rint(exact * 100).astype(np.int64).tolist()
    thousandths = np.rint(exact * 1000).astype(np.int64).tolist()
    steps = zip(orders.tolist(), hundredths, thousandths, strict=True)
    return [{"order": order, "hundredths": figures, "thousandths": bars} for order, figures, bars in steps]


def _gold_hypernyms(gold: Gold | None, *spellings: str) -> Sequence[str]:
    match = gold.find(*spellings) if gold else None
    if match is None:
        return ()
    _, entry = match
    return entry.hypernyms


def _caveats(ranking: Ranking, typed: str, key: str, gold: Gold | None) -> list[str]:
    """What a reader should know before trusting the list. `gold` is None unless it has hypernyms for the term."""
    run = ranking.run
    scores = ranking.scores
    caveats = []
    if ranking.filters.merge_inflections and (note := acronym_note(run.corpus, typed)):
        caveats.append(note)
    if scores.scored_as not in (key, ranking.term) or (scores.scored_as != key and not caveats):
        caveats.append(f"Scored as “{run.corpus.spelling(scores.scored_as)}” ({ranking.occurrences:,}).")
    if scores.lacking:
        caveats.append(f"⚠ {scores.lacking}")
    if ranking.thin:
        caveats.append("⚠ Thin evidence.")
    if scores.held_out:
        caveats.append("Its gold answers were held out.")
    if gold and run.saw_labels(ranking.term, scores):
        caveats.append("⚠ This run was taught its hypernyms.")
    if gold and run.is_circular(gold):
        caveats.append(CIRCULAR)
    return caveats


def _word(ranking: Ranking, place: int, gold: Gold | None, hypernyms: Sequence[str]) -> dict[str, Any]:
    """What does not change with α. In a blend, "parts" has each voter's title, colour and percentage of the score."""
    name = ranking.pool.names[place]
    word: dict[str, Any] = {
        "key": name,
        "text": ranking.run.corpus.spelling(name),
        "count": int(ranking.pool.counts[place]),
        "gold": gold is not None and gold.is_among(name, hypernyms),
    }
    scored_as = ranking.candidate_scored_as(name)
    if scored_as != name:
        word["scoredAs"] = ranking.run.corpus.spelling(scored_as)
    if ranking.is_same_word(scored_as):
        word["noGrade"] = no_grade(ranking.run.corpus.spelling(scored_as))

    voters = ranking.voters(name)
    if voters is not None:
        word["voters"] = {"count": len(voters), "sentence": votes_sentence(list(voters))}

    votes = {method: vote for method, vote in ranking.vote_parts(name).items() if vote}
    if votes:
        total = sum(votes.values())
        word["parts"] = [
            (METHODS[method].title, method_colour(method), round(100 * vote / total)) for method, vote in votes.items()
        ]
    return word


def _rank_chart(column: Column, candidates: ListData) -> Panel:
    orders = np.array([frame["order"][:_CHARTED_RANKS] for frame in candidates["frames"]])  # (alphas, ranks)
    last_rank = orders.shape[1]
    best_first = dict.fromkeys(orders.T.ravel().tolist())  # each word, by the best rank that it reaches

    traces = []
    annotations = []
    for index, hex_colour in zip(best_first, cycle(COLOURS)):
        word = candidates["words"][index]
        name = label(f"{word['text']} ✓" if word["gold"] else word["text"])
        colour = f"#{hex_colour}"

        steps, places = np.nonzero(orders == index)
        ranks = np.full(len(orders), last_rank + 1)  # just off the chart
        ranks[steps] = places + 1
        traces.append(_rank_line(column.grid, ranks, name, {"color": colour, "width": 4 if word["gold"] else 1.6}))

        stretch = _longest_level_stretch(steps, places)
        has_room = len(stretch) >= len(orders) * len(word["text"]) / _CHART_WIDTH_IN_LETTERS
        if has_room:
            middle = float(column.grid[stretch[[0, -1]]].mean())
            annotations.append(_name_above_line(name, colour, middle, int(ranks[stretch[0]])))

    y = {"title": "Rank", "range": [last_rank + 0.4, 0.3], "dtick": 1, "showgrid": False, "zeroline": False}
    title = f"{column.label}: rank against α"
    panel = alpha_chart(column, title, "", traces, y, annotations=annotations, showlegend=False, height=330)
    panel["delay"] = _CHART_DELAY_MS
    return panel


def _rank_line(alphas: Floats, ranks: Ints, name: str, line: dict[str, Any]) -> Trace:
    """Only the line's ends and corners are sent."""
    differs_from_previous = np.diff(ranks, prepend=0) != 0
    differs_from_next = np.diff(ranks, append=0) != 0
    corners = np.flatnonzero(differs_from_previous | differs_from_next)
    return {
        "x": alphas[corners].tolist(),
        "y": ranks[corners].tolist(),
        "name": name,
        "line": line,
        "mode": "lines",
        "hovertemplate": "rank %{y} at α %{x:.3f}",
    }


def _longest_level_stretch(steps: Ints, places: Ints) -> Ints:
    """The longest run of consecutive steps over which a word keeps its place."""
    breaks = (np.diff(steps) > 1) | (np.diff(places) != 0)
    return max(np.split(steps, np.flatnonzero(breaks) + 1), key=len)


def _name_above_line(name: str, colour: str, alpha: float, rank: int) -> dict[str, Any]:
    return {"x": alpha, "y": rank, "text": name, "yshift": 9, "showarrow": False, "font": {"color": colour}}
