"""The sentence encoder, with its vectors kept on disk, so that fitting again takes minutes and not an hour."""

import numpy as np

from kindof.engine.models.pretrained import model_copies
from kindof.engine.models.pretrained.defaults import SENTENCE_ENCODER
from kindof.engine.models.pretrained.transformer import load_transformer
from kindof.engine.progress import silent


class KeptEncoder:
    def __init__(self, store, path):
        self._model = load_transformer(model_copies.ensure(store, SENTENCE_ENCODER, silent), "AutoModel")
        self._path = path
        self._vectors = {}
        if path.exists():
            with np.load(path) as kept:
                self._vectors = dict(zip(kept["texts"].item().decode().split("\n"), kept["vectors"], strict=True))
        self._saved = len(self._vectors)

    def __call__(self, texts):
        new_texts = [text for text in dict.fromkeys(texts) if text not in self._vectors]
        if new_texts:
            self._vectors.update(zip(new_texts, self._model.embed_each(new_texts).astype(np.float16), strict=True))
        return np.array([self._vectors[text] for text in texts], np.float32)

    def save(self):
        if len(self._vectors) > self._saved:
            np.savez(self._path, texts="\n".join(self._vectors).encode(), vectors=list(self._vectors.values()))
            self._saved = len(self._vectors)
