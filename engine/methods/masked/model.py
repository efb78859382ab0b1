"""The masked model that these methods share, and which of its tokens are nouns."""

from dataclasses import dataclass

from kindof.engine.errors import KindofError
from kindof.engine.lexicon.stop_words import stop_words
from kindof.engine.lexicon.wordnet import parts_of_speech
from kindof.engine.models.pretrained.defaults import MASKED_MODEL
from kindof.engine.models.pretrained.transformer import Transformer, load_transformer
from kindof.engine.settings import setting
from kindof.engine.store.artifacts import Artifact
from kindof.engine.text import morphology
from kindof.engine.text.morphology import WordClass

ROLE = "masked model"
_SHORTEST_WORD = 3  # letters


@dataclass(frozen=True)
class ModelSettings:
    model: str = setting(MASKED_MODEL, "a masked language model on the hub, or its folder", model=True)


def load_model(artifact: Artifact) -> Transformer:
    model = load_transformer(artifact, "AutoModelForMaskedLM")
    if model.tokenizer.mask_token is None:
        raise KindofError("This method needs a masked language model, such as BERT. This model has no mask token.")
    return model


def content_words(model: Transformer) -> dict[int, str]:
    """The tokens that are words by themselves, in lower case, less the stop words and the very short."""
    words = {token: word.lower() for token, word in model.whole_words().items()}
    return {token: word for token, word in words.items() if len(word) >= _SHORTEST_WORD and word not in stop_words()}


def noun_lemmas(words: dict[int, str]) -> dict[int, str]:
    """The singular of each token that may be a noun."""
    lexicon = parts_of_speech()
    lemmas = {token: morphology.singular(word, (), lexicon) for token, word in words.items()}
    return {
        token: lemma for token, lemma in lemmas.items() if morphology.word_class(lemma, lexicon) >= WordClass.UNKNOWN
    }
