"""Word vectors: word2vec, DIVE, vector files and those of a pretrained encoder."""
