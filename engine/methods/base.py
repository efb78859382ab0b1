"""What a method is. Pages and jobs read these descriptions, and need no change for a new method."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, Literal, Protocol

import numpy as np
from numpy.typing import NDArray

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import frequent_phrases
from kindof.engine.corpus.quotes import Quote
from kindof.engine.datasets.gold import Gold
from kindof.engine.datasets.pair_sets import Pair
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.combined.votes import Ballot, Parts, Votes
from kindof.engine.progress import Report
from kindof.engine.store.artifacts import Artifact, Facts
from kindof.engine.store.store import Store
from kindof.engine.store.tables import TableWriter

Source = Literal["corpus", "pretrained model", "lexicon", "shipped labels", "labels", "unknown"]
PAPER_ALPHAS = (0, 1 / 30, 1 / 25, 1 / 20, 1 / 15, 1 / 10, 1 / 5)


@dataclass(frozen=True)
class Alpha:
    """The final score is `raw + sign * α * log P(w)`."""

    sign: Literal[-1, 1]
    low: float
    high: float
    step: float
    default: float

    @cached_property
    def grid(self) -> Floats:
        """The slider's steps, at which runs are evaluated too."""
        even = np.arange(self.low, self.high + self.step / 2, self.step)
        steps = np.round(np.concatenate([even, PAPER_ALPHAS]), 6)
        return np.unique(steps + 0.0)  # adding zero turns -0.0 into 0.0


@dataclass(frozen=True)
class Scores:
    raw: Floats  # one for each candidate; NaN where the run has no opinion
    scored_as: str  # the term, or the word that stood in for it
    held_out: bool = False  # the term is in the validation split, and a model that never saw it answered
    parts: Parts | None = None  # if the scores are a sum of votes
    ballots: Mapping[str, Ballot] | None = None  # if the scores weigh voters' ballots: those, by method
    slopes: Floats | None = None  # what a unit of α adds to each score, if that is not ± log P(w)
    lacking: str = ""  # why a voter has yet to vote. Such scores are shown, but never stored

    @classmethod
    def empty(cls, scored_as: str, held_out: bool = False) -> "Scores":
        """How a term is read, with no candidate scored."""
        return cls(np.empty(0, np.float32), scored_as, held_out)


Answer = Scores | UnanswerableError


@dataclass(frozen=True)
class Evidence:
    summary: str
    quotes: dict[str, list[tuple[float, Quote]]]  # heading -> sentences, each with its contribution


@dataclass(frozen=True)
class Factors:
    """A matrix of raw scores, terms by candidates: `contexts @ embeddings.T + biases - own_logits[:, None]`."""

    terms: NDArray[Any]  # the most frequent first
    contexts: Floats
    own_logits: Floats
    embeddings: Floats  # in the order of the candidate table
    biases: Floats


class Voter(Protocol):
    """A run whose answers another run combines, with its α and filters pinned."""

    title: str
    voters: dict[str, "Voter"]  # its own, by method
    learnt_from: list[Source]
    looks_up_lexicon: bool
    sends: list[str]  # what it, or a voter at any depth, sends of a new term, and where

    def candidates(self) -> list[str]:
        """All that it can vote for."""

    def table(self) -> Candidates:
        """The same with their counts, singular and plural together."""

    def ballots(self, terms: Sequence[str]) -> list[Ballot]:
        """Each term's top candidates with their scores; none for a term that it cannot answer."""

    def votes(self, terms: Sequence[str]) -> list[Votes]:
        """Its votes for each term's candidates; none for a term that it cannot answer."""

    def pending(self, terms: Sequence[str]) -> dict[str, str]:
        """The terms that it has yet to vote on, since a chat model could not be asked, each with the reason."""

    def explain(self, term: str, candidate: str) -> Evidence | None:
        """Its evidence for the pair, if it has any."""

    def scored_as(self, term: str, candidate: str) -> Pair:
        """A pair that it voted for, or the words that stood in for its sides."""

    def saw_labels(self, term: str) -> bool:
        """Whether its answer comes from a model that had been told the term's hypernyms."""

    def load(self) -> None:
        """Load now what its first vote would load."""


@dataclass(frozen=True)
class Fitting:
    """What a method gets while it makes a run."""

    store: Store
    corpus: Corpus
    gold: Gold | None
    settings: Any
    folder: Path
    tables: TableWriter
    report: Report
    voters: dict[str, Voter]  # by method

    def gold_terms(self) -> list[str]:
        """The terms that the run will be evaluated on. What is slow for a term is best done now, for all at once."""
        splits = self.gold.splits.values() if self.gold else ()
        return sorted({self.corpus.term(entry.term) for split in splits for entry in split})

    def phrase_candidates(self) -> list[str]:
        """The gold set's candidate list if there is one, else the corpus's frequent phrases."""
        if self.gold and self.gold.candidates:
            return sorted(set(self.gold.as_listed_by_runs(self.gold.candidates, self.corpus).values()))
        phrases = frequent_phrases(self.corpus, min_count=3, limit=100_000)
        return [self.corpus.lemma(" ".join(self.corpus.words[list(ids)])) for ids in phrases]


@dataclass(frozen=True)
class Fitted:
    """What a method says of the run that it made. Its `candidates` table must hold `Candidates.columns()`."""

    models: dict[str, Artifact]  # shared models that it used, by role
    learnt_from: tuple[Source, ...]
    facts: Facts
    lexicon_terms: frozenset[str] = frozenset()  # words whose hypernyms it learnt from a lexicon
    labelled_terms: frozenset[str] = frozenset()  # terms whose gold hypernyms it learnt


