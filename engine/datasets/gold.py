"""A gold set: terms with known hypernyms, in a validation split and a test split.

A judged one, made from an analyst's ticks, differs in two ways. It knows which candidates are wrong, and takes others
for unknown. And it has too few terms to halve: all are validation terms, and test figures are cross-validated on them.
"""

import hashlib
import json
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import astuple, dataclass
from typing import Any, Literal

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.datasets.gold_files import Entry
from kindof.engine.datasets.matching import AnyCase, AnySpelling, corpus_spellings, match_key
from kindof.engine.datasets.seeded_splits import deal
from kindof.engine.errors import KindofError
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store

Split = Literal["validation", "test"]
SPLITS: tuple[Split, ...] = ("validation", "test")

# How answers are measured against a gold set: as SemEval-2018 Task 9 does, or with the textbook metrics.
ScorerName = Literal["semeval", "textbook"]
SCORER_NAMES: tuple[ScorerName, ...] = ("semeval", "textbook")


class Gold:
    """A stored gold set, with its entries loaded. Its scorer decides which spellings count as the same hypernym."""

    def __init__(self, artifact: Artifact) -> None:
        self.artifact = artifact
        self.id = artifact.id
        self.from_wordnet: bool = artifact.spec.settings["from_wordnet"]
        self.own_scorer: ScorerName = artifact.spec.settings.get("scorer", "semeval")  # it tunes α
        self.scorer = self.own_scorer  # another in a copy from `scored_by`
        self.has_candidates: bool = artifact.facts["candidates"] > 0
        self.is_judged = "ticks" in artifact.spec.settings
        self._candidates: dict[ScorerName, frozenset[str]] = {}  # read on first use, and shared with copies

        self.splits: dict[Split, list[Entry]] = {split: [] for split in SPLITS}
        columns = tables.read(artifact.folder, "FROM entries")
        rows = zip(columns["split"], columns["term"], columns["kind"], columns["hypernyms"], strict=True)
        for split, term, kind, hypernyms in rows:
            self.splits[split].append(Entry(term, kind, tuple(hypernyms)))

        # A term that is in both splits is found in the test split, which comes last.
        self._by_term = {entry.term: (split, entry) for split, entry in entries_with_splits(self.splits)}

        self.wrong: dict[str, list[str]] = {}  # by term, the candidates that were judged wrong
        if self.is_judged:
            columns = tables.read(artifact.folder, "FROM wrong")
            for term, candidate in zip(columns["term"], columns["candidate"], strict=True):
                self.wrong.setdefault(term, []).append(candidate)

    def terms_label(self, split: Split) -> str:
        """What a figure on this split is about, such as "30 judged terms"."""
        if self.is_judged:
            return f"{len(self.splits['validation']):,} judged terms"
        return f"{len(self.splits[split]):,} {split} terms"

    def scored_by(self, scorer: ScorerName | None) -> "Gold":
        """The same gold set under this scorer. None stands for its own."""
        gold = copy(self)
        gold.scorer = scorer or self.own_scorer
        return gold

    def key(self, hypernym: str) -> str:
        """What the spellings that count as this hypernym have in common."""
        return match_key(hypernym) if self.scorer == "textbook" else hypernym.lower()

    def is_among(self, candidate: str, hypernyms: Iterable[str]) -> bool:
        """Whether the scorer takes a candidate for one of these hypernyms."""
        return self.key(candidate) in map(self.key, hypernyms)

    def as_listed_by_runs(self, hypernyms: Iterable[str], corpus: Corpus) -> dict[str, str]:
        """For each hypernym, the spelling that runs on the corpus should learn and offer."""
        if self.scorer == "textbook":
            return corpus_spellings(hypernyms, corpus)
        return {hypernym: hypernym for hypernym in hypernyms}

    @property
    def candidates(self) -> frozenset[str] | None:
        """The only answers allowed, if the gold set lists them."""
        if not self.has_candidates:
            return None
        if self.scorer not in self._candidates:
            listed = tables.read(self.artifact.folder, "FROM candidates")["candidate"].tolist()
            self._candidates[self.scorer] = AnySpelling(listed) if self.scorer == "textbook" else AnyCase(listed)
        return self._candidates[self.scorer]

    def find(self, *forms: str) -> tuple[Split, Entry] | None:
        """The split and the entry of a term, under the first of its forms that the gold set has."""
        for form in forms:
            if form.lower() in self._by_term:
                return self._by_term[form.lower()]
        return None


@dataclass(frozen=True)
class Judged:
    """What a judged gold set is made of."""

    entries: Sequence[Entry]
    wrong: Mapping[str, Sequence[str]]  # by term
    journal: str  # of the ticks

    @property
    def splits(self) -> dict[Split, Sequence[Entry]]:
        return {"validation": self.entries, "test": []}

    @property
    def spec(self) -> Spec:
        content = _content_hash(entries_with_splits(self.splits), self.wrong)
        settings = {"content": content, "from_wordnet": False, "scorer": "textbook", "ticks": self.journal}
        return Spec("golds", "import", 1, settings=settings)


