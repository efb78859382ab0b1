"""Consensus as a method: a run pins its voters and a copy of the shipped weights, and learns nothing itself."""

import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from importlib.resources import as_file, files

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.base import Alpha, Answer, Evidence, Fitted, Fitting, Loading, Method, Scorer, Scores, Source
from kindof.engine.methods.combined import voting
from kindof.engine.methods.consensus import answers, evidence
from kindof.engine.methods.consensus.cases import CaseReader, candidate_table
from kindof.engine.methods.consensus.features import Case, features, links
from kindof.engine.methods.consensus.meanings import KeptVectors, MeaningReader
from kindof.engine.methods.consensus.shortlist import VOTERS
from kindof.engine.models.consensus import WEIGHTS_FILE
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.defaults import SENTENCE_ENCODER
from kindof.engine.models.pretrained.transformer import load_transformer
from kindof.engine.progress import Progress
from kindof.engine.settings import setting
from kindof.engine.store import tables
from kindof.engine.store.disk import loading as loading_from


@dataclass(frozen=True)
class Settings:
    voters: str = setting("", "voters to leave out or add, as in -wordnet,+llm, or a list of all that are to vote")
    judge: bool = setting(True, "weigh the candidates' meanings too, with a sentence encoder")


def fit(fitting: Fitting) -> Fitted:
    with as_file(files("kindof.assets") / WEIGHTS_FILE) as shipped:
        shutil.copyfile(shipped, fitting.folder / WEIGHTS_FILE)
    allowed = fitting.gold.candidates if fitting.gold else None

    models = {}
    classes: list[str] = []
    if fitting.settings.judge:
        from kindof.engine.models.consensus.weights import Weights

        models["encoder"] = model_copies.ensure(fitting.store, SENTENCE_ENCODER, fitting.report)
        fitting.report(Progress("Encoding the judge's classes"))
        classes = Weights.load(fitting.folder / WEIGHTS_FILE).classes
        classes = [name for name in classes if allowed is None or name in allowed] or classes[:1]
        vectors = load_transformer(models["encoder"], "AutoModel").embed_each(classes)
        fitting.tables.append("classes", {"name": classes, "vector": vectors})

    fitting.report(Progress("Gathering the voters' candidates"))
    fitting.tables.append("candidates", candidate_table(fitting.corpus, fitting.voters.values(), classes).columns())

    # The shipped weights learnt from WordNet and from labels, though from none of the user's.
    own_sources: list[Source] = ["lexicon", "shipped labels"]
    if models:
        own_sources.append("pretrained model")
    return Fitted(models, voting.learnt_from(fitting.voters, *own_sources), {"is_closed": allowed is not None})


class ConsensusScorer(Scorer):
    def __init__(self, loading: Loading) -> None:
        from kindof.engine.models.consensus.weights import Weights

        super().__init__(loading)
        folder = loading.run.folder
        with loading_from(folder):
            self._weights = Weights.load(folder / WEIGHTS_FILE)

        meanings = None
        if "encoder" in loading.run.facts["models"]:
            classes = tables.read(folder, "FROM classes")
            names = classes["name"].tolist()
            encoder = load_transformer(loading.model("encoder"), "AutoModel")
            embed = KeptVectors(encoder.embed_each, dict(zip(names, classes["vector"], strict=True)))
            meanings = MeaningReader(self._weights.judge, embed, names, classes["vector"])
        is_closed = loading.run.facts["is_closed"]
        self._reader = CaseReader(self.corpus, loading.candidates, loading.voters, meanings, is_closed)

    def score_terms(self, terms: Sequence[str]) -> list[Answer]:
        found: dict[str, Answer] = {}
        for term in terms:
            try:
                require_words(term.split())
            except UnanswerableError as reason:
                found[term] = reason

        readable = [term for term in dict.fromkeys(terms) if term not in found]
        for case in self._reader.cases(readable):
            why_not = answers.why_unanswered(case)
            found[case.term] = UnanswerableError(why_not) if why_not else self._score(case)
        return [found[term] for term in terms]

    def explain(self, term: str, row: int) -> Evidence:
        return evidence.of_candidate(term, self.loading.candidates.candidate[row], self.loading.voters)

    def _score(self, case: Case) -> Scores:
        table = self.loading.candidates
        rows = [table.rows[candidate] for candidate in case.shortlist.candidates]
        log_odds = self._weights.log_odds(features(case, self.corpus, table), links(case))
        chances = answers.chances(case, log_odds)
        slopes: Floats = np.zeros(len(table), np.float32)
        slopes[rows] = answers.slopes(case.shortlist.candidates, table.lemma_count[rows], chances)
        return Scores(table.dense(rows, chances), case.term, ballots=case.ballots, slopes=slopes)


METHOD = Method(
    name="consensus",
    title="Consensus",
    explanation="The probability of being a true hypernym, from all the other methods' votes.",
    version=1,
    settings=Settings,
    fit=fit,
    scorer=ConsensusScorer,
    alpha=Alpha(sign=1, low=-1, high=1, step=0.05, default=0),
    learns_from=("corpus", "pretrained model", "lexicon", "shipped labels"),
    scale=(0, 1),
    confident_from=0.5,
    needs=tuple(VOTERS),
    reads_gold=True,
    can_lack_voters=True,
    fixed_models=lambda settings: [SENTENCE_ENCODER] if settings.judge else [],
    without_models={"judge": False},
    slow=True,
    seconds=lambda corpus, settings: {"Consensus": 5},
)
