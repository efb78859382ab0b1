"""The imported text, and what can be found in it: occurrences, quotes, phrases and patterns."""
