"""Systems that learn from a pair set to grade any pair, and the metrics that they are trained and judged by."""
