"""The part of `Workspace` that pages and reports draw from. Its calls take ids, and do not wait for jobs."""

from collections.abc import Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from kindof.app.api import columns
from kindof.app.api.comparisons import Comparisons
from kindof.app.api.querying import Querying
from kindof.engine.corpus.definitions import Definition, definitions_of_term
from kindof.engine.corpus.quotes import Quote
from kindof.engine.datasets.gold import ScorerName
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.run import Run
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text.tokens import normalise
from kindof.engine.workspace.names import Named
from kindof.jobs.plans import answers, builds

if TYPE_CHECKING:  # what a query does not need is imported on first use, so that `kindof query` starts quickly
    from kindof.app.api.taxonomies import Taxonomies


class Browsing(Querying):
    @cached_property
    def comparisons(self) -> Comparisons:
        """The calls for saved comparisons."""
        return Comparisons(self.library)

    @cached_property
    def taxonomies(self) -> "Taxonomies":
        """The calls for term lists and their taxonomies."""
        from kindof.app.api.taxonomies import Taxonomies

        return Taxonomies(self, self._progress)

    def name_of(self, kind: Named, artifact_id: str) -> str:
        """Look up what something is called.

        Args:
            kind: "corpora", "golds", "pairs", "lists" or "vectors".
            artifact_id: Its id.

        Returns:
            Its first name, or its id if it has none.
        """
        return self.library.name_of(kind, artifact_id)

    def fingerprint(self) -> object:
        """Tell cheaply whether the workspace has changed.

        Returns:
            A value that equals an earlier one until anything is added, removed or edited.
        """
        return self.library.fingerprint()

    def run_details(self, runs: Sequence[Artifact]) -> list[str]:
        """Tell runs apart that are listed together.

        Args:
            runs: The runs.

        Returns:
            For each, the least that must follow its title: its corpus, its settings or its id. Often nothing.
        """
        return columns.run_details(self.library, runs)

    def completions(self, corpus_id: str, start: str) -> list[tuple[str, int]]:
        """Suggest terms for the search box.

        Args:
            corpus_id: The corpus.
            start: What has been typed so far.

        Returns:
            The commonest words that start in this way, each with its count.
        """
        return self.library.corpus(corpus_id).completions(normalise(start))

    def definitions(self, corpus_id: str, term: str) -> list[Definition]:
        """Find what a corpus says that a term is.

        Args:
            corpus_id: The corpus.
            term: The term, in any of its forms.

        Returns:
            Its glossary entries, then the sentences that define it, the surest first.
        """
        return list(definitions_of_term(self.library.corpus(corpus_id), term))

    def supporting_sentences(self, corpus_id: str, term: str, parent: str) -> tuple[list[Quote], list[Quote]]:
        """Find sentences by which to judge whether a term is a kind of its proposed parent.

        Args:
            corpus_id: The corpus.
            term: The term.
            parent: Its proposed parent, which may be empty.

        Returns:
            Some sentences that have both, and some that have the term.
        """
        from kindof.engine.taxonomy.sentences import supporting

        corpus = self.library.corpus(corpus_id)
        return supporting(corpus, corpus.read(term), corpus.read(parent))

    def start_answers(self, run: Run, terms: Sequence[str], filters: Filters) -> str:
        """Start a job in which a slow run answers a long list. Its answers are stored, and later queries use them.

        Args:
            run: The run.
            terms: The terms.
            filters: Those that the lists will be ranked with.

        Returns:
            The job's id.
        """
        (job_id,) = self.start([answers.answer(run, terms, filters)])
        return job_id

    def start_evaluation(
        self, runs: Sequence[Artifact], gold_id: str, scorer: ScorerName | None = None
    ) -> dict[str, str]:
        """Start evaluating runs.

        Args:
            runs: The runs.
            gold_id: The gold set that is to judge them.
            scorer: By default, the gold set's own.

        Returns:
            By each run's id, the id of the run that will be judged. They differ for a run that may have seen the
            test terms, which is built again without them.
        """
        plan = builds.evaluate(self.library, runs, gold_id, scorer=scorer)
        self.start(plan.jobs)
        return dict(zip([run.id for run in runs], plan.run_ids, strict=True))

    def start_on_samples(
        self, runs: Sequence[Artifact], fractions: Sequence[float], gold_id: str, scorer: ScorerName | None = None
    ) -> None:
        """Start building runs again, with their own settings, on samples of their corpus.

        Args:
            runs: The runs.
            fractions: Each sample's share of the sentences.
            gold_id: The gold set that is to judge the new runs.
            scorer: By default, the gold set's own.
        """
        self.start(builds.build_on_samples(self.library, runs, fractions, gold_id, scorer))
