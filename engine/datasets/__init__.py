"""Gold sets, pair sets and term lists, and the pairs that are made from WordNet."""
