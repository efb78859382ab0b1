"""Hypernyms that are true but tell nothing: "tax" for "estate tax", and "object" for anything."""

VAGUE_HEADS = frozenset(
    ["object", "thing", "entity", "concept", "phenomenon", "item", "term", "type", "kind", "form", "body"]
)


def repeats_term(term: str, candidate: str) -> bool:
    """Whether the candidate has no word but the term's own."""
    return set(candidate.split()) <= set(term.split())


def is_informative(term: str, candidate: str) -> bool:
    """False if the candidate only repeats words of the term, or ends in a vague word. Both are in the singular."""
    return not repeats_term(term, candidate) and candidate.rpartition(" ")[2] not in VAGUE_HEADS
