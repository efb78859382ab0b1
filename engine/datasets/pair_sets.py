"""A pair set: terms and candidates with a grade or a yes or no, in a train, a validation and a test split."""

import hashlib
import json
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from kindof.engine.arrays import Bools, Floats
from kindof.engine.datasets.seeded_splits import deal
from kindof.engine.errors import KindofError
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

Pair = tuple[str, str]  # term and candidate, normalised
PairSplit = Literal["train", "validation", "test"]

SCALE = 10  # the top grade, which a yes has too
MIDDLE_GRADE = SCALE / 2  # from here up, a grade says yes
PAIR_SPLITS: tuple[PairSplit, ...] = ("train", "validation", "test")
JUDGED_SPLITS: tuple[PairSplit, ...] = ("validation", "test")
_PERCENT_OF_PAIRS: dict[PairSplit, int] = {"train": 70, "validation": 10, "test": 20}


class _Row(NamedTuple):
    term: str
    candidate: str
    gold: float
    relation: str


@dataclass(frozen=True)
class LabelledPairs:
    """One split of a pair set, or a file's pairs before they are split."""

    pairs: list[Pair]
    gold: Floats  # 0 to SCALE
    relations: list[str]  # such as "cohyp"; empty strings where the file names none
    graded: bool  # else yes or no

    def __len__(self) -> int:
        return len(self.pairs)

    @property
    def truth(self) -> Bools:
        """For yes/no pairs, whether each is a yes."""
        return self.gold > 0


class PairSet:
    """A stored pair set, loaded."""

    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.id = artifact.id
        self.graded: bool = artifact.facts["graded"]
        self.splits: dict[PairSplit, LabelledPairs] = {split: self._read(split) for split in PAIR_SPLITS}

    @property
    def judged_pairs(self) -> list[Pair]:
        """The validation pairs, then the test pairs."""
        return [*self.splits["validation"].pairs, *self.splits["test"].pairs]

    def _read(self, split: PairSplit) -> LabelledPairs:
        columns = tables.read(self.artifact.folder, "FROM pairs WHERE split = ? ORDER BY rowid", split)
        pairs = list(zip(columns["term"].tolist(), columns["candidate"].tolist(), strict=True))
        return LabelledPairs(pairs, columns["gold"], columns["relation"].tolist(), self.graded)


def texts_of(pairs: Sequence[Pair]) -> list[str]:
    """The distinct terms and candidates, sorted."""
    return sorted({text for pair in pairs for text in pair})


def training_pairs(pair_set: PairSet) -> tuple[list[Pair], Floats]:
    """The train split's pairs and gold grades, without the pairs that another split repeats."""
    train = pair_set.splits["train"]
    judged = set(pair_set.judged_pairs)
    kept = [place for place, pair in enumerate(train.pairs) if pair not in judged]
    if not kept:
        raise KindofError("The validation and test splits repeat every training pair. Add splits that differ.")
    return [train.pairs[place] for place in kept], train.gold[kept]


def split_pairs_by_seed(pairs: LabelledPairs, seed: int) -> dict[PairSplit, LabelledPairs]:
    """Divide pairs among the splits. All pairs of a term go to one split; a candidate may be in several."""
    rows = sorted(_rows(pairs))  # so that the order of the file has no say
    middle = (pairs.gold.min(initial=SCALE) + pairs.gold.max(initial=0)) / 2
    terms = [row.term for row in rows]
    classes = ["high" if row.gold > middle else "low" for row in rows]
    split_of_row = deal(terms, classes, _PERCENT_OF_PAIRS, seed)

    splits = {}
    for split in PAIR_SPLITS:
        split_rows = [row for row, dealt_to in zip(rows, split_of_row, strict=True) if dealt_to == split]
        if len({row.gold for row in split_rows}) < 2:
            raise KindofError(
                "There are too few terms to split: each of the three splits needs high and low labels, "
                "and no term may be in two. Add pairs of more terms."
            )
        splits[split] = LabelledPairs(
            pairs=[(row.term, row.candidate) for row in split_rows],
            gold=np.array([row.gold for row in split_rows], np.float64),
            relations=[row.relation for row in split_rows],
            graded=pairs.graded,
        )
    return splits


def import_pair_set(store: Store, splits: Mapping[PairSplit, LabelledPairs]) -> Artifact:
    """Store three splits as a pair set, whose id comes from their content."""
    _check_labels(splits)
    rows = [(split, *row) for split in PAIR_SPLITS for row in _rows(splits[split])]
    content = hashlib.sha256(json.dumps([splits["train"].graded, rows]).encode()).hexdigest()

    def make(draft: Draft) -> Facts:
        columns = {}
        for place, name in enumerate(("split", "term", "candidate", "gold", "relation")):
            columns[name] = [row[place] for row in rows]
        with tables.writing(draft.folder) as writer:
            writer.append("pairs", columns)
        return _facts(splits)

    return store.ensure(Spec("pairs", "import", 1, settings={"content": content}), make)


def _rows(labelled: LabelledPairs) -> list[_Row]:
    labels = zip(labelled.pairs, labelled.gold.tolist(), labelled.relations, strict=True)
    return [_Row(term, candidate, gold, relation) for (term, candidate), gold, relation in labels]


def _check_labels(splits: Mapping[PairSplit, LabelledPairs]) -> None:
    train = splits["train"]
    for split in PAIR_SPLITS:
        labelled = splits[split]
        if labelled.graded != train.graded:
            raise KindofError(
                f"The train split holds {_kind_of_labels(train)}, and the {split} split {_kind_of_labels(labelled)}. "
                "Give three files of one kind."
            )
        if len(set(labelled.gold.tolist())) < 2:
            raise KindofError(f"All pairs of the {split} split have the same label. It needs high and low ones.")


def _kind_of_labels(labelled: LabelledPairs) -> str:
    return "grades" if labelled.graded else "yes or no"


def _facts(splits: Mapping[PairSplit, LabelledPairs]) -> Facts:
    train_pairs = splits["train"].pairs
    test_pairs = splits["test"].pairs
    in_train = set(train_pairs)

    facts: Facts = {split: len(splits[split]) for split in PAIR_SPLITS}
    facts["graded"] = splits["train"].graded
    facts["lexical"] = set(texts_of(train_pairs)).isdisjoint(texts_of(test_pairs))  # the splits share no word
    facts["test_pairs_in_train"] = sum(pair in in_train for pair in test_pairs)
    return facts
