"""LM-Measure's scores for single words, against the paper's definition."""

import duckdb
import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from kindof.engine.methods import find_method
from kindof.engine.methods.lm_measure import PAPER
from kindof.engine.models.language.measuring import MARGIN, WINDOW
from kindof.engine.models.language.text import ModelText
from kindof.engine.progress import silent
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.runs.run import Run, ensure_run, run_spec
from kindof.engine.store.store import Store


def last_state(weights, direction, embedded):
    """The LSTM equations, one word at a time."""
    w_input = weights[f"{direction}.weight_ih_l0"]
    w_state = weights[f"{direction}.weight_hh_l0"]
    bias = weights[f"{direction}.bias_ih_l0"] + weights[f"{direction}.bias_hh_l0"]
    state = cell = torch.zeros(embedded.shape[1])
    for word in embedded:
        enter, forget, new, leave = (w_input @ word + w_state @ state + bias).chunk(4)
        cell = forget.sigmoid() * cell + enter.sigmoid() * new.tanh()
        state = leave.sigmoid() * cell.tanh()
    return state


def test_the_low_rank_matrix_equals_definition_3_with_a_full_softmax(corpus, tmp_path):
    store = Store(tmp_path)
    spec = run_spec(find_method("lm-measure"), corpus.id, None, {"dim": 12, "epochs": 1, "precision": "fp32"})
    run = Run(store, ensure_run(store, spec, corpus, silent), corpus)
    weights = load_file(run.model("language model").folder / "weights.safetensors")
    embeddings = weights["embeddings"]
    biases = weights["biases"]
    text = [word if word < len(biases) else 1 for word in corpus.tokens.tolist()]
    padded = [0] * MARGIN + text + [0] * (WINDOW + MARGIN)
    candidates = [corpus.ids[word] for word in run.candidates.candidate if " " not in word]

    for term in ("cat", "hammer", "zebra"):  # the last is too rare for the model's vocabulary
        differences = []
        for position in np.flatnonzero(corpus.tokens == corpus.ids[term]):
            start = position // WINDOW * WINDOW
            window = padded[start : start + WINDOW + 2 * MARGIN]
            blank = position - start + MARGIN
            z = last_state(weights, "rightward", embeddings[window[:blank]])
            z = z + last_state(weights, "leftward", embeddings[window[:blank:-1]])
            log_p = (embeddings @ z + biases).log_softmax(0)
            differences.append(log_p[candidates] - log_p[window[blank]])
        np.testing.assert_allclose(run.score(term).raw[: len(candidates)], torch.stack(differences).mean(0), atol=1e-4)


def fitted(corpus, folder, **settings):
    spec = run_spec(find_method("lm-measure"), corpus.id, None, {"dim": 12, "epochs": 1} | settings)
    store = Store(folder)
    return Run(store, ensure_run(store, spec, corpus, silent), corpus)


def test_a_phrase_can_be_scored_by_the_mean_over_its_words(corpus, tmp_path):
    run = fitted(corpus, tmp_path, phrase_terms="mean")
    by_hand = (run.score("barn").raw + run.score("cat").raw) / 2
    np.testing.assert_allclose(run.score("barn unheard cat").raw, by_hand, atol=1e-4)


def test_a_pair_scores_the_same_outside_the_candidate_table(runs):
    run = runs["lm-measure"]
    in_table = run.score("cat").raw[run.candidates.rows["animal"]]
    assert run.scorer.score_pair("cat", "animal") == pytest.approx(in_table, abs=1e-4)


def test_the_paper_preset_keeps_case_and_still_finds_hypernyms(corpus, tmp_path):
    text = ModelText.of(corpus, keep_case=True)
    the = corpus.tokens == corpus.ids["the"]
    assert len(set(text.tokens[the])) == 2  # "The" and "the"
    assert len(set(zip(text.tokens.tolist(), corpus.tokens.tolist(), strict=True))) == len(set(text.tokens))
    assert set(text.tokens[corpus.tokens == corpus.ids["nasa"]]) == {text.word_ids[corpus.ids["nasa"]]}

    run = fitted(corpus, tmp_path, **PAPER | {"dim": 16, "epochs": 5, "learning_rate": 0.02, "vocabulary": 90})
    assert Ranking(run, "hammer", Filters()).top(0, 1)[0].candidate == "tool"


def test_a_row_can_be_read_in_plain_sql(runs):
    run = runs["lm-measure"]
    with duckdb.connect() as connection:
        connection.execute(f"ATTACH '{run.artifact.folder / 'tables.duckdb'}' AS run (READ_ONLY); USE run")
        row = dict(connection.sql("SELECT candidate, score FROM lm_measure WHERE term = 'cat'").fetchall())
        [(tags,)] = connection.sql("SELECT tags FROM duckdb_databases() WHERE database_name = 'run'").fetchall()
    assert row == pytest.approx(dict(zip(run.candidates.candidate, run.score("cat").raw, strict=True)), abs=1e-4)
    assert tags["storage_version"].startswith("v1.0.0")


@pytest.mark.parametrize(("term", "hypernym"), [("cat", "animal"), ("hammer", "tool"), ("plum", "fruit")])
def test_the_word_that_fills_the_same_blanks_most_often_comes_first(built, term, hypernym):
    assert built.query(term, "farm", "lm-measure", alpha=0)["candidate"][0] == hypernym
