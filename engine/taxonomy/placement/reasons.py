"""Why a parent is proposed, in words for the analyst. A shortlist stores them as bits."""

# Each reason, with the clues that give it.
CLUES_BY_REASON = {
    "its name": ("end", "compound"),
    "its definition": ("class", "first mention"),
    "Consensus": ("consensus",),
    "the text": ("vote",),
    "WordNet": ("wordnet nearest",),
}
REASONS = (*CLUES_BY_REASON, "similar terms")
SIMILAR_TERMS = 1 << len(CLUES_BY_REASON)


def in_words(bits: int) -> tuple[str, ...]:
    return tuple(reason for place, reason in enumerate(REASONS) if bits >> place & 1)
