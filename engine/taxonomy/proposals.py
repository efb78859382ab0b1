"""Proposes parents for the terms that have no verdict yet: ranked options for each, then one each, without cycles."""

from typing import NamedTuple

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.taxonomy import ranker
from kindof.engine.taxonomy.features import ListFeatures
from kindof.engine.taxonomy.verdicts import Decisions, Links, ancestors, direct_parents

# More options are kept than are shown, because rejections and cycles rule some out.
_LISTED_OPTIONS = 20
_UNLISTED_OPTIONS = 15
_NONE_VOTED_FOR = 0.1  # in squared votes: the weight of an unlisted parent that no method has voted for


class Option(NamedTuple):
    parent: str
    chance: float


def rank_options(
    features: ListFeatures, corpus: Corpus, terms: list[str], decisions: Decisions, anywhere: bool
) -> dict[str, list[Option]]:
    """The possible parents of each unplaced term in `features`, the likeliest first.

    They are among `terms` or, with `anywhere`, also among the other candidates that the methods voted for.
    """
    accepted = decisions.links()
    chances = ranker.chances(features, _judgements(features, decisions, accepted))
    listed_chances = chances[:, :-1]
    unlisted_chances = chances[:, -1]
    cut = min(_LISTED_OPTIONS, features.size - 1)
    best_columns = np.argpartition(-listed_chances, cut, axis=1)[:, :_LISTED_OPTIONS]

    # "dog" and "dogs" are one parent, named as the list first has it. So are synonyms, named by their preferred term.
    first_form = {corpus.lemma(term): term for term in reversed(terms)}
    listed_lemmas = set(first_form)
    parent_names = [decisions.preferred(first_form[corpus.lemma(term)]) for term in features.terms]
    rejected = {(term, decisions.preferred(parent)) for term, parent in decisions.rejected}

    options_by_term = {}
    for row, term in enumerate(features.terms):
        if decisions.is_placed(term) or term in accepted:
            continue

        chance_of = _unlisted_parents(features, row, listed_lemmas, unlisted_chances[row]) if anywhere else {}
        columns = best_columns[row]
        for column, chance in zip(columns.tolist(), listed_chances[row, columns].tolist(), strict=True):
            parent = parent_names[column]
            chance_of[parent] = chance_of.get(parent, 0) + chance

        itself = (term, parent_names[row])
        options = [
            Option(parent, chance)
            for parent, chance in chance_of.items()
            if chance > 0 and parent not in itself and (term, parent) not in rejected
        ]
        options_by_term[term] = sorted(options, key=lambda option: (-option.chance, option.parent))
    return options_by_term


def choose(options_by_term: dict[str, list[Option]], accepted: Links) -> dict[str, Option]:
    """One option for each term. Links are taken in order of their chances, skipping any that would close a cycle."""
    likeliest_first = []
    for term, options in options_by_term.items():
        likeliest_first += [(-option.chance, term, option) for option in options]
    likeliest_first.sort()

    links = dict(accepted)
    chosen = {}
    for _, term, option in likeliest_first:
        if term not in chosen and term not in ancestors(links, option.parent):
            links[term] = [option.parent]
            chosen[term] = option
    return chosen


def _judgements(features: ListFeatures, decisions: Decisions, accepted: Links) -> ranker.Judgements:
    """The verdicts on the terms that `features` has, as the ranker takes them."""
    rows = features.rows
    right = np.zeros((features.size, features.size + 1), bool)
    wrong = np.zeros_like(right)

    for term in accepted:
        for parent in direct_parents(accepted, term):
            if term in rows and parent in rows:
                right[rows[term], rows[parent]] = True
    for term in decisions.top:
        if term in rows:
            right[rows[term], -1] = True
    for term, parent in decisions.rejected:
        if term in rows and parent in rows:
            wrong[rows[term], rows[parent]] = True
    return ranker.Judgements(right, wrong & ~right)


def _unlisted_parents(features: ListFeatures, row: int, listed_lemmas: set[str], chance: Floats) -> dict[str, float]:
    """Share out the `chance` that no listed term is the parent among unlisted candidates, by their squared votes."""
    candidates, votes = features.blended_votes(row)
    most_voted = np.argsort(-votes)[:_UNLISTED_OPTIONS]
    unlisted = [place for place in most_voted if features.candidates[candidates[place]] not in listed_lemmas]

    total = float((votes[unlisted] ** 2).sum()) + _NONE_VOTED_FOR
    return {features.candidates[candidates[place]]: float(chance * votes[place] ** 2 / total) for place in unlisted}
