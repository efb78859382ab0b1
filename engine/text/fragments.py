"""Fragments: ends of longer phrases that hardly occur without them, as "way galaxy" without "milky".

"heart disease" also ends many longer phrases, but it stands alone too, and no one or two of them hold most of its uses.
"""

from collections.abc import Mapping

from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.stop_words import stop_words

BOUND_SHARE = 0.8  # of its uses, which a fragment has inside its commonest longer phrases
_NEVER_ALONE = 0.9  # likewise, inside any number of them: "cell carcinoma" follows "basal", "renal" and more
FEWEST_USES = 3  # for each longer phrase that is counted: fewer could be chance
_LONGER_PHRASES = 2  # "cell lung cancer" follows "small" or "non-small"


def fragments(count_of: Mapping[str, int]) -> set[str]:
    """The fragments among these phrases, judged by the counts of the others. No noun of WordNet's is one."""
    longer_counts: dict[str, list[int]] = {}
    suspects = set()
    for phrase, count in count_of.items():
        first_word, _, ending = phrase.partition(" ")
        if " " in ending and count >= FEWEST_USES and ending in count_of:
            longer_counts.setdefault(ending, []).append(count)
        if ending and first_word in stop_words():  # "despite treatment"
            suspects.add(phrase)

    for ending, counts in longer_counts.items():
        bound_uses = sum(sorted(counts)[-_LONGER_PHRASES:])
        if bound_uses >= BOUND_SHARE * count_of[ending] or sum(counts) >= _NEVER_ALONE * count_of[ending]:
            suspects.add(ending)
    return {phrase for phrase in suspects if not wordnet.has_noun(phrase)}
