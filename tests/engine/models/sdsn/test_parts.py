from types import SimpleNamespace

import numpy as np
import pytest
import torch
from scipy import sparse

from kindof.engine.models.pretrained import model_copies, transformer
from kindof.engine.models.sdsn import grader_training
from kindof.engine.models.sdsn.features import Space
from kindof.engine.models.sdsn.network import SDSN
from kindof.engine.models.vectors.encoder_vectors import EncoderVectors, ensure_encoder_vectors
from kindof.engine.progress import silent
from kindof.engine.store.artifacts import Store


def literal_features(v, w):
    """Of two dicts of context -> weight."""

    def cosine(scale):
        a, b = (np.array([scale(f) * x.get(f, 0) for f in {*v, *w}]) for x in (v, w))
        return a @ b / np.linalg.norm(a) / np.linalg.norm(b)

    def towards(x):
        ranked = sorted(x, key=lambda f: -x[f])
        return lambda f: 0.5 + 0.5 * (1 - (ranked.index(f) + 1) / (len(x) + 1)) if f in v and f in w else 0.5

    shared = len(v.keys() & w.keys())
    return [cosine(lambda f: 1), cosine(towards(w)), cosine(towards(v)), shared / len(v), shared / len(w)]


@pytest.mark.parametrize("contexts", [5, 100])
def test_sparse_features_follow_their_definition(contexts):
    matrix = sparse.random_array((6, 20), density=0.4, rng=0, format="csr", dtype=np.float32)
    words = [{f: row[f] for f in np.argsort(-row)[:contexts] if row[f]} for row in matrix.toarray()]
    expected = np.array([literal_features(v, w) for v in words for w in words])
    space, (terms, candidates) = Space(matrix, contexts), np.divmod(np.arange(36), 6)
    np.testing.assert_allclose(space.of_pairs(terms, candidates), expected, atol=1e-6)
    np.testing.assert_allclose(space.against_all(2)[:6], expected[12:18], atol=1e-6)
    assert not space.of_pairs(np.array([-1, 0]), np.array([0, -1])).any()


def test_without_gates_and_with_features_the_grade_follows_the_equations():
    torch.manual_seed(0)
    network = SDSN(4, 6, 3, gating=False, features=2).eval()
    network.standardise(torch.tensor([[0.0, 1], [4, 2]]))
    p = {name: value.numpy() for name, value in network.state_dict().items()}
    x1, x2 = np.random.default_rng(0).normal(size=(2, 4)).astype(np.float32)

    def layer(name, x):
        return p[f"{name}.weight"] @ x + p[f"{name}.bias"]

    m1, m2 = np.tanh(layer("term_mapping", x1)), np.tanh(layer("candidate_mapping", x2))
    h = np.tanh(layer("hidden", m1 * m2) + p["sparse.weight"] @ [(3 - 2) / 2, (0 - 1.5) / 0.5])
    y = 10 / (1 + np.exp(-p["slope"] * layer("output", h)))
    assert network.grade(x1 / 2, x2[None] / 2, np.array([[3, 0]], np.float32)) == pytest.approx(y, abs=1e-5)


def test_centring_moves_the_chosen_grade_to_five_and_keeps_the_order():
    network, (terms, candidates) = SDSN(4, 6, 3).eval(), np.random.default_rng(0).normal(size=(2, 9, 4))
    network.slope.data.fill_(3)
    before = network.grade(terms, candidates)
    network.centre_on(float(before.min()))
    after = network.grade(terms, candidates)
    assert after.min() == pytest.approx(5, abs=1e-4)
    assert after.argsort().tolist() == before.argsort().tolist()


def test_the_lexicon_s_loss_spares_grades_within_four_of_the_label():
    grades, gold = torch.tensor([6.0, 5, 4, 7]), torch.tensor([10.0, 10, 0, 0])
    assert grader_training.hinge(grades, gold) == (0 + 9 + 0 + 33) / 4
    assert grader_training.squared_error(grades, gold) == (16 + 25 + 16 + 49) / 4


def test_training_stops_when_patience_ends_and_keeps_the_best_epoch():
    network, ratings, seen = SDSN(3, 4, 2), [0.1, 0.5, 0.4, 0.5, 0.9], []
    examples = grader_training.Examples(np.eye(3, dtype=np.float32), np.array([[0, 1], [1, 2]]), None)

    def judge(epoch, loss):
        seen.append(examples.grades(network).tolist())
        return ratings[epoch - 1]

    settings = SimpleNamespace(batch=2, rate=1.0, epochs=5, patience=2)
    assert grader_training.train(network, examples, np.array([10.0, 0]), settings, judge) == 2
    assert len(seen) == 4
    assert examples.grades(network).tolist() == seen[1] != seen[3]


@pytest.mark.parametrize("layer", ["output", "input"])
def test_a_new_text_gets_the_vector_that_it_would_have_had_stored(tiny_model, tmp_path, layer):
    store, texts = Store(tmp_path), ["dog", "", "red apple", "bus", "axe", "old horse"]
    encoder = model_copies.import_folder(store, tiny_model)
    without, stored = (
        EncoderVectors(ensure_encoder_vectors(store, encoder, texts, layer, 3, silent, more), encoder)(
            ["cat", "dog", ""]
        )
        for more in ([], ["cat"])
    )
    np.testing.assert_allclose(without, stored, atol=0.02)
    assert np.linalg.norm(stored, axis=1) == pytest.approx([1, 1, 0], abs=1e-5)


def test_deberta_gives_the_same_states_from_its_near_positions_alone():
    from transformers import DebertaV2Config, DebertaV2Model

    sizes = {"hidden_size": 8, "num_hidden_layers": 2, "num_attention_heads": 2, "intermediate_size": 8}
    positions = {"relative_attention": True, "position_buckets": 16, "pos_att_type": ["p2c", "c2p"]}
    model = DebertaV2Model(DebertaV2Config(vocab_size=9, initializer_range=1.0, **sizes, **positions)).eval()
    ids = torch.arange(1, 8)[None]
    with transformer._near_positions(model, 7):
        assert len(model.encoder.rel_embeddings.weight) == 14
        near = model(ids).last_hidden_state
    assert len(model.encoder.rel_embeddings.weight) == 32
    torch.testing.assert_close(near, model(ids).last_hidden_state)
