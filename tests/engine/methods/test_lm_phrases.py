"""LM-Measure with phrases, as terms and as candidates."""

import duckdb
import numpy as np
import pytest
import torch
from safetensors.torch import load_file

from kindof.app.api import Workspace
from kindof.engine.corpus.noun_phrases import Spans, frequent_phrases
from kindof.engine.methods import find_method
from kindof.engine.models.language.measuring import MARGIN, WINDOW
from kindof.engine.models.language.networks import CBLSTM
from kindof.engine.models.language.phrase_logits import phrase_logits
from kindof.engine.progress import silent
from kindof.engine.runs.run import Run, ensure_run, run_spec

LINES = [
    *(f"They own a big brass wind instrument from {n}." for n in range(100)),
    *(f"We own the string instrument in {n}." for n in range(60)),
    *(f"Our trumpet is louder than {n} of them." for n in range(60)),
    *(f"It was a toy trumpet by {n}." for n in range(3)),
]


@pytest.fixture(scope="module")
def library(tmp_path_factory):
    folder = tmp_path_factory.mktemp("band")
    (folder / "text.txt").write_text("\n".join(LINES))
    workspace = Workspace(folder / "workspace", progress=False)
    workspace.add_corpus("band", folder / "text.txt")
    return workspace.library


@pytest.fixture(scope="module")
def band(library):
    return library.corpus(library.resolve("corpora", "band"))


@pytest.fixture(scope="module")
def fitted(library, band):
    def fit(**settings):
        spec = run_spec(find_method("lm-measure"), band.id, None, {"dim": 8, "precision": "fp32"} | settings)
        return Run(library.store, ensure_run(library.store, spec, band, silent), band)

    return fit


def test_phrases_are_the_frequent_ends_of_noun_phrases(band):
    phrases = [" ".join(band.words[list(phrase)]) for phrase in frequent_phrases(band, 10, 100)]
    assert set(phrases[:2]) == {"wind instrument", "big brass wind instrument"}
    assert phrases[2:] == ["string instrument"]


@pytest.mark.parametrize(
    ("rule", "term", "scored_as"),
    [
        ("span", "string instrument", "string instrument"),
        ("span", "old wind instrument of brass", "wind instrument"),
        ("span", "toy trumpet", "trumpet"),
        ("head", "wind instrument of brass", "instrument"),
        ("head", "qzxv trumpet no. 2", "trumpet"),
        ("last-word", "wind instrument of brass", "brass"),
    ],
)
def test_a_phrase_backs_off_as_the_setting_says(fitted, rule, term, scored_as):
    assert fitted(phrase_terms=rule).score(term).scored_as == scored_as


def test_a_span_is_read_from_both_sides_without_its_own_words(fitted, band):
    run = fitted(phrase_terms="span")
    term = "big brass wind instrument"
    weights = load_file(run.model("language model").folder / "weights.safetensors")
    model = CBLSTM(weights["biases"], 8).requires_grad_(False)
    model.load_state_dict(weights)
    text = [word if word < len(model.biases) else 1 for word in band.tokens.tolist()]
    padded = [0] * MARGIN + text + [0] * 2 * WINDOW
    positions = band.positions(term)
    assert WINDOW - 1 in positions % WINDOW  # one reaches as far into the margin as any can

    log_ps = []
    for position in positions:
        start = position // WINDOW * WINDOW
        left = padded[start : position + MARGIN]
        right = padded[position + MARGIN + 4 : start + WINDOW + 2 * MARGIN]
        z = model.rightward(model.embeddings[left])[0][-1] + model.leftward(model.embeddings[right[::-1]])[0][-1]
        log_ps.append((model.embeddings @ z + model.biases).log_softmax(0))
    expected = torch.stack(log_ps).mean(0)

    raw = run.score(term).raw
    rows = run.candidates.rows
    difference = expected[band.ids["trumpet"]] - expected[band.ids["own"]]
    assert raw[rows["trumpet"]] - raw[rows["own"]] == pytest.approx(float(difference), abs=1e-4)
    assert raw[rows[term]] == pytest.approx(0, abs=1e-4)


@pytest.mark.parametrize("candidate", ["trumpet", "string instrument"])
def test_evidence_marks_the_whole_span_and_averages_to_the_score_as_sql_gives_it(fitted, candidate):
    run = fitted(phrase_terms="span")
    term = "wind instrument"
    row = run.candidates.rows[candidate]
    _, contributions, total = run.scorer.contributions(term, row)
    with duckdb.connect(run.artifact.folder / "tables.duckdb", read_only=True) as connection:
        sql = "SELECT score FROM lm_measure WHERE term = ? AND candidate = ?"
        [(score,)] = connection.execute(sql, [term, candidate]).fetchall()
    assert total == 100
    assert [contributions.mean(), score] == pytest.approx([run.score(term).raw[row]] * 2, abs=1e-4)
    groups = run.scorer.explain(term, row).quotes.values()
    assert {quote.marked for group in groups for _, quote in group} == {term}


def test_where_all_blanks_are_alike_a_phrase_takes_its_share_of_its_heads_probability(band):
    random = np.random.default_rng(0)
    embeddings = random.normal(size=(len(band.words), 3))
    biases = random.normal(size=len(band.words))
    z = random.normal(size=3)
    head = band.ids["instrument"]
    spans = Spans.of(band, [band.encode("string instrument")])
    [embedding], [bias] = phrase_logits(band, spans, np.tile(z, (len(biases), 1)), z[None], embeddings, biases)
    assert np.exp(embedding @ z + bias - embeddings[head] @ z - biases[head]) == pytest.approx(60 / 160, abs=1e-5)


def test_phrase_candidates_change_neither_the_model_nor_a_words_score(fitted):
    with_phrases = fitted()
    without = fitted(phrase_candidates=0)
    assert with_phrases.model("language model").id == without.model("language model").id
    assert len(with_phrases.candidates) == len(without.candidates) + 3
    np.testing.assert_allclose(with_phrases.score("trumpet").raw[:-3], without.score("trumpet").raw, atol=1e-5)


def test_a_corpus_with_no_frequent_phrase_is_scored_by_heads(fitted):
    assert fitted(phrase_terms="span", phrase_min_count=1000).score("wind instrument").scored_as == "instrument"
