"""Proposes parents: a shortlist for each term, its features, and a ranker that learns from the links."""
