"""The head of an English noun phrase: "cancer" in "cancer of the liver", "diabetes" in "diabetes type 2"."""

import re

_AFTER_THE_HEAD = re.compile(r"\s(?:of|in|with|without|for|to|by|from|on|at|due|during|after|that|which)\s|\s*[,(]\s")
# "type 2", "stage iv", "b", or a remark in brackets.
_NUMBERING = re.compile(r"(?:\s(?:type|class|grade|stage|group|no\.?))?\s(?:\d+[a-z]?|[ivx]{1,4}|[a-z])$|\s\(.*\)$")


def up_to_head(term: str) -> str:
    """The term without what follows its head, so that its last word is the head."""
    first_part = _AFTER_THE_HEAD.split(term)[0]
    return _NUMBERING.sub("", first_part) or term
