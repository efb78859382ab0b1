"""The rules of the language: tokens, morphology, noun phrases and Hearst patterns. Nothing here needs a corpus."""
