"""The two pretrained models of a default build. Several methods share each."""

from dataclasses import dataclass

MASKED_MODEL = "google-bert/bert-base-uncased"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


@dataclass(frozen=True)
class Pinned:
    revision: str  # Consensus's weights were fitted on this one, whatever the hub serves later
    megabytes: int  # of the files that are downloaded
    licence: str


PINNED = {
    MASKED_MODEL: Pinned("86b5e0934494bd15c9632b12f734a8a67f723594", 441, "Apache-2.0"),
    SENTENCE_ENCODER: Pinned("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 92, "Apache-2.0"),
}
