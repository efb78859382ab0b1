"""From a list's concepts to a shortlist for each term that is to be placed."""

from collections.abc import Mapping, Sequence

import torch
from torch import Tensor

from kindof.engine.progress import Progress, Report
from kindof.engine.taxonomy.placement import groups, reasons
from kindof.engine.taxonomy.placement.clues import COLUMNS, Said
from kindof.engine.taxonomy.placement.features import Cases
from kindof.engine.taxonomy.placement.placing import Placer, Ranked
from kindof.engine.taxonomy.placement.ranker import Weights
from kindof.engine.taxonomy.placement.shortlist_store import Shortlist

_PARENTS = 12  # more are kept than are shown, because rejections and cycles rule some out
_NEIGHBOURS = 12
_SHARPNESS = 12  # how much more a nearer neighbour counts
# The share of terms with no listed parent, above which groups are proposed. A thesaurus has about 0.2, a glossary more.
_LACKS_GROUPS = 0.42
_LACKS_DEFINED_GROUPS = 0.2  # if most terms have definitions, which name their groups reliably
_TELLING = 0.2  # a clue or a neighbours' vote that is given as a reason is at least this strong


def propose(
    placer: Placer,
    finder: groups.GroupFinder,
    weights: Weights,
    terms: Sequence[str],
    said: Mapping[int, Said],
    report: Report,
) -> list[Shortlist]:
    """The occurrences are left at -1. `said` is by row."""
    rows = torch.tensor([placer.row_of[term] for term in terms])
    done = 0

    def count(_: int, cases: Cases) -> None:
        nonlocal done
        done += len(cases.candidates)
        report(Progress("Ranking parents", done // placer.rounds, len(terms)))

    ranked = placer.rank(rows, weights, count, placer.rounds)
    chances, places = ranked.chances.topk(_PARENTS)
    parents = ranked.candidates.gather(1, places)
    nearness = (_SHARPNESS * ranked.neighbours.cosines.mean(-1)).softmax(1)[:, :_NEIGHBOURS]
    bits = _reasons(placer, rows, parents, ranked, nearness)

    report(Progress("Looking for missing groups"))
    group_chances = {row: finder.chances(row, said.get(row, Said()), weights.groups.numpy()) for row in rows.tolist()}
    unlisted = (1 - ranked.chances.sum(1)).clamp(min=1e-6)
    needed = chances[:, 0] / unlisted
    group_of = {}
    if _lacks_groups(placer, unlisted):
        group_of = groups.gathering(group_chances, dict(zip(rows.tolist(), needed.tolist(), strict=True)))

    ids = list(placer.row_of)
    shortlists = []
    for place, row in enumerate(rows.tolist()):
        is_real = chances[place] > 0
        shortlist = Shortlist(
            term=ids[row],
            occurrences=-1,
            parents=[ids[parent] for parent in parents[place, is_real].tolist()],
            chances=chances[place, is_real].tolist(),
            reasons=bits[place, is_real].tolist(),
            unlisted=float(unlisted[place]),
            groups=list(group_chances[row]),
            group_chances=list(group_chances[row].values()),
            group=group_of.get(row, ""),
            neighbours=[ids[near] for near in ranked.neighbours.rows[place, :_NEIGHBOURS].tolist()],
            nearness=nearness[place].tolist(),
        )
        shortlists.append(shortlist)
    return shortlists


def _lacks_groups(placer: Placer, unlisted: Tensor) -> bool:
    wordings = placer.profiles.wordings
    is_defined = 2 * sum(bool(wording.definition) for wording in wordings) > len(wordings)
    least_share = _LACKS_DEFINED_GROUPS if is_defined else _LACKS_GROUPS
    return not placer.is_mostly_linked and bool(unlisted.mean() > least_share)


def _reasons(placer: Placer, rows: Tensor, parents: Tensor, ranked: Ranked, nearness: Tensor) -> Tensor:
    """(terms, parents) bits."""
    near = ranked.neighbours.rows[:, None, :_NEIGHBOURS]
    votes = (ranked.links.between(near, parents[..., None]) * nearness[:, None]).sum(-1)
    bits = (votes >= _TELLING) * reasons.SIMILAR_TERMS

    clues = placer.profiles.clues.between(rows[:, None], parents)
    for place, names in enumerate(reasons.CLUES_BY_REASON.values()):
        bits += (clues[..., [COLUMNS[name] for name in names]].amax(-1) >= _TELLING) * (1 << place)
    return bits
