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
from kindof.engine.store.artifacts import Store


def literal_counts(corpus, known, reach, labelled):
    counts, sentence = Counter(), []
    offsets = [offset for offset in range(-reach, reach + 1) if offset]
    for token in corpus.tokens.tolist():
        if corpus.is_word[token]:
            sentence.append(token)
        elif token == 0:
            for place, word in enumerate(sentence):
                for block, offset in enumerate(offsets):
                    if 0 <= place + offset < len(sentence) and max(word, sentence[place + offset]) < known:
                        counts[word, sentence[place + offset] + labelled * block * known] += 1
            sentence = []
    return counts


@pytest.mark.parametrize(("contexts", "reach"), [("window", 5), ("offset", 2)])
def test_counting_in_small_pieces_gives_the_literal_counts_and_ppmi(corpus, tmp_path, monkeypatch, contexts, reach):
    monkeypatch.setattr(cooccurrences, "_PIECE", 20_011)
    monkeypatch.setattr(sparse, "BAND", 500)
    counts = ensure_counts(Store(tmp_path), corpus, contexts, silent)
    expected = literal_counts(corpus, counts.facts["words"], reach, contexts == "offset")
    bands = list(count_bands(counts))
    assert len(bands) > 1
    assert {(low + w, c): n for low, band in bands for (w, c), n in band.todok().items()} == expected

    of_word, of_context, total = Counter(), Counter(), expected.total()
    for (w, c), n in expected.items():
        of_word[w] += n
        of_context[c] += n
    pmi = {(w, c): math.log(n * total / (of_word[w] * of_context[c])) for (w, c), n in expected.items()}
    space = load_space(ensure_space(Store(tmp_path), corpus, contexts, silent))
    assert space.dtype == np.float32
    assert dict(space.todok().items()) == pytest.approx({pair: x for pair, x in pmi.items() if x > 0}, abs=1e-5)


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
