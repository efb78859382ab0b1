"""The slow work behind a batch of shortlists: encoding the concepts, asking the corpus, and learning from the links."""

import math
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

import numpy as np

from kindof.engine.arrays import Floats
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of
from kindof.engine.methods.combined.votes import align, default_weights, fuse
from kindof.engine.methods.consensus.meanings import KeptVectors
from kindof.engine.models.consensus.weights import Weights as ConsensusWeights
from kindof.engine.models.pretrained.transformer import load_transformer
from kindof.engine.progress import Progress, Report
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import BATCH
from kindof.engine.runs.run import Run
from kindof.engine.runs.voters import VotingRun
from kindof.engine.store import tables
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft, Store
from kindof.engine.taxonomy.placement import proposing, spaces, tuning
from kindof.engine.taxonomy.placement.clues import Said
from kindof.engine.taxonomy.placement.groups import GroupFinder
from kindof.engine.taxonomy.placement.placing import Placer
from kindof.engine.taxonomy.placement.profiles import Profiles
from kindof.engine.taxonomy.placement.ranker import WEIGHTS_FILE, Examples, Weights
from kindof.engine.taxonomy.placement.shortlist_store import VERSION, Shortlist

_MOST_FOR_CONSENSUS = 500  # terms of one batch, the most frequent; each takes most of a second
_MOST_FOR_VOTES = 5000
_ENCODED_TOGETHER = 4096


@dataclass(frozen=True)
class Sources:
    """What proposals may draw on."""

    store: Store
    list_id: str
    encoder: Artifact | None
    corpus: Corpus | None
    runs: Mapping[str, Run]  # by method
    wordnet: bool


def shortlists(
    sources: Sources,
    concepts: Sequence[Concept],
    terms: Sequence[str],
    earlier: Mapping[str, Shortlist],
    report: Report,
) -> list[Shortlist]:
    """`terms` are the ids of those to place. `earlier` has the shortlists of other terms."""
    wanted = set(terms)
    rows = [row for row, concept in enumerate(concepts) if concept.id in wanted]
    concepts = list(concepts)
    counts: dict[int, int] = {}
    said: dict[int, Said] = {}
    if sources.corpus:
        for row in rows:
            concepts[row] = _defined(concepts[row], sources.corpus)
        names = {row: sources.corpus.term(concepts[row].label) for row in rows}
        counts = dict(zip(rows, sources.corpus.count_all_forms(list(names.values())).tolist(), strict=True))
        said = _ask(sources.runs, names, counts, report)

    # The judge has learnt from WordNet, so it goes with it.
    consensus = ConsensusWeights.shipped()
    judge = consensus.judge if sources.wordnet and sources.encoder else None
    classes = consensus.classes if judge else []
    embed = _embedding(sources, sources.encoder, concepts, classes, report) if sources.encoder else None

    report(Progress("Reading names and definitions"))
    weights = Weights.shipped()
    generality = weights.generality

    def placer_of(listed: Sequence[Concept]) -> Placer:
        profiles = Profiles(listed, said, embed, judge, generality, sources.wordnet)
        return Placer(listed, profiles, wanted, earlier)

    placer = placer_of(concepts)
    if placer.is_mostly_linked and len(placer.leaves) >= tuning.FEWEST_LEAVES:
        are_bare = tuning.lack_definitions(concepts, placer, terms)
        settings = {"size": round(math.log2(len(placer.leaves))), "bare": are_bare}
        weights = _tuned(sources, settings, lambda: tuning.examples(concepts, placer, placer_of, are_bare), report)

    finder = GroupFinder(placer.profiles, classes, embed(classes) if embed and classes else None, sources.wordnet)
    found = proposing.propose(placer, finder, weights, terms, said, report)
    return [shortlist._replace(occurrences=counts.get(placer.row_of[shortlist.term], -1)) for shortlist in found]


