"""Chat model: what such a model says that a term is a kind of, given the subject and a few of the term's sentences.

The model answers freely, but a run's candidates are fixed. They are WordNet's nouns, the corpus's nouns and phrases,
and all that the model said while the run was made; or else a gold set's own list. An answer outside them counts as its
longest end that is among them, as "peptide hormone" for "pancreatic peptide hormone".
"""

from collections.abc import Sequence
from pathlib import Path

from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.noun_phrases import suffixes
from kindof.engine.corpus.quotes import Quote
from kindof.engine.corpus.stand_ins import require_words
from kindof.engine.errors import KindofError, PendingError, RetryableError, UnanswerableError
from kindof.engine.lexicon.hierarchy import hierarchy
from kindof.engine.methods.base import Evidence, Fitted, Fitting, Loading, Method, Scores, TermByTermScorer
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.chat import addresses, chat, prompt
from kindof.engine.models.chat.chat import Chat, Settings
from kindof.engine.models.pretrained import model_copies
from kindof.engine.progress import Progress, Report
from kindof.engine.text.heads import up_to_head
from kindof.engine.text.tokens import is_word

_ROLE = "chat model"
_TRIAL_TERM = "oak"  # asked if there is no gold set, so that a wrong address or model fails the build
_BUILD_PATIENCE = 90  # seconds, which outlast a limit on requests a minute
_QUERY_PATIENCE = 4
_MOST_WORDS = 100_000  # of the corpus, as candidates
_LONGEST_QUOTE = 600  # characters


def sends(settings: Settings) -> str:
    _require_model(settings)
    return chat.notice(settings)


def choose(workspace: Path, settings: Settings) -> None:
    _require_model(settings)
    if settings.address:
        addresses.choose(workspace, settings.address)


def _require_model(settings: Settings) -> None:
    if not settings.model:
        raise KindofError(
            f"{chat.TITLE} has no default. Give it the setting model: a name on the Hugging Face hub or a folder. "
            "For a model on a server, give the setting address too."
        )


def fit(fitting: Fitting) -> Fitted:
    settings: Settings = fitting.settings
    _require_model(settings)
    models = {}
    if not settings.address:
        models[_ROLE] = model_copies.ensure(fitting.store, settings.model, fitting.report)
    model = Chat(fitting.store.root, fitting.corpus, settings, models.get(_ROLE), _BUILD_PATIENCE)
    said = _ask_all(model, fitting.gold_terms() or [_TRIAL_TERM], fitting.report)

    fitting.report(Progress("Gathering candidates"))
    names = fitting.phrase_candidates()
    if not (fitting.gold and fitting.gold.candidates):
        words = [*fitting.corpus.words[:_MOST_WORDS].tolist(), *hierarchy().senses]
        names += filter(is_word, words)
        names += map(fitting.corpus.lemma, said)
    fitting.tables.append("candidates", Candidates.of(fitting.corpus, names).columns())
    return Fitted(models, ("corpus", "pretrained model") if settings.sentences else ("pretrained model",), {})


def _ask_all(model: Chat, terms: Sequence[str], report: Report) -> list[str]:
    """All the answers for these terms. A term that fails holds up no other, unless several do in a row."""
    said: list[str] = []
    answered = 0
    failure = None
    terms = [term for term in terms if any(map(is_word, term.split()))]
    for done, term in enumerate(terms):
        report(Progress("Asking the chat model", done, len(terms)))
        try:
            said += prompt.answers(model.reply(term))
            answered += 1
        except PendingError as error:
            failure = error
    if failure:
        raise RetryableError(
            f"{failure} {answered} of {len(terms)} replies are kept; building again asks for the rest."
        )
    return said


class ChatScorer(TermByTermScorer):
    def __init__(self, loading: Loading) -> None:
        super().__init__(loading)
        settings = Settings(**loading.run.spec.settings)
        local_model = None if settings.address else loading.model(_ROLE)
        self._chat = Chat(loading.run.root, self.corpus, settings, local_model, _QUERY_PATIENCE)

    def score(self, term: str) -> Scores:
        require_words(term.split())
        rows = list(self._answers_by_row(term, self._chat.reply(term)))
        if not rows:
            raise UnanswerableError("The chat model's reply names none of this run's candidates.")
        return Scores(self.loading.candidates.dense(rows, [1 / rank for rank in range(1, len(rows) + 1)]), term)

    def explain(self, term: str, row: int) -> Evidence:
        """A reply may repeat the corpus, so it is a quote, which not every visitor sees."""
        reply = self._chat.reply(term)
        answers_by_row = self._answers_by_row(term, reply)
        rank = list(answers_by_row).index(row) + 1
        shown = " ".join(reply.split())[-_LONGEST_QUOTE:]
        quote = Quote(*shown.partition(answers_by_row[row]), source=chat.TITLE)
        return Evidence(
            f"It is answer {rank} of the chat model's {len(answers_by_row)}.", {"Its reply": [(1 / rank, quote)]}
        )

    def _answers_by_row(self, term: str, reply: str) -> dict[int, str]:
        """The reply's answers, best first, each under the candidate that it counts as."""
        rows = self.loading.candidates.rows
        answers: dict[int, str] = {}
        for answer in prompt.answers(reply):
            name = next((name for name in _readings(answer, self.corpus) if name in rows), term)
            if name != term:
                answers.setdefault(rows[name], answer)
        return answers


def _readings(answer: str, corpus: Corpus) -> list[str]:
    """The candidates that an answer may count as, the closest first."""
    readings = []
    for phrase in [answer, answer.replace("-", " "), *suffixes(up_to_head(answer))]:
        readings += [corpus.lemma(phrase), phrase]
    return readings


METHOD = Method(
    name="llm",
    title=chat.TITLE,
    explanation="A chat model's answers, given the term, the subject and a few sentences. Scores only count the ranks.",
    version=chat.VERSION,
    settings=Settings,
    fit=fit,
    scorer=ChatScorer,
    learns_from=("corpus", "pretrained model"),
    slow=True,
    reads_gold=True,
    seconds=lambda corpus, settings: {f"{chat.TITLE} (and about 1 s for each gold term)": 15},
    sends=sends,
    when_chosen=choose,
)
