"""Sparse counts of words with their contexts, and of pattern matches."""
