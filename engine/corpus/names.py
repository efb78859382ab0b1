"""The phrases that a text writes with capitals: "United States", "Milky Way", "hepatitis B".

Token ids keep no case, so these are read from the sentences. Of a large corpus only some stretches are read, which
keeps a query quick. WordNet knows the best-known names in any case.
"""

from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from kindof.engine.corpus import occurrences
from kindof.engine.store import tables

if TYPE_CHECKING:
    from kindof.engine.corpus.corpus import Corpus

_STRETCHES = 4
_SENTENCES_A_STRETCH = 8000
LONGEST_NAME = 5  # words
_LEAST_SHARE = 0.8  # of a phrase's occurrences that have the capitals
_CAPITALISED = r"[A-Z][\pL\d-]*"
# Capitalised words in a row, or a word and its letter. A sentence without a small word is a heading.
_RUN = rf"{_CAPITALISED}(?:(?: of| of the)? {_CAPITALISED})+|[a-z]+ [A-Z]\d*\b"
_STRETCH = """
SELECT min(start) AS start, max(stop) AS stop,
    flatten(list(regexp_extract_all(text, $1)) FILTER (regexp_matches(text, ' [a-z]{{2}}.*[.!?:;]'))) AS runs
FROM sentences WHERE rowid >= {first} AND rowid < {stop}
"""


def read_names(corpus: "Corpus") -> dict[str, str]:
    """Each name's usual spelling, by the name in lower case."""
    stretches = tables.read(corpus.artifact.folder, _query(corpus.artifact.facts["sentences"]), _RUN)
    runs = Counter(run for runs in stretches["runs"] if runs is not None for run in runs)
    written: Counter[str] = Counter()
    for run, count in runs.items():
        for phrase in _phrases_in(run):
            written[phrase] += count

    spelling_by_ids: dict[tuple[int, ...], str] = {}
    for spelling, _ in written.most_common():
        ids = tuple(corpus.ids.get(word) or corpus.ids.get(word.lower(), 0) for word in spelling.split(" "))
        if all(ids):
            spelling_by_ids.setdefault(ids, spelling)

    phrases = list(spelling_by_ids)
    bounds = zip(stretches["start"], stretches["stop"], strict=True)
    tokens = np.concatenate([corpus.tokens[start:stop] for start, stop in bounds])
    totals = np.zeros(len(phrases), np.int64)
    for _, which in occurrences.matches(tokens, phrases, len(corpus.words)):
        totals += np.bincount(which, minlength=len(phrases))

    spellings = zip(spelling_by_ids.values(), totals.tolist(), strict=True)
    return {spelling.lower(): spelling for spelling, total in spellings if written[spelling] >= _LEAST_SHARE * total}


def _query(sentences: int) -> str:
    step = max(sentences // _STRETCHES + 1, _SENTENCES_A_STRETCH)
    firsts = range(0, sentences, step)
    return "UNION ALL".join(_STRETCH.format(first=first, stop=first + _SENTENCES_A_STRETCH) for first in firsts)


def _phrases_in(run: str) -> list[str]:
    """Any part of a run may be the name: "In Los Angeles County" holds "Los Angeles"."""
    words = run.split(" ")
    phrases = []
    for start in range(len(words) - 1):
        for stop in range(start + 2, min(start + LONGEST_NAME, len(words)) + 1):
            phrases.append(" ".join(words[start:stop]))
    return phrases
