"""The stored shortlists of one term list, with or without a corpus. Terms that join later get their own batch."""

import hashlib
import threading
from collections.abc import Sequence, Set
from dataclasses import dataclass
from functools import lru_cache

from kindof.engine.errors import RetryableError
from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.defaults import SENTENCE_ENCODER
from kindof.engine.progress import Report
from kindof.engine.reading.vocabularies.concepts import Concept
from kindof.engine.store.artifacts import Artifact, Facts, Spec
from kindof.engine.store.store import Draft
from kindof.engine.taxonomy.placement import shortlist_store
from kindof.engine.taxonomy.placement.proposer import Proposer
from kindof.engine.workspace.library import Library

_MAKER = "shortlists"
_METHODS_ASKED = ("consensus", "patterns", "cloze", "lm-measure", "clogp")
_WITHOUT_ENCODER = (
    f"{SENTENCE_ENCODER} could not be downloaded, so these proposals know the terms' wording but not their meaning. "
    "They are made again once a build has fetched it."
)
_LOADING = threading.Lock()  # visitors who open a list together share its shortlists


@dataclass(frozen=True)
class Proposals:
    library: Library
    list_id: str
    corpus_id: str | None
    wordnet: bool = True

    def inputs(self) -> dict[str, str]:
        """The ids of the list, the corpus and the runs that proposals come from."""
        if self.corpus_id is None:
            return {"list": self.list_id}
        current = self.library.current_runs(self.corpus_id)
        run_ids = {method: current[method].id for method in _METHODS_ASKED if method in current}
        if not self.wordnet:
            run_ids.pop("consensus", None)
        return {"list": self.list_id, "corpus": self.corpus_id, **run_ids}

    def covered(self) -> Set[str]:
        """The ids of the terms that have a shortlist."""
        return self.proposer().shortlists.keys()

    def proposer(self) -> Proposer:
        versions = tuple((batch.id, batch.created) for batch in self._batches())
        with _LOADING:
            return _proposer(self.library, versions)

    def gather(self, concepts: Sequence[Concept], to_place: Sequence[str], report: Report) -> None:
        """Make and store shortlists for the concepts whose ids are `to_place`. `concepts` are all, as they stand."""
        from kindof.engine.taxonomy.placement import gathering  # it imports torch

        if not to_place:
            return
        library = self.library
        inputs = self.inputs()
        sources = gathering.Sources(
            store=library.store,
            list_id=self.list_id,
            encoder=self._encoder(report),
            corpus=library.corpus(self.corpus_id) if self.corpus_id else None,
            runs={method: library.run(run_id) for method, run_id in inputs.items() if method in _METHODS_ASKED},
            wordnet=self.wordnet,
        )

        def make(draft: Draft) -> Facts:
            earlier = self.proposer().shortlists
            shortlist_store.write(draft, gathering.shortlists(sources, concepts, to_place, earlier, report))
            return {}

        terms = hashlib.sha256("\n".join(to_place).encode()).hexdigest()
        settings = {"terms": terms, "wordnet": self.wordnet, "encoder": sources.encoder is not None}
        library.store.ensure(Spec("signals", _MAKER, shortlist_store.VERSION, inputs, settings), make)
        self._discard_superseded(kept=inputs)

    def _encoder(self, report: Report) -> Artifact | None:
        try:
            return model_copies.ensure(self.library.store, SENTENCE_ENCODER, report)
        except RetryableError:
            if model_copies.is_at_hand(self.library.store, SENTENCE_ENCODER):
                raise  # the fault is not the connection's
            return None

    def _batches(self) -> list[Artifact]:
        store = self.library.store
        inputs = self.inputs()
        batches = [
            batch
            for batch in store.all("signals")
            if (batch.spec.maker, batch.spec.version, batch.spec.inputs) == (_MAKER, shortlist_store.VERSION, inputs)
            and batch.spec.settings["wordnet"] == self.wordnet
            and store.is_usable("signals", batch.id)
        ]
        with_encoder = [batch for batch in batches if batch.spec.settings["encoder"]]
        if len(with_encoder) < len(batches) and model_copies.is_at_hand(store, SENTENCE_ENCODER):
            return with_encoder
        return batches

    def _discard_superseded(self, kept: dict[str, str]) -> None:
        """What was gathered from this corpus's earlier runs."""
        for batch in self.library.store.all("signals"):
            inputs = batch.spec.inputs
            is_ours = inputs.get("corpus") == self.corpus_id and inputs.get("list", self.list_id) == self.list_id
            is_alike = batch.spec.settings.get("wordnet", self.wordnet) == self.wordnet
            if self.corpus_id and is_ours and is_alike and inputs not in (kept, self.inputs()):
                self.library.store.discard(batch.path)


@lru_cache(2)
def _proposer(library: Library, versions: tuple[tuple[str, float], ...]) -> Proposer:
    """`versions` holds each batch's id and time of making, so that a batch made again is read again."""
    batches = [library.store.get("signals", batch_id) for batch_id, _ in versions]
    shortlists = [shortlist for batch in batches for shortlist in shortlist_store.read(batch)]
    lacks_encoder = not all(batch.spec.settings["encoder"] for batch in batches)
    return Proposer(shortlists, [_WITHOUT_ENCODER] if lacks_encoder else [])
