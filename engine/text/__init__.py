"""Tokens, morphology and the heads of phrases. Nothing here needs a corpus."""
