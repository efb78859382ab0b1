"""A term's own kinds: "lung cancer", "cancer of the liver" and "cancer type 2" for "cancer".

They are used just as the term is, so most methods score them highly, though they lie below it and not above.
"""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from kindof.engine.text.heads import up_to_head


class KindFinder:
    """Finds the names that are kinds of a term by their wording.

    It searches one string of all the phrases, since an index by head would take longer to build than a query takes.
    """

    def __init__(self, names: Sequence[str]) -> None:
        self._names = names
        self._places = [place for place, name in enumerate(names) if " " in name or "-" in name]
        phrases = [names[place] for place in self._places]
        self._text = "\n".join(phrases)
        self._ends = np.cumsum([len(phrase) + 1 for phrase in phrases])

    def places(self, forms: Iterable[str]) -> list[int]:
        """Where the kinds stand among the names. `forms` are the spellings of the term."""
        places = set()
        for form in filter(None, forms):
            for phrase_number in np.searchsorted(self._ends, list(self._offsets(form)), side="right"):
                place = self._places[phrase_number]
                if _is_kind_of(self._names[place], form):
                    places.add(place)
        return sorted(places)

    def _offsets(self, form: str) -> Iterator[int]:
        offset = self._text.find(form)
        while offset >= 0:
            yield offset
            offset = self._text.find(form, offset + 1)


def _is_kind_of(phrase: str, term: str) -> bool:
    """Whether the phrase is the term with modifiers before it, after it, or both."""
    endings = (f" {term}", f"-{term}")
    head_phrase = up_to_head(phrase)
    if head_phrase.endswith(endings) or (head_phrase == term and phrase != term):
        return True
    # The term may go on past its own head, as "hepatitis b" does. But a "risk of cancer" is no cancer.
    modifiers_length = len(phrase) - len(term)
    return phrase.endswith(endings) and modifiers_length < len(head_phrase)
