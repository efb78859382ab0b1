"""The two entries that every vocabulary starts with."""

END = "<end>"  # follows each sentence
END_ID = 0
UNKNOWN = "<unknown>"  # stands for words too rare for a model
UNKNOWN_ID = 1
FIRST_WORD_ID = 2
