"""The two pretrained models of a default build. Several methods share each."""

MASKED_MODEL = "google-bert/bert-base-uncased"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
