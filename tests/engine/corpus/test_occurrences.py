import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from kindof.engine.corpus import occurrences

TEXTS = st.lists(st.integers(0, 4), max_size=60)  # word id 0 ends a sentence
PHRASES = st.lists(st.integers(1, 4), min_size=1, max_size=4).map(tuple)


@settings(derandomize=True, database=None, deadline=None)
@given(TEXTS, st.sets(PHRASES).map(sorted))
def test_phrases_are_found_wherever_they_occur(text, phrases):
    tokens = np.array([*text, 0])
    expected = set()
    for index, phrase in enumerate(phrases):
        for start in range(len(text)):
            if tuple(text[start : start + len(phrase)]) == phrase:
                expected.add((start, index))

    all_at_once = set()
    for starts, which in occurrences.matches(tokens, phrases, 5):
        all_at_once.update(zip(starts, which, strict=True))
    assert all_at_once == expected

    one_by_one = set()
    for index, phrase in enumerate(phrases):
        one_by_one.update((start, index) for start in occurrences.positions(tokens, phrase))
    assert one_by_one == expected
