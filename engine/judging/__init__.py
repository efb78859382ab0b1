"""An analyst's own gold set: the terms that are drawn, each one's blind pool of candidates, and the ticks."""
