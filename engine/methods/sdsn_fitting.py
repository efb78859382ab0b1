"""Make an SDSN run: gather the pairs that it may learn from, then train a network for each fold."""

import copy
from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import torch

from kindof.engine.datasets.labels import Labels
from kindof.engine.datasets.lexicon_pairs import lexicon_pairs
from kindof.engine.errors import KindofError
from kindof.engine.methods.base import Fitted, Fitting, Source
from kindof.engine.methods.candidates import Candidates
from kindof.engine.models.checkpoints import Checkpoint
from kindof.engine.models.sdsn import ranker_training
from kindof.engine.models.sdsn.features import FEATURES, SparseFeatures, ensure_spaces
from kindof.engine.models.sdsn.network import SDSN, save_networks
from kindof.engine.models.sdsn.ranker_training import Pairs
from kindof.engine.models.sdsn.vectors import ensure_corpus_vectors, mean_vectors
from kindof.engine.models.vectors.word_vectors import load_vectors, words_with_vectors
from kindof.engine.progress import Progress

_LABELLED = 0.75  # of each batch in fine-tuning; WordNet's pairs fill the rest, so that they are not forgotten
_COMMON, _SAMPLE = 2000, 5000  # the sparse features are standardised on random pairs of common words
_FLATTENING = 0.5  # a gold set's common hypernyms are good guesses, which WordNet's are not


def fit_ranker(fitting: Fitting) -> Fitted:
    corpus, settings = fitting.corpus, fitting.settings
    trained = ensure_corpus_vectors(fitting.store, corpus, settings, fitting.report)
    word_vectors = load_vectors(trained)
    fitting.report(Progress("Collecting WordNet pairs"))
    labels = Labels(fitting.gold, corpus, len(word_vectors), settings.folds, settings.seed)
    entries = labels.training if settings.validation_pairs else []

    # Hypernyms from the labels are candidates too, phrases among them. Their vectors follow the words' in one table.
    usable = corpus.words[words_with_vectors(corpus, word_vectors)].tolist()
    words = usable[: settings.candidates]
    rows = {word: corpus.ids[word] for word in words}
    phrases = sorted({hypernym for entry in entries for hypernym in entry.hypernyms} - set(rows))
    added = {name: v for name, v in zip(phrases, mean_vectors(phrases, corpus, word_vectors), strict=True) if v.any()}
    rows |= {name: len(word_vectors) + place for place, name in enumerate(added)}
    vectors = np.vstack([word_vectors, *added.values()])

    known = set(usable)
    from_lexicon = [
        (word, corpus.ids[pair.hypernym], pair.weight)
        for pair in lexicon_pairs(known, labels.is_withheld_from_lexicon)
        if (word := labels.stand_in(pair.term)) is not None and corpus.words[word] in known
    ]
    labelled = [
        (labels.fold_of[corpus.lemma(entry.term)], (word, rows[hypernym], 1 / len(entry.hypernyms)))
        for entry in entries
        if (word := labels.stand_in(entry.term)) is not None and corpus.words[word] in known
        for hypernym in entry.hypernyms
        if hypernym in rows
    ]
    if not from_lexicon and not labelled:
        raise KindofError(
            "SDSN has nothing to learn from: WordNet, which is English, links none of this corpus's words. "
            "Add a gold set and build with it."
        )

    folds = range(settings.folds + 1) if labelled else range(0)  # fold 0 holds nothing out
    steps = (settings.steps or int(np.clip(len(from_lexicon) // 40, 200, 4000))) if from_lexicon else 0
    total = steps + len(folds) * settings.tuning_steps
    candidate_rows = np.array(list(rows.values()))

    spaces = ensure_spaces(fitting.store, corpus, fitting.report) if settings.sparse_features else {}
    table = ranker_training.Table(vectors, candidate_rows[: len(words)])
    if spaces:
        sparse = SparseFeatures(corpus, spaces, settings.sparse_contexts)
        sparse_rows = sparse.rows([*corpus.words[: len(word_vectors)], *added])
        table = replace(table, features=lambda terms, others: sparse.of_pairs(sparse_rows[terms], sparse_rows[others]))

    def train(network: SDSN, sources: list[tuple[Pairs, float]], earlier: int, steps: int, rate: float) -> SDSN:
        """`earlier` counts the steps of the networks before it."""

        def on_step(done: int) -> None:
            fitting.report(Progress("Training SDSN", earlier + done, total))

        if sources := [(pairs, share) for pairs, share in sources if len(pairs)]:
            checkpoint = Checkpoint.beside(fitting.folder, earlier, trained.created)  # vectors built again differ
            ranker_training.train(network, table, sources, steps, rate, settings.seed, checkpoint, on_step)
        return network

    torch.manual_seed(settings.seed)
    lexicon = _pairs(from_lexicon, 1)
    sizes = vectors.shape[1], settings.mapping_dim, settings.hidden_dim
    network = SDSN(*sizes, settings.dropout, settings.gating, FEATURES if spaces else 0)
    if table.features:
        sample = np.random.default_rng(settings.seed).choice(table.candidates[:_COMMON], (2, _SAMPLE))
        network.standardise(torch.tensor(table.features(*sample)))
    base = train(network, [(lexicon, 1)], 0, steps, settings.sdsn_rate)
    networks = [
        train(
            copy.deepcopy(base),
            [
                (_pairs([pair for owner, pair in labelled if owner != fold], _FLATTENING), _LABELLED),
                (lexicon, 1 - _LABELLED),
            ],
            steps + fold * settings.tuning_steps,
            settings.tuning_steps,
            settings.sdsn_rate / 2,
        )
        for fold in folds
    ]
    save_networks(networks or [base], fitting.folder)

    sole_folds = labels.sole_folds()
    columns = {"vector": vectors[candidate_rows], "sole_fold": [sole_folds.get(n, 0) * (n in added) for n in rows]}
    fitting.tables.append("candidates", Candidates.of(corpus, rows).columns() | columns)
    fold_of = labels.fold_of if labelled else {}
    fitting.tables.append("folds", {"term": list(fold_of), "fold": np.array(list(fold_of.values()), np.int32)})
    sources: dict[Source, bool] = {
        "corpus": True,
        "pretrained model": bool(settings.vectors or settings.vector_encoder),
        "lexicon": bool(from_lexicon),
        "labels": bool(labelled),
    }
    return Fitted(
        models={"vectors": trained} | spaces,
        learnt_from=tuple(source for source, used in sources.items() if used),
        facts={"lexicon_pairs": len(from_lexicon), "validation_pairs": len(labelled)},
        lexicon_terms=frozenset(corpus.words[lexicon.terms].tolist()),
        labelled_terms=frozenset(fold_of),
    )


def _pairs(rows: Sequence[tuple[int, int, float]], flattening: float) -> Pairs:
    table = np.array(rows).reshape(-1, 3)
    return Pairs(table[:, 0].astype(np.int64), table[:, 1].astype(np.int64), table[:, 2], flattening)
