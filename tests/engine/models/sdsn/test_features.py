import numpy as np
import pytest
from scipy import sparse

from kindof.engine.models.sdsn.features import Space


def literal_features(v, w):
    """The five figures by their definition, for two dicts of context -> weight."""
    all_contexts = list(v.keys() | w.keys())
    shared = v.keys() & w.keys()

    def cosine(scale):
        scaled_v = np.array([scale(context) * v.get(context, 0) for context in all_contexts])
        scaled_w = np.array([scale(context) * w.get(context, 0) for context in all_contexts])
        return scaled_v @ scaled_w / np.linalg.norm(scaled_v) / np.linalg.norm(scaled_w)

    def towards(word):
        ranked = sorted(word, key=lambda context: -word[context])

        def scale(context):
            if context not in shared:
                return 0.5
            rank = ranked.index(context) + 1
            return 0.5 + 0.5 * (1 - rank / (len(word) + 1))

        return scale

    cosines = [cosine(lambda context: 1), cosine(towards(w)), cosine(towards(v))]
    return [*cosines, len(shared) / len(v), len(shared) / len(w)]


def strongest(row, count):
    return {context: row[context] for context in np.argsort(-row)[:count] if row[context]}


@pytest.mark.parametrize("contexts", [5, 100])
def test_sparse_features_follow_their_definition(contexts):
    matrix = sparse.random_array((6, 20), density=0.4, rng=0, format="csr", dtype=np.float32)
    words = [strongest(row, contexts) for row in matrix.toarray()]
    expected = np.array([literal_features(v, w) for v in words for w in words])

    space = Space(matrix, contexts)
    terms, candidates = np.divmod(np.arange(36), 6)
    np.testing.assert_allclose(space.of_pairs(terms, candidates), expected, atol=1e-6)
    np.testing.assert_allclose(space.against_all(2)[:6], expected[12:18], atol=1e-6)
    assert not space.of_pairs(np.array([-1, 0]), np.array([0, -1])).any()
