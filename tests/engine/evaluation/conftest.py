import pytest

from kindof.engine.datasets.gold import import_gold
from kindof.engine.datasets.gold_files import Entry


@pytest.fixture
def add_gold(workspace):
    """Adds a gold set to `workspace`, from each split's hypernyms by term."""

    def add(name, hypernyms_by_split, scorer, candidates=()):
        splits = {}
        for split, hypernyms_by_term in hypernyms_by_split.items():
            splits[split] = [Entry(term, "concept", tuple(words)) for term, words in hypernyms_by_term.items()]
        library = workspace.library
        artifact = library.register(
            "golds", name, lambda: import_gold(library.store, splits, candidates, scorer=scorer)
        )
        return library.gold(artifact.id)

    return add