def said_by(votes: Mapping[str, Mapping[str, float]]) -> dict[str, float]:
    """The quick methods' votes for one term, by method, as one vote from 0 to 1 for each candidate, the best first."""
    candidates, aligned = align({method: dict(method_votes) for method, method_votes in votes.items()})
    if not candidates:
        return {}
    fused = fuse(aligned) / max(sum(default_weights(votes).values()), 1)
    return {candidates[place]: float(fused[place]) for place in np.argsort(-fused, kind="stable")}


def _defined(concept: Concept, corpus: Corpus) -> Concept:
    """With the corpus's definition, if it has none of its own."""
    found = [] if concept.definition else definitions_of(corpus).of(corpus.term(concept.label))
    return replace(concept, definition=found[0].body) if found else concept


def _ask(
    runs: Mapping[str, Run], names: Mapping[int, str], counts: Mapping[int, int], report: Report
) -> dict[int, Said]:
    voters = {method: VotingRun(run, Filters()) for method, run in runs.items()}
    consensus = voters.pop("consensus", None)
    rows = sorted(names, key=lambda row: -counts[row])[:_MOST_FOR_VOTES] if runs else []

    said = {}
    for start in range(0, len(rows), BATCH):
        report(Progress("Asking the methods", start, len(rows)))
        batch = rows[start : start + BATCH]
        terms = [names[row] for row in batch]
        votes = {method: voter.votes(terms) for method, voter in voters.items()}
        chances = {}
        if consensus and start < _MOST_FOR_CONSENSUS:
            known = [names[row] for row in batch if counts[row]]
            chances = dict(zip(known, consensus.votes(known), strict=True))
        for place, row in enumerate(batch):
            fused = said_by({method: found[place] for method, found in votes.items()})
            said[row] = Said(fused, chances.get(names[row], {}))
    return said


def _embedding(
    sources: Sources, encoder: Artifact, concepts: Sequence[Concept], classes: Sequence[str], report: Report
) -> spaces.Embed:
    """The vectors that the list's first batch needed are stored, so a later one encodes only what is new."""

    def encode(texts: Sequence[str]) -> Floats:
        model = load_transformer(encoder, "AutoModel")
        vectors = np.zeros((len(texts), spaces.WIDTH), np.float16)
        by_length = np.argsort([len(text) for text in texts], kind="stable")  # which fills the model's batches
        for start in range(0, len(texts), _ENCODED_TOGETHER):
            report(Progress("Encoding names and definitions", start, len(texts)))
            places = by_length[start : start + _ENCODED_TOGETHER]
            vectors[places] = model.embed_each([texts[place] for place in places])
        return vectors

    def make(draft: Draft) -> Facts:
        texts = list(
            dict.fromkeys([*classes, *(text for found in map(spaces.texts_to_encode, concepts) for text in found)])
        )
        np.save(draft.folder / "vectors.npy", encode(texts))
        with tables.writing(draft.folder) as writer:
            writer.append("texts", {"text": texts})
        return {"models": {"encoder": encoder.id}}

    spec = Spec("signals", "concept vectors", VERSION, {"list": sources.list_id})
    folder = sources.store.ensure(spec, make).folder
    texts = tables.read(folder, "FROM texts")["text"]
    return KeptVectors(encode, dict(zip(texts, np.load(folder / "vectors.npy"), strict=True)))


def _tuned(sources: Sources, settings: dict[str, int], examples: Callable[[], Examples], report: Report) -> Weights:
    """They are stored, and learnt anew only for other `settings`, as when the list's links have doubled."""

    def make(draft: Draft) -> Facts:
        report(Progress("Learning from the list's links"))
        Weights.shipped().tuned(examples()).save(draft.folder / WEIGHTS_FILE)
        return {}

    settings = {**settings, "wordnet": sources.wordnet, "encoder": bool(sources.encoder)}
    spec = Spec("signals", "list ranker", VERSION, {"list": sources.list_id}, settings)
    return Weights.load(sources.store.ensure(spec, make).folder / WEIGHTS_FILE)
