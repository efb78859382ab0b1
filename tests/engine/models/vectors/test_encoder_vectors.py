import numpy as np
import pytest

from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.vectors.encoder_vectors import EncoderVectors, ensure_encoder_vectors
from kindof.engine.progress import silent
from kindof.engine.store.store import Store


@pytest.mark.parametrize("layer", ["output", "input"])
def test_a_new_text_gets_the_vector_that_it_would_have_had_stored(tiny_model, tmp_path, layer):
    store = Store(tmp_path)
    encoder = model_copies.import_folder(store, tiny_model)
    texts = ["dog", "", "red apple", "bus", "axe", "old horse"]

    def vectors_when_storing(more_texts):
        artifact = ensure_encoder_vectors(store, encoder, texts, layer, 3, silent, more_texts)
        return EncoderVectors(artifact, encoder)(["cat", "dog", ""])

    computed = vectors_when_storing([])
    stored = vectors_when_storing(["cat"])
    np.testing.assert_allclose(computed, stored, atol=0.02)
    assert np.linalg.norm(stored, axis=1) == pytest.approx([1, 1, 0], abs=1e-5)