@dataclass(frozen=True)
class Loading:
    """What a method gets to load one of its runs."""

    run: Artifact
    corpus: Corpus
    candidates: Candidates
    model: Callable[[str], Artifact]  # a shared model, by the role that `Fitted.models` gave it
    voters: dict[str, Voter]  # by method


class Scorer(ABC):
    """A run, loaded and ready for queries."""

    def __init__(self, loading: Loading) -> None:
        self.loading = loading
        self.corpus = loading.corpus

    @abstractmethod
    def score_terms(self, terms: Sequence[str]) -> list[Answer]:
        """Each term's scores, or the reason why the run knows nothing of it."""

    def score_pairs(self, pairs: Sequence[Pair]) -> Floats:
        """The raw score of each (term, candidate), whether or not that is in the candidate table.

        NaN where there is none, and throughout for a method that can only score a term's whole list.
        """
        return np.full(len(pairs), np.nan)

    def read_term(self, term: str) -> Scores:
        """How `score_pairs` read a term that it scored. `Scores.empty` will do, and spares scoring a whole list."""
        (answer,) = self.score_terms([term])
        if isinstance(answer, UnanswerableError):
            raise answer
        return answer

    def candidate_scored_as(self, candidate: str) -> str:
        """A candidate that got a score, or the words that stood in for it. Outside the table it is read as a term."""
        if candidate in self.loading.candidates.rows:
            return candidate
        return self.read_term(candidate).scored_as

    def reverse(self, row: int) -> Floats | None:
        """Roughly how well each candidate, taken as a term, has the candidate in `row` as a hypernym."""
        return None

    def explain(self, term: str, row: int) -> Evidence | None:
        """The corpus sentences behind the term's score for the candidate in `row`."""
        return None

    def factors(self) -> Factors | None:
        """All of its raw scores, if they form a low-rank matrix."""
        return None

    def load_models(self) -> None:  # noqa: B027 (most have none)
        """Load now the pretrained models that only a term without a stored answer needs."""

    def prepare(self) -> None:  # noqa: B027 (most have nothing more to load)
        """Load now what `explain` would load on first use."""


class TermByTermScorer(Scorer):
    """For a method that gains nothing from a batch."""

    @abstractmethod
    def score(self, term: str) -> Scores:
        """Raises UnanswerableError, with the reason, for a term that the run knows nothing of."""

    def score_pair(self, term: str, candidate: str) -> float:
        """NaN if there is no score. May raise UnanswerableError too."""
        return math.nan

    def score_terms(self, terms: Sequence[str]) -> list[Answer]:
        answers: list[Answer] = []
        for term in terms:
            try:
                answers.append(self.score(term))
            except UnanswerableError as reason:
                answers.append(reason)
        return answers

    def score_pairs(self, pairs: Sequence[Pair]) -> Floats:
        scores = np.full(len(pairs), np.nan)
        for row, (term, candidate) in enumerate(pairs):
            with suppress(UnanswerableError):
                scores[row] = self.score_pair(term, candidate)
        return scores


@dataclass(frozen=True)
class Described:
    """What a method and a system for pair sets both say of themselves."""

    name: str
    title: str
    explanation: str
    version: int  # raise it when the same inputs and settings would give another result
    settings: type


@dataclass(frozen=True)
class Method(Described):
    fit: Callable[[Fitting], Fitted]
    scorer: type[Scorer]
    alpha: Alpha | None = None
    # Main methods are offered first. An imported system's lists are final: no filter applies to them.
    tier: Literal["main", "baseline", "imported"] = "main"
    learns_from: tuple[Source, ...] = ("corpus",)  # at most; a run records what it did learn from
    looks_up_lexicon: bool = False  # it reads its answers straight from WordNet
    scale: tuple[float, float] | None = None  # the ends of its scores, if they are absolute
    confident_from: float | None = None  # if its scores are probabilities: a list whose best is lower is a guess
    slow: bool = False  # a term takes tenths of a second, so pages ask in the background, and long lists are jobs
    # Rough seconds on 2 cores for each piece of work, given the corpus and the settings. Methods may share a piece.
    seconds: Callable[[Corpus, Any], dict[str, float]] = lambda corpus, settings: {}
    needs: tuple[str, ...] = ()  # the methods that vote in a new run. A stored run keeps those that it recorded
    reads_gold: bool = False  # it takes a gold set: for its labels, to withhold its terms, or for its candidate list
    needs_gold: bool = False  # it cannot be built without one; set `reads_gold` too
    can_lack_voters: bool = False  # it works with any of its voters. Its setting `voters` chooses them
    needs_english: bool = False  # in another language it has nothing to say, so it is no voter there
    # The pretrained models that it uses besides those in settings marked `model`, given the settings.
    fixed_models: Callable[[Any], list[str]] = lambda settings: []
    # Settings under which it needs no pretrained model. A build falls back on them if a default model cannot be had.
    without_models: dict[str, Any] = field(default_factory=dict)
    # If it asks a chat model: given the settings, a notice of what is sent and where. Empty if nothing is sent.
    sends: Callable[[Any], str] | None = None
    # Called with the workspace's folder and the settings, when this user has given them in a build.
    when_chosen: Callable[[Path, Any], None] | None = None
    network: str = ""  # its language model, which several processes can train together
    presets: dict[str, dict[str, Any]] = field(default_factory=dict)  # name -> settings
    without_labels: dict[str, Any] = field(default_factory=dict)  # settings under which it learns from no gold labels

    @property
    def is_imported(self) -> bool:
        return self.tier == "imported"
