"""The Supervised Directional Similarity Network, its inputs and its training."""
