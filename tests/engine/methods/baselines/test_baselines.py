"""Each baseline against a slow transcription of its formula."""

import math
import shutil
from statistics import median

import numpy as np
import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods import METHODS
from kindof.engine.models.counts.cooccurrences import count_bands
from kindof.engine.models.counts.ppmi import load_space
from kindof.engine.models.vectors.word_vectors import load_vectors
from kindof.engine.progress import silent
from kindof.engine.runs.run import ensure_run, run_spec
from kindof.engine.store import tables

# In so small a vocabulary, the usual 30 negatives would press nearly every vector to zero.
SMALL_DIVE = {"dive_negatives": 1, "dive_filter": 10, "dive_steps": 200}


@pytest.fixture(scope="module")
def make(built, corpus, quick, tmp_path_factory):
    library = Workspace(shutil.copytree(built.path, tmp_path_factory.mktemp("baselines") / "copy")).library

    def make(name, **values):
        method = METHODS[name]
        defaults = {key: value for key, value in (quick | SMALL_DIVE).items() if hasattr(method.settings, key)}
        spec = run_spec(method, corpus.id, library.resolve("golds", "kinds"), defaults | values)
        return library.run(ensure_run(library.store, spec, corpus, silent).id)

    return make


def scores(run, term):
    return dict(zip(run.candidates.candidate, run.score(term).raw.tolist(), strict=True))


def strongest(row, top):
    """Context -> weight, in rank order."""
    ranked = sorted(np.flatnonzero(row), key=lambda f: (-row[f], f))
    return {f: float(row[f]) for f in ranked[: top or None]}


def rank(word, f):
    return list(word).index(f) + 1


def clarkede(v, w):
    return sum(min(v[f], w.get(f, 0)) for f in v) / sum(v.values())


def apsyn(v, w):
    return sum(1 / ((rank(v, f) + rank(w, f)) / 2) for f in v if f in w)


def balapinc(v, w):
    lin = sum(v[f] + w[f] for f in v if f in w) / (sum(v.values()) + sum(w.values()))
    total = 0
    for r, f in enumerate(v, 1):
        precision = sum(g in w for g in list(v)[:r]) / r
        total += precision * (1 - rank(w, f) / (len(w) + 1) if f in w else 0)
    return math.sqrt(lin * total / len(v))


@pytest.mark.parametrize("formula", [clarkede, apsyn, balapinc])
@pytest.mark.parametrize(("top", "contexts"), [(0, "window"), (7, "window"), (12, "offset")])
def test_a_measure_of_shared_contexts_is_its_formula(make, corpus, formula, top, contexts):
    run = make(formula.__name__, top_contexts=top, contexts=contexts, candidates=60)
    space = load_space(run.model("space")).toarray()

    def expected(term, candidate):
        v = strongest(space[corpus.ids[term]], top)
        w = strongest(space[corpus.ids[candidate]], top)
        return formula(v, w)

    for term in ("cat", "the", "animal"):
        assert scores(run, term) == pytest.approx({w: expected(term, w) for w in run.candidates.candidate}, abs=1e-5)
    outside = next(w for w in ("dog", "horse", "sheep", "wolf", "camel") if w not in run.candidates.rows)
    assert 0 < run.scorer.score_pair("cat", outside) == pytest.approx(expected("cat", outside), abs=1e-5)


def test_slqs_compares_the_median_entropies_of_top_contexts(make, corpus):
    run = make("slqs", top_contexts=6, contexts="offset")
    counts = np.vstack([band.toarray() for _, band in count_bands(run.model("counts"))]).astype(float)

    def entropy(word):
        row = counts[corpus.ids[word]]
        lmi = np.zeros(len(row))
        for f in np.flatnonzero(row):
            pmi = math.log(row[f] * counts.sum() / row.sum() / counts[:, f].sum())
            lmi[f] = max(row[f] * pmi, 0)
        columns = [counts[:, f] / counts[:, f].sum() for f in strongest(lmi, 6)]
        return median(-sum(p * math.log2(p) for p in column if p) for column in columns)

    for candidate in ("animal", "barn", "dog"):
        assert scores(run, "cat")[candidate] == pytest.approx(1 - entropy("cat") / entropy(candidate), abs=1e-5)