def scorer_name(name: str) -> ScorerName:
    """The name itself, once it is known to be a scorer's."""
    for known in SCORER_NAMES:
        if name == known:
            return known
    raise KindofError(f"There is no scorer {name!r}. Choose {' or '.join(SCORER_NAMES)}.")


def entries_with_splits(splits: Mapping[Split, Sequence[Entry]]) -> list[tuple[Split, Entry]]:
    """Every entry with the name of its split, the validation split first."""
    rows: list[tuple[Split, Entry]] = []
    for split in SPLITS:
        rows += [(split, entry) for entry in splits[split]]
    return rows


def in_both_splits(splits: Mapping[Split, Sequence[Entry]]) -> list[str]:
    """The validation terms that are test terms too, under any spelling."""
    test_keys = {match_key(entry.term) for entry in splits["test"]}
    return sorted({entry.term for entry in splits["validation"] if match_key(entry.term) in test_keys})


def split_by_seed(entries: Sequence[Entry], seed: int) -> dict[Split, list[Entry]]:
    """Give each split about half of the concepts, half of the entities and half of the terms without hypernyms."""
    ordered = sorted(entries, key=astuple)
    terms = [entry.term for entry in ordered]
    classes = [entry.kind if entry.hypernyms else "" for entry in ordered]
    equal_shares = dict.fromkeys(SPLITS, 1)

    splits: dict[Split, list[Entry]] = {split: [] for split in SPLITS}
    for entry, split in zip(ordered, deal(terms, classes, equal_shares, seed), strict=True):
        splits[split].append(entry)

    if not all(_has_hypernyms(splits[split]) for split in SPLITS):
        raise KindofError("There are too few terms to split: each half needs one with a hypernym. Add more terms.")
    return splits


def import_gold(
    store: Store,
    splits: Mapping[Split, Sequence[Entry]],
    candidates: Sequence[str] = (),
    from_wordnet: bool = False,
    scorer: str = "semeval",
    **origin: str,
) -> Artifact:
    """Store a gold set, under an id made from its content.

    `candidates` are the only answers allowed; with none, any is. `from_wordnet` says that the hypernyms were taken
    from WordNet, which makes methods that look them up there circular. `scorer` measures runs on it unless another is
    asked for. `origin` is recorded among its settings.
    """
    for split in SPLITS:
        if not _has_hypernyms(splits[split]):
            raise KindofError(f"The {split} split has no term with a hypernym.")
    rows = entries_with_splits(splits)
    allowed = sorted(set(candidates))

    def make(draft: Draft) -> Facts:
        with tables.writing(draft.folder) as writer:
            return _write(writer, splits, allowed)

    settings = {"content": _content_hash(rows, allowed), "from_wordnet": from_wordnet, **origin}
    if scorer_name(scorer) != "semeval":  # in format 1, a gold set without the setting is SemEval's
        settings["scorer"] = scorer
    return store.ensure(Spec("golds", "import", 1, settings=settings), make)


def import_judged(store: Store, judged: Judged) -> Artifact:
    def make(draft: Draft) -> Facts:
        pairs = [(term, candidate) for term, candidates in judged.wrong.items() for candidate in candidates]
        columns = {"term": [term for term, _ in pairs], "candidate": [candidate for _, candidate in pairs]}
        with tables.writing(draft.folder) as writer:
            writer.append("wrong", columns)
            return _write(writer, judged.splits, allowed=[])

    return store.ensure(judged.spec, make)


def _write(writer: tables.TableWriter, splits: Mapping[Split, Sequence[Entry]], allowed: list[str]) -> Facts:
    rows = entries_with_splits(splits)
    columns = {
        "split": [split for split, _ in rows],
        "term": [entry.term for _, entry in rows],
        "kind": [entry.kind for _, entry in rows],
        "hypernyms": [entry.hypernyms for _, entry in rows],
    }
    writer.append("entries", columns)
    writer.append("candidates", {"candidate": allowed})
    return {
        "validation": len(splits["validation"]),
        "test": len(splits["test"]),
        "candidates": len(allowed),
        "in_both_splits": in_both_splits(splits),
    }


def _has_hypernyms(entries: Sequence[Entry]) -> bool:
    return any(entry.hypernyms for entry in entries)


def _content_hash(rows: list[tuple[Split, Entry]], candidates: Any) -> str:
    plain_rows = [(split, entry.term, entry.kind, entry.hypernyms) for split, entry in rows]
    content = json.dumps([plain_rows, candidates])
    return hashlib.sha256(content.encode()).hexdigest()
