"""Systems that learn from a pair set to grade any pair."""