def test_wds_weights_the_cosine_by_the_gap_between_dive_norms(make, corpus):
    run = make("wds")
    vectors = load_vectors(run.model("vectors"))
    stored = tables.read(run.model("dive").folder, "SELECT word, vector FROM vectors")
    dive = dict(zip(stored["word"], stored["vector"], strict=True))
    gaps = {w: np.linalg.norm(dive[w], 1) - np.linalg.norm(dive["cat"], 1) for w in run.candidates.candidate}
    assert min(gaps.values()) < 0 < max(gaps.values())
    expected = {w: vectors[corpus.ids["cat"]] @ vectors[corpus.ids[w]] * gap for w, gap in gaps.items()}
    assert scores(run, "cat") == pytest.approx(expected, abs=1e-5)


@pytest.mark.parametrize("name", ["clogp", "adapt", "wds", "apsyn", "balapinc", "clarkede", "slqs"])
def test_a_pair_scores_the_same_inside_and_outside_the_candidate_table(make, name):
    whole = make(name)
    few = make(name, candidates=3)
    assert "animal" not in few.candidates.rows
    assert few.scorer.score_pair("tabby cat", "animal") == pytest.approx(scores(whole, "cat")["animal"], abs=1e-5)
    with pytest.raises(UnanswerableError):
        few.scorer.score_pair("cat", "qzxv")


@pytest.mark.parametrize("name", ["adapt", "wds", "apsyn", "clarkede", "slqs"])
def test_reverse_gives_each_terms_score_for_the_candidate(make, name):
    run = make(name)
    expected = [scores(run, term)["animal"] for term in run.candidates.candidate[:40]]
    reverse = run.scorer.reverse(run.candidates.rows["animal"])[:40]
    common = run.candidates.count[:40] >= 10  # a rarer term gives way to its inflection
    assert reverse[common] == pytest.approx(np.array(expected)[common], abs=1e-5)


def test_adapt_trains_skip_gram_where_clogp_trains_cbow(make):
    same = {"vector_window": 5, "vector_negatives": 5}
    adapt = load_vectors(make("adapt", **same).model("vectors"))
    clogp = load_vectors(make("clogp", **same).model("vectors"))
    assert not np.allclose(adapt, clogp, atol=0.01)
    cosines = scores(make("adapt"), "cat")
    assert min(cosines["dog"], cosines["horse"]) > max(cosines["hammer"], cosines["apple"])


def test_a_phrase_can_take_the_mean_of_its_known_words(make, corpus):
    run = make("clogp", phrase_terms="mean")
    orchard, cat, animal = load_vectors(run.model("vectors"))[[corpus.ids[w] for w in ("orchard", "cat", "animal")]]
    mean = (orchard + cat) / 2
    assert scores(run, "orchard qzxv cat")["animal"] == pytest.approx(mean @ animal / np.linalg.norm(mean), abs=1e-5)
    assert scores(make("clogp"), "orchard cat")["animal"] == pytest.approx(cat @ animal, abs=1e-5)


def test_most_frequent_leaves_out_a_validation_terms_own_labels(make):
    run = make("most-frequent")
    # Of 13 validation terms, 3 are tools and 4 animals. Only "hunting dog" is a "domestic animal".
    shares = scores(run, "cat")
    assert [shares["animal"], shares["tool"], shares["domestic animal"]] == pytest.approx([4 / 13, 3 / 13, 1 / 13])
    held_out = scores(run, "hunting dogs")
    assert (held_out["animal"], held_out["tool"]) == pytest.approx((3 / 12, 3 / 12))
    assert math.isnan(held_out["domestic animal"])
    assert not run.saw_labels("hunting dog", run.score("hunting dog"))


def test_most_frequent_counts_no_term_that_is_in_the_test_split(workspace, corpus, tmp_path):
    def build(validation):
        for split, rows in {"validation": validation, "test": "dog\tanimal\n"}.items():
            (tmp_path / f"{split}.tsv").write_text(rows)
        name = str(len(validation))
        workspace.add_gold(name, validation=tmp_path / "validation.tsv", test=tmp_path / "test.tsv")
        spec = run_spec(METHODS["most-frequent"], corpus.id, workspace.library.resolve("golds", name), {})
        return workspace.library.run(ensure_run(workspace.library.store, spec, corpus, silent).id)

    assert scores(build("dogs\tanimal\npear\tfruit\n"), "dog") == {"fruit": 1}
    with pytest.raises(KindofError, match="no labels"):
        build("dogs\tanimal\n")
