"""The accuracy of placing, as docs/placing.md reports it.

Usage: python tests/benchmarks/placement/figures.py DATA FOLDER [--validation] [PART...]
The parts are leaves, subtrees, branches and glossaries.
FOLDER is as for fit.py. With --validation it takes the leaves, subtrees and terms on which settings are chosen.
"""

import random
import sys
from dataclasses import replace
from pathlib import Path

sys.path.append(str(Path(__file__).parents[1] / "consensus"))

import domains
import numpy as np
import tasks
from bench import Bench
from subtrees import FOR_FITTING, HELD_OUT

from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.evaluation.informative import is_right
from kindof.engine.progress import silent
from kindof.engine.taxonomy.placement import proposing, tuning
from kindof.engine.taxonomy.placement.proposer import LEAST_CHANCE, Proposer, Reviewed
from kindof.engine.taxonomy.placement.ranker import Weights
from kindof.engine.taxonomy.placement.wording import words

SURE = 0.8
VERDICTS = (50, 100)


def proposer(bench, task):
    weights = Weights.shipped()
    generality = weights.generality

    def placer_of(concepts):
        return bench.placer(replace(task, concepts=concepts), generality)

    placer = placer_of(task.concepts)
    if placer.is_mostly_linked:
        are_bare = tuning.lack_definitions(task.concepts, placer, list(task.truth))
        weights = weights.tuned(tuning.examples(task.concepts, placer, placer_of, are_bare))
    said = {placer.row_of[term]: found for term, found in task.said.items() if term in placer.row_of}
    return Proposer(proposing.propose(placer, bench.finder(task, placer), weights, list(task.truth), said, silent))


def options(found, accepted=None):
    return found.options(found.terms, Reviewed(accepted or {}, set(), lambda name: name), anywhere=False)


def first_parents(options_by_term):
    """None where a term is left unplaced."""
    firsts = {term: found[0] for term, found in options_by_term.items() if found and found[0].chance >= LEAST_CHANCE}
    return {term: firsts[term].parent if term in firsts else None for term in options_by_term}


def leaves(bench, validation):
    for name in tasks.VOCABULARIES:
        concepts = tasks.vocabulary(bench.data, name)
        hidden = tasks.fifth_of_leaves(concepts, seed=0)
        if validation:
            concepts = tasks.without(concepts, hidden)
            hidden = tasks.fifth_of_leaves(concepts, seed=1)
        for variant in ("with definitions", "names only", "no encoder")[: 1 if validation else 3]:
            task = tasks.hiding(name, concepts, hidden, names_only=variant == "names only")
            found = options(proposer(bench, replace(task, encoder=variant != "no encoder")))
            right = np.array([parent in task.truth[term] for term, parent in first_parents(found).items()])
            in_five = np.mean([any(option.parent in task.truth[term] for option in found[term][:5]) for term in found])
            is_sure = np.array([best.chance >= SURE for best, *_ in found.values()])
            print(
                f"{name}, {len(found)} leaves, {variant}: first {right.mean():.1%}, among five {in_five:.1%}; "
                f"{is_sure.mean():.0%} at {SURE} or more, of which {right[is_sure].mean():.1%} right",
                flush=True,
            )


def accuracy(task, found, terms):
    parents = first_parents(found)
    return np.mean([parents[term] in (task.truth[term] or {None}) for term in terms])


def subtrees(bench, validation):
    """An analyst takes the surest term next, and gives its true parent."""
    for root in FOR_FITTING[::3] if validation else HELD_OUT:
        task = bench.subtree(root)
        variants = {
            "no WordNet": replace(task, wordnet=False),
            "nor a corpus": replace(task, wordnet=False, said={}),
            "WordNet": replace(task, said={}),
        }
        for variant, changed in variants.items():
            found = proposer(bench, changed)
            stages = [options(found)]
            accepted = {}
            for given in range(1, max(VERDICTS) + 1):
                waiting = {term: listed for term, listed in options(found, accepted).items() if term not in accepted}
                surest = max(waiting, key=lambda term: waiting[term][0].chance)
                accepted[surest] = tuple(task.truth[surest])
                if given in VERDICTS:
                    stages.append(options(found, accepted))
            rest = [term for term in task.truth if term not in accepted]
            later = " / ".join(f"{accuracy(task, stage, rest):.1%}" for stage in stages)
            print(f"{root}, {variant}: {accuracy(task, stages[0], task.truth):.1%}; never reviewed {later}", flush=True)


def branches(bench, validation):
    """A thesaurus's branches from their names alone. Edge F1 also counts a wrong group, and a second parent missed."""
    concepts = tasks.vocabulary(bench.data, "UAT")
    found_branches = tasks.Branches(concepts)
    for top in concepts:
        if top.label in tasks.UAT_HELD_OUT:
            task = tasks.from_nothing(top.label, found_branches.under(top.id), names_only=True)
            parents = first_parents(options(proposer(bench, task)))
            right = sum(parent in task.truth[term] for term, parent in parents.items())
            proposed = sum(parent is not None for parent in parents.values())
            grouped = sum(parent not in (None, *parents) for parent in parents.values())
            edge_f1 = 2 * right / (proposed + sum(map(len, task.truth.values())))
            print(f"{top.label}, {len(parents)} terms, {proposed} placed, {grouped} in groups: edge F1 {edge_f1:.1%}")


def glossaries(bench, validation):
    """A parent is acceptable if it, or its last word, is among the term's labels."""
    others = domains.read_labels(domains.LABELS / "astronomy.tsv")
    test_terms = domains.read_labels(bench.data / "labelled" / "astronomy.tsv")
    library = bench.workspace.library
    said = bench.said(domains.astronomy(bench.data, bench.folder, others + test_terms))
    definitions = definitions_of(library.corpus(library.resolve("corpora", "astronomy")))
    entries = [
        replace(term, definition=found[0].body) for term in others + test_terms if (found := definitions.of(term.term))
    ]
    task = replace(tasks.glossary("astronomy", entries), said=said)
    lists = [(task, others if validation else test_terms)]
    if validation:
        economics = domains.subject("economics", bench.data, bench.folder)
        lists.append(
            (replace(tasks.glossary("economics", economics.terms), said=bench.said(economics)), economics.terms)
        )

    for task, judged in lists:
        for variant, changed in {"with its corpus": task, "alone": replace(task, said={})}.items():
            parents = first_parents(options(proposer(bench, changed)))
            judged = [term for term in judged if term.term in parents]
            right = [is_right(" ".join(words(parents[term.term] or "")), term.hypernyms) for term in judged]
            unplaced = sum(parent is None for parent in parents.values())
            groups = set(parents.values()) - {None, *parents}
            print(
                f"{task.name}, {len(parents)} terms, {variant}: acceptable for {sum(right)} of {len(right)}; "
                f"{unplaced} unplaced, {len(groups)} groups"
            )
            print("  " + "; ".join(f"{term}: {parents[term]}" for term in random.Random(0).sample(sorted(parents), 40)))


def main(data, folder, *flags):
    bench = Bench(Path(data), Path(folder))
    parts = [part for part in (leaves, subtrees, branches, glossaries) if part.__name__ in flags]
    for part in parts or (leaves, subtrees, branches, glossaries):
        part(bench, "--validation" in flags)
    bench.embed.save()


if __name__ == "__main__":
    main(*sys.argv[1:])
