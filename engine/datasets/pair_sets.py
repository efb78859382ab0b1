"""A pair set: terms and candidates with a grade or a yes or no, in a train, a validation and a test split."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.datasets.seeded_splits import deal
from kindof.engine.errors import KindofError
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Draft, Facts, Spec, Store

SCALE = 10  # the top grade, which a yes has too
PairSplit = Literal["train", "validation", "test"]
PAIR_SPLITS: tuple[PairSplit, ...] = ("train", "validation", "test")
JUDGED_SPLITS = PAIR_SPLITS[1:]
_SHARES: dict[PairSplit, int] = {"train": 70, "validation": 10, "test": 20}
Pair = tuple[str, str]  # term and candidate, normalised


@dataclass(frozen=True)
class LabelledPairs:
    pairs: list[Pair]
    gold: Floats  # 0 to SCALE
    relations: list[str]  # such as "cohyp"; empty strings where the file names none
    graded: bool  # else yes or no

    def __len__(self) -> int:
        return len(self.pairs)


class PairSet:
    def __init__(self, artifact: Artifact) -> None:
        self.artifact, self.id = artifact, artifact.id
        self.graded: bool = artifact.facts["graded"]
        self.splits: dict[PairSplit, LabelledPairs] = {}
        for split in PAIR_SPLITS:
            rows = tables.read(artifact.folder, "FROM pairs WHERE split = ? ORDER BY rowid", split)
            pairs = list(zip(rows["term"].tolist(), rows["candidate"].tolist(), strict=True))
            self.splits[split] = LabelledPairs(pairs, rows["gold"], rows["relation"].tolist(), self.graded)

    @property
    def judged_pairs(self) -> list[Pair]:
        return [pair for split in JUDGED_SPLITS for pair in self.splits[split].pairs]


def texts_of(pairs: Sequence[Pair]) -> list[str]:
    return sorted({text for pair in pairs for text in pair})


def split_pairs_by_seed(pairs: LabelledPairs, seed: int) -> dict[PairSplit, LabelledPairs]:
    """All pairs of a term go to one split. A candidate may be in several."""
    rows = sorted(zip(pairs.pairs, pairs.gold.tolist(), pairs.relations, strict=True))
    middle = (pairs.gold.min(initial=SCALE) + pairs.gold.max(initial=0)) / 2
    classes = ["high" if gold > middle else "low" for _, gold, _ in rows]
    dealt = deal([term for (term, _), _, _ in rows], classes, _SHARES, seed)
    splits = {}
    for split in PAIR_SPLITS:
        part = [row for row, to in zip(rows, dealt, strict=True) if to == split]
        if len({gold for _, gold, _ in part}) < 2:
            raise KindofError(
                "There are too few terms to split: each of the three splits needs high and low labels, "
                "and no term may be in two. Add pairs of more terms."
            )
        kept, gold, relations = zip(*part, strict=True)
        splits[split] = LabelledPairs(list(kept), np.array(gold, np.float64), list(relations), pairs.graded)
    return splits


def import_pairs(store: Store, splits: Mapping[PairSplit, LabelledPairs]) -> Artifact:
    graded = splits["train"].graded
    for split in PAIR_SPLITS:
        if splits[split].graded != graded:
            kinds = ["yes or no", "grades"]
            raise KindofError(
                f"The train split holds {kinds[graded]}, and the {split} split {kinds[not graded]}. "
                "Give three files of one kind."
            )
        if len(set(splits[split].gold.tolist())) < 2:
            raise KindofError(f"All pairs of the {split} split have the same label. It needs high and low ones.")
    rows = [
        (split, *pair, gold, relation)
        for split, part in ((split, splits[split]) for split in PAIR_SPLITS)
        for pair, gold, relation in zip(part.pairs, part.gold.tolist(), part.relations, strict=True)
    ]
    train, test = splits["train"].pairs, splits["test"].pairs

    def make(draft: Draft) -> Facts:
        columns = map(list, zip(*rows, strict=True))
        with tables.writing(draft.folder) as writer:
            writer.append("pairs", dict(zip(("split", "term", "candidate", "gold", "relation"), columns, strict=True)))
        sizes: Facts = {split: len(splits[split]) for split in PAIR_SPLITS}
        trained_on = set(train)
        return sizes | {
            "graded": graded,
            "lexical": set(texts_of(train)).isdisjoint(texts_of(test)),
            "test_pairs_in_train": sum(pair in trained_on for pair in test),
        }

    content = hashlib.sha256(json.dumps([graded, rows]).encode()).hexdigest()
    return store.ensure(Spec("pairs", "import", 1, settings={"content": content}), make)


def training_pairs(pair_set: PairSet) -> tuple[list[Pair], Floats]:
    """The train split without the pairs that another split repeats."""
    train, judged = pair_set.splits["train"], set(pair_set.judged_pairs)
    kept = np.array([pair not in judged for pair in train.pairs])
    if not kept.any():
        raise KindofError("The validation and test splits repeat every training pair. Add splits that differ.")
    return [pair for pair in train.pairs if pair not in judged], train.gold[kept]
