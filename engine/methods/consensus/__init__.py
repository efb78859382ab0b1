"""Consensus: the probability that a candidate is a true hypernym, from what its voters say."""
