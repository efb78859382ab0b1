"""A seeded fraction of a corpus's sentences, as a corpus of its own. One seed gives nested samples."""

import re
from collections.abc import Iterator

import numpy as np

from kindof.engine.corpus import marks
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.importing import import_corpus
from kindof.engine.errors import KindofError
from kindof.engine.progress import Report
from kindof.engine.reading.passages import LeftOut, Passage
from kindof.engine.store.artifacts import Artifact
from kindof.engine.store.store import Store

_BATCH_SENTENCES = 100_000
_NAME_CHARACTERS = 55  # kept of the corpus's name, to leave room for the fraction and the seed
_VERSION_ENDING = re.compile(r"-v[\d.]{1,8}$")


class _SampledSentences:
    """A `PassageStream` of the sentences whose random number falls below the fraction."""

    def __init__(self, corpus: Corpus, fraction: float, seed: int) -> None:
        self._corpus = corpus
        self._fraction = fraction
        self._seed = seed
        self.tokenised = corpus.tokenised
        self.repeats = 0
        self.left_out: list[LeftOut] = []
        self.done = 0
        self.total: int = corpus.artifact.facts["sentences"]

    def __iter__(self) -> Iterator[Passage]:
        random = np.random.default_rng(self._seed)
        stored_marks = marks.StoredMarks(self._corpus.artifact)
        for texts, sources in self._corpus.sentences(_BATCH_SENTENCES):
            is_kept = random.random(len(texts)) < self._fraction
            for place in np.flatnonzero(is_kept).tolist():
                yield stored_marks.passage([texts[place]], sources[place], self.done + place)
            self.done += len(texts)


def ensure_sample(store: Store, corpus: Corpus, fraction: float, seed: int, report: Report) -> Artifact:
    """The corpus's sample of this fraction and seed, imported only if the store does not have it yet."""
    if not 0 < fraction < 1 or seed < 0:
        raise KindofError(f"A sample needs a fraction between 0 and 1 and a seed from 0, not {fraction:g} and {seed}.")

    origin = {"sample_of": corpus.id, "fraction": fraction, "seed": seed}
    for stored in store.all("corpora"):
        if all(stored.spec.settings.get(name) == value for name, value in origin.items()):
            return stored
    return import_corpus(store, _SampledSentences(corpus, fraction, seed), corpus.subject, report, origin)


def sample_name(name: str, fraction: float, seed: int) -> str:
    """The name for a sample of the corpus `name`: "farm-10%", or "farm-10%-seed1" if the seed is not 0."""
    start = name[:_NAME_CHARACTERS]
    version = _VERSION_ENDING.search(name)
    if version and start != name:  # only that tells a corpus's versions apart
        start = start[: -len(version[0])] + version[0]
    with_fraction = f"{start}-{100 * fraction:g}%"
    return f"{with_fraction}-seed{seed}" if seed else with_fraction


def family(store: Store, corpus: Corpus) -> list[Artifact]:
    """The whole corpus and all its samples, smallest first. `corpus` may be any of them."""
    whole_id = corpus.artifact.spec.settings.get("sample_of", corpus.id)
    members = []
    for stored in store.all("corpora"):
        if stored.id == whole_id or stored.spec.settings.get("sample_of") == whole_id:
            members.append(stored)
    return sorted(members, key=lambda member: member.facts["words"])
