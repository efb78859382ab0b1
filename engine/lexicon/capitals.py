"""How WordNet capitalises its nouns: "DNA", "United States", "hepatitis B", and both "Co" and "CO"."""

from bisect import bisect_left
from functools import cache, lru_cache
from pathlib import Path

from kindof.engine.lexicon import wordnet


@lru_cache(1 << 16)
def noun_spellings(noun: str) -> tuple[str, ...]:
    """The spellings of a lower-case noun, that of its commonest sense first. Empty if WordNet lacks it."""
    if not noun or not wordnet.has_noun(noun):
        return ()
    lines = wordnet.noun_index()
    entry = lines[bisect_left(lines, noun.replace(" ", "_").encode() + b" ")].split()
    sense_count = int(entry[2])

    spellings = []
    with _synsets_path().open("rb") as synsets:
        for offset in entry[-sense_count:]:
            synsets.seek(int(offset))
            fields = synsets.readline().decode().split()
            word_count = int(fields[3], 16)
            words = [word.replace("_", " ") for word in fields[4 : 4 + 2 * word_count : 2]]
            spellings += [word for word in words if word.lower() == noun]
    return tuple(dict.fromkeys(spellings))


@cache
def _synsets_path() -> Path:
    return wordnet.private_copy() / "data.noun"
