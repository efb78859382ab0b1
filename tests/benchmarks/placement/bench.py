"""Sets up placing for a task in this process, with the encoder's vectors and the corpora's votes kept on disk."""

import json
from dataclasses import asdict, replace
from functools import cache

import domains
import tasks
import torch
import voters
from encoder import KeptEncoder
from subtrees import subtree

from kindof.app.api import Workspace
from kindof.engine.methods.combined.votes import cast
from kindof.engine.methods.consensus import answers
from kindof.engine.methods.consensus.cases import CaseReader, candidate_table
from kindof.engine.methods.consensus.features import features, links
from kindof.engine.methods.consensus.meanings import MeaningReader
from kindof.engine.models.consensus.judge import Judge
from kindof.engine.models.consensus.weights import Weights as ConsensusWeights
from kindof.engine.runs.filters import Filters
from kindof.engine.taxonomy.placement.clues import Said
from kindof.engine.taxonomy.placement.gathering import said_by
from kindof.engine.taxonomy.placement.groups import GroupFinder
from kindof.engine.taxonomy.placement.placing import Placer
from kindof.engine.taxonomy.placement.profiles import Profiles

QUICK_METHODS = ("patterns", "cloze", "lm-measure", "clogp")


class Bench:
    def __init__(self, data, folder):
        self.data = data
        self.folder = folder
        self.workspace = Workspace(folder / "ws", progress=False)
        self.embed = KeptEncoder(self.workspace.library.store, folder / "vectors.npz")
        self.consensus = ConsensusWeights.shipped()

    def placer(self, task, generality):
        said = {row: task.said[concept.id] for row, concept in enumerate(task.concepts) if concept.id in task.said}
        judge = self._judge(task.subject) if task.wordnet else None
        profiles = Profiles(task.concepts, said, self.embed if task.encoder else None, judge, generality, task.wordnet)
        return Placer(task.concepts, profiles, task.truth.keys(), {})

    def finder(self, task, placer):
        classes = self.consensus.classes
        return GroupFinder(placer.profiles, classes, self.embed(classes), task.wordnet)

    def subtree(self, root):
        """With what Patterns and Cloze say on the general corpus."""
        corpus, kept_voters = self._wikipedia()
        task = tasks.of_parents(root, subtree(root, corpus))
        said = {}
        for term in task.truth:
            ballots = {method: voter.ballots([corpus.term(term)])[0] for method, voter in kept_voters.items()}
            said[term] = Said(_fused(ballots))
        for voter in kept_voters.values():
            voter.save()
        return replace(task, said=said)

    def glossaries(self, subject):
        """Each of the subject's glossaries, and all as one, as a task and its labels by term."""
        domain = domains.subject(subject, self.data, self.folder)
        said = self.said(domain)
        parts = [domains.read_labels(domains.LABELS / f"{part}.tsv") for part in domains.SUBJECTS[subject]]
        for labelled in [*parts, domain.terms][: len(parts) + (len(parts) > 1)]:
            task = replace(tasks.glossary(subject, labelled), said=said, subject=subject)
            yield task, {term.term: term.hypernyms for term in labelled}

    def said(self, domain):
        """What the domain's corpus says of each of its terms."""
        path = self.folder / f"said-{domain.name}.json"
        if not path.exists():
            corpus, kept_voters, _ = voters.voters_of(self.workspace, domain, self.folder)
            classes = self.consensus.classes
            table = candidate_table(corpus, kept_voters.values(), classes)
            meanings = MeaningReader(self._judge(domain.name), self.embed, classes, self.embed(classes))
            reader = CaseReader(corpus, table, kept_voters, meanings, is_closed=False)
            said = {}
            for labelled in domain.terms:
                (case,) = reader.cases([corpus.term(labelled.term)])
                chances = answers.chances(case, self.consensus.log_odds(features(case, corpus, table), links(case)))
                best_first = sorted(zip(case.shortlist.candidates, chances.tolist(), strict=True), key=lambda x: -x[1])
                said[labelled.term] = asdict(Said(_fused(case.ballots), dict(best_first)))
            path.write_text(json.dumps(said))
        return {term: Said(**fields) for term, fields in json.loads(path.read_text()).items()}

    @cache  # noqa: B019 (there is one bench)
    def _judge(self, subject):
        """One that has not seen the subject's labels."""
        path = self.folder / f"judge-{subject}.pt"
        if subject is None or not path.exists():
            return self.consensus.judge
        judge = Judge(self.consensus.judge.width)
        judge.load_state_dict(torch.load(path))
        return judge.eval().requires_grad_(False)

    @cache  # noqa: B019
    def _wikipedia(self):
        if "wikipedia" not in self.workspace.names("corpora"):
            self.workspace.add_corpus("wikipedia", self.data / "corpora" / "general.txt.gz")
        runs = voters.build(self.workspace, "wikipedia", ("patterns", "cloze"))
        kept_voters = {method: voters.KeptVoter(run, Filters(), self.folder) for method, run in runs.items()}
        return runs["cloze"].corpus, kept_voters


def _fused(ballots):
    return said_by({method: cast(method, ballots[method]) for method in QUICK_METHODS if method in ballots})
