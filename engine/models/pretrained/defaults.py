"""Every pretrained model that kindof uses unless it is given another. Each has a licence that allows commercial use."""

from dataclasses import dataclass

# A default build uses these two, and Consensus's weights were fitted on them.
MASKED_MODEL = "google-bert/bert-base-uncased"
SENTENCE_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"

LARGE_SENTENCE_ENCODER = "sentence-transformers/all-mpnet-base-v2"
# Having learnt entailment between sentences, from SNLI and MultiNLI, it needs few pairs to learn it between words.
ENTAILMENT_MODEL = "cross-encoder/nli-deberta-v3-base"


@dataclass(frozen=True)
class Pinned:
    revision: str  # is downloaded, whatever the hub serves later
    megabytes: int  # of the files that are downloaded
    licence: str


PINNED = {
    MASKED_MODEL: Pinned("86b5e0934494bd15c9632b12f734a8a67f723594", 441, "Apache-2.0"),
    SENTENCE_ENCODER: Pinned("1110a243fdf4706b3f48f1d95db1a4f5529b4d41", 92, "Apache-2.0"),
    LARGE_SENTENCE_ENCODER: Pinned("e8c3b32edf5434bc2275fc9bab85f82640a19130", 439, "Apache-2.0"),
    ENTAILMENT_MODEL: Pinned("6c749ce3425cd33b46d187e45b92bbf96ee12ec7", 749, "Apache-2.0"),
}
