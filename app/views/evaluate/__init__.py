"""The Evaluate page: which run and α to trust, and the figures behind that."""
