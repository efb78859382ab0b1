"""A domain's voters, built in this process, with their ballots kept on disk."""

import json

from kindof.engine.methods.combined.votes import Ballot
from kindof.engine.methods.consensus.shortlist import VOTERS
from kindof.engine.progress import silent
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.voters import VotingRun
from kindof.jobs.plans import actions, builds


class KeptVoter:
    def __init__(self, run, filters, folder):
        self._voter = VotingRun(run, filters)
        self._path = folder / f"{run.id}.json"
        kept = json.loads(self._path.read_text()) if self._path.exists() else {}
        self._ballots = {term: Ballot(*fields) for term, fields in kept.items()}
        self._saved = len(kept)
        self.table = self._voter.table

    def ballots(self, terms):
        new_terms = [term for term in terms if term not in self._ballots]
        self._ballots.update(zip(new_terms, self._voter.ballots(new_terms), strict=True))
        return [self._ballots[term] for term in terms]

    def save(self):
        if len(self._ballots) > self._saved:
            self._path.write_text(json.dumps(self._ballots))
            self._saved = len(self._ballots)


def build(workspace, corpus, methods, gold=None):
    """The methods' runs, by name."""
    library = workspace.library
    corpus_id = library.resolve("corpora", corpus)
    gold_id = library.resolve("golds", gold) if gold else None
    plan = builds.build(library, corpus_id, methods, gold_id, {})
    for job in plan.jobs:
        actions.make_run(workspace.path, silent, **{**job.stages[0].arguments, "gold_id": None})
    return {run.name: run for run in map(library.run, plan.run_ids)}


def voters_of(workspace, domain, folder, methods=tuple(VOTERS)):
    """The domain's corpus, its voters, and the candidates that it allows, if it has a list."""
    library = workspace.library
    if domain.name not in library.names("corpora"):
        workspace.add_corpus(domain.name, domain.text, subject=domain.subject)
    gold = _closed_gold(workspace, domain, folder) if domain.candidates else None
    allowed = library.gold(library.resolve("golds", gold)).candidates if gold else None

    runs = build(workspace, domain.name, methods, gold)
    voters = {method: KeptVoter(runs[method], Filters(allowed=allowed), folder) for method in methods}
    for voter in voters.values():
        corpus = runs[methods[0]].corpus
        voter.ballots([corpus.term(labelled.term) for labelled in domain.terms])
        voter.save()
    return corpus, voters, allowed


def _closed_gold(workspace, domain, folder):
    if domain.gold:
        return domain.gold
    path = folder / f"{domain.name}.tsv"
    path.write_text(
        "".join("\t".join([labelled.term, *labelled.hypernyms]) + "\n" for labelled in domain.terms), "utf-8"
    )
    if domain.name not in workspace.library.names("golds"):
        workspace.add_gold(domain.name, split=path, candidates=domain.candidates, scorer="semeval")
    return domain.name
