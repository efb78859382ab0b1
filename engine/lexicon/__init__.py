"""WordNet and the stop words."""
