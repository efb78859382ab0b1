"""Learned: hypernyms carried over from similar validation terms, re-ranked with every other method's votes.

Its score is the probability that the gold set would list the candidate. Each validation term is answered by a ranker
and a set of labels from which its whole fold is left out.
"""

from dataclasses import dataclass

import numpy as np

from kindof.engine.arrays import Floats, Ints
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.datasets.labels import Labels
from kindof.engine.errors import KindofError
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.methods.combined import blend
from kindof.engine.methods.combined.learned_features import Signals, shortlist
from kindof.engine.methods.combined.transfer import Transfer
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.transformer import Transformer
from kindof.engine.progress import Progress
from kindof.engine.settings import seed_setting, setting
from kindof.engine.store import tables

_FEWEST_TERMS = 10
_NEIGHBOURS = 3


@dataclass(frozen=True)
class Settings:
    encoder: str = setting(
        "sentence-transformers/all-mpnet-base-v2", "a sentence encoder on the hub, or its folder", model=True
    )
    folds: int = setting(5, "folds of the validation split", low=2)
    seed: int = seed_setting()


def _transfer(terms: list[str], vectors: Floats, hypernyms: list[list[str]], kept: Ints) -> Transfer:
    return Transfer([terms[row] for row in kept], vectors[kept], [hypernyms[row] for row in kept])


def fit(fitting: Fitting) -> Fitted:
    from kindof.engine.methods.combined import reranker

    corpus, settings = fitting.corpus, fitting.settings
    labels = Labels(fitting.gold, corpus, len(corpus.words), settings.folds, settings.seed)
    answers: dict[str, dict[str, None]] = {}
    for entry in labels.training:
        answers.setdefault(corpus.lemma(entry.term), {}).update(dict.fromkeys(entry.hypernyms))
    terms = [term for term in answers if answers[term]]
    if len(terms) < _FEWEST_TERMS:
        raise KindofError(
            f"Learned needs {_FEWEST_TERMS} validation terms that are not test terms; there are {len(terms)}."
        )
    hypernyms, folds = [list(answers[term]) for term in terms], np.array([labels.fold_of[term] for term in terms])

    model = model_copies.ensure(fitting.store, settings.encoder, fitting.report)
    encoder, signals = Transformer(model, "AutoModel"), []
    for start in range(0, len(terms), 25):
        fitting.report(Progress("Asking the other methods", start, len(terms)))
        batch = terms[start : start + 25]
        embedded = encoder.embed([encoder.shortened(term) for term in batch])
        signals += [Signals.of(term, vector, fitting.inputs) for term, vector in zip(batch, embedded, strict=True)]
    vectors = np.array([one.vector for one in signals])

    rankers = []
    for fold in range(settings.folds + 1):  # fold 0 holds nothing out
        fitting.report(Progress("Training the ranker", fold, settings.folds + 1))
        kept = np.flatnonzero(folds != fold)
        transfer = _transfer(terms, vectors, hypernyms, kept)
        lists = [shortlist(signals[row], transfer, place) for place, row in enumerate(kept)]
        right = [name in answers[terms[row]] for row, (names, _) in zip(kept, lists, strict=True) for name in names]
        rankers.append(reranker.train(np.vstack([features for _, features in lists]), np.array(right), settings.seed))
    reranker.save_rerankers(rankers, fitting.folder)

    fitting.tables.append("labels", {"term": terms, "vector": vectors, "hypernyms": hypernyms, "fold": folds})
    names = [name for run in fitting.inputs.values() for name in run.names()] + [h for row in hypernyms for h in row]
    fitting.tables.append("candidates", Candidates.of(corpus, names).columns())
    learnt_from = blend.learnt_through(fitting.inputs, "pretrained model", "labels")
    return Fitted({"encoder": model}, learnt_from, {"terms": len(terms)}, labelled_terms=frozenset(terms))


class Ranker(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        from kindof.engine.methods.combined.reranker import load_rerankers

        super().__init__(loading)
        terms, self._vectors, hypernyms, self._folds = tables.read(loading.run.folder, "FROM labels").values()
        self._terms, self._hypernyms = terms.tolist(), [names.tolist() for names in hypernyms]
        self._fold_of = dict(zip(self._terms, self._folds.tolist(), strict=True))
        folds = range(loading.run.spec.settings["folds"] + 1)
        kept = (np.flatnonzero(self._folds != fold) for fold in folds)
        self._transfers = [_transfer(self._terms, self._vectors, self._hypernyms, rows) for rows in kept]
        self._rankers = load_rerankers(loading.run.folder, len(folds))
        self._encoder = Transformer(loading.model("encoder"), "AutoModel")
        self._rows = loading.candidates.rows
        for run in loading.inputs.values():
            run.load()

    def score(self, term: str) -> Scores:
        require_words(term.split())
        fold = self._fold_of.get(self.corpus.lemma(term), 0)
        names, features = shortlist(Signals.of(term, self._vector(term), self.loading.inputs), self._transfers[fold])
        raw = np.full(len(self._rows), np.nan, np.float32)
        raw[[self._rows[name] for name in names]] = self._rankers[fold].probabilities(features)
        return Scores(raw, term, held_out=fold > 0)

    def explain(self, term: str, row: int) -> Evidence:
        name, fold = self.loading.candidates.candidate[row], self._fold_of.get(self.corpus.lemma(term), 0)
        closest = np.argsort(-self._vectors @ self._vector(term), kind="stable")
        alike = [self._terms[one] for one in closest if self._folds[one] != fold and name in self._hypernyms[one]]
        places = {method: list(run.top(term, blend.DEPTH)) for method, run in self.loading.inputs.items()}
        ranks = [f"{method} {listed.index(name) + 1}" for method, listed in places.items() if name in listed]
        summary = f"Validation terms with this hypernym: {len(alike):,}"
        summary += f", the closest being {', '.join(alike[:_NEIGHBOURS])}." if alike else "."
        return Evidence(f"{summary} Its rank under the other methods: {', '.join(ranks) or 'none'}.", {})

    def _vector(self, term: str) -> Floats:
        known = term in self._fold_of
        vector: Floats = (
            self._vectors[self._terms.index(term)] if known else self._encoder.embed([self._encoder.shortened(term)])[0]
        )
        return vector


METHOD = Method(
    name="learned",
    title="Learned",
    explanation="The chance of being right, learnt from a gold set and the other methods.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=Ranker,
    learns_from=("corpus", "pretrained model", "lexicon", "labels"),
    scale=(0, 1),
    needs=blend.WITH_WORDNET.needs,
    reads_gold=True,
    needs_gold=True,
    download="440 MB",
    seconds=lambda corpus, settings: {"Learned": 90},
)
