import math
from collections import Counter

import numpy as np
import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.models.counts import cooccurrences
from kindof.engine.models.counts.cooccurrences import CountSettings, count_bands, ensure_counts
from kindof.engine.models.counts.ppmi import ensure_space, load_space
from kindof.engine.progress import silent
from kindof.engine.store import sparse
from kindof.engine.store.store import Store


def sentences(corpus):
    """Each sentence's word ids, without punctuation and numbers."""
    sentence = []
    for token in corpus.tokens.tolist():
        if corpus.is_word[token]:
            sentence.append(token)
        elif token == 0:
            yield sentence
            sentence = []


def literal_counts(corpus, vocabulary, window, by_offset):
    offsets = [offset for offset in range(-window, window + 1) if offset != 0]
    counts = Counter()
    for sentence in sentences(corpus):
        for position, word in enumerate(sentence):
            for block, offset in enumerate(offsets):
                if not 0 <= position + offset < len(sentence):
                    continue
                neighbour = sentence[position + offset]
                if word < vocabulary and neighbour < vocabulary:
                    context = block * vocabulary + neighbour if by_offset else neighbour
                    counts[word, context] += 1
    return counts


def literal_ppmi(counts):
    word_totals = Counter()
    context_totals = Counter()
    for (word, context), count in counts.items():
        word_totals[word] += count
        context_totals[context] += count

    total = counts.total()
    weights = {}
    for (word, context), count in counts.items():
        pmi = math.log(count * total / (word_totals[word] * context_totals[context]))
        if pmi > 0:
            weights[word, context] = pmi
    return weights


@pytest.mark.parametrize(("contexts", "window"), [("window", 5), ("offset", 2)])
def test_counting_in_small_pieces_gives_the_literal_counts_and_ppmi(corpus, tmp_path, monkeypatch, contexts, window):
    monkeypatch.setattr(cooccurrences, "_PAIRS_A_PIECE", 20_011)
    monkeypatch.setattr(sparse, "BAND", 500)
    counts = ensure_counts(Store(tmp_path), corpus, contexts, silent)
    expected = literal_counts(corpus, counts.facts["words"], window, contexts == "offset")
    bands = list(count_bands(counts))
    assert len(bands) > 1
    stored = {}
    for first_word, band in bands:
        for (row, context), count in band.todok().items():
            stored[first_word + row, context] = count
    assert stored == expected

    space = load_space(ensure_space(Store(tmp_path), corpus, contexts, silent))
    assert space.dtype == np.float32
    assert dict(space.todok().items()) == pytest.approx(literal_ppmi(expected), abs=1e-5)


def test_words_that_meet_only_across_sentence_ends_are_not_neighbours(tmp_path):
    (tmp_path / "text.txt").write_text("Cats. Dogs. " * 600)
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("short", tmp_path / "text.txt")
    corpus = workspace.library.corpus(workspace.library.resolve("corpora", "short"))
    with pytest.raises(KindofError, match="No two neighbours"):
        ensure_counts(workspace.library.store, corpus, "window", silent, CountSettings(context_min_count=1))


def test_a_truncated_space_is_reported_as_damaged(corpus, tmp_path):
    space = ensure_space(Store(tmp_path), corpus, "window", silent)
    (space.folder / "space.values").write_bytes(bytes(8))
    with pytest.raises(KindofError, match="damaged"):
        load_space(space)
