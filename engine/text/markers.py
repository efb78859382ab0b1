"""The two entries that every vocabulary starts with."""

END = "<end>"  # of a sentence; id 0
UNKNOWN = "<unknown>"  # stands for words too rare for a model
UNKNOWN_ID = 1
