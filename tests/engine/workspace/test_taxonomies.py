from concurrent.futures import ThreadPoolExecutor

import pytest

from kindof.engine.datasets.term_lists import as_table, import_list
from kindof.engine.errors import KindofError
from kindof.engine.progress import silent
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace import taxonomies
from kindof.engine.workspace.taxonomies import Taxonomy


@pytest.fixture
def taxonomy(workspace, corpus):
    listed = import_list(workspace.library.store, as_table(["tool", "spade", "shovel", "hammer"]))
    return Taxonomy(workspace.library, listed.id, corpus.id)


def test_a_term_can_only_be_the_same_as_one_on_the_list(taxonomy):
    with pytest.raises(KindofError, match=r"“shovle” is not on the list.*Did you mean “shovel”"):
        taxonomy.give([Verdict("same", "spade", "shovle")])
    taxonomy.give([Verdict("accept", "hammer", "hand tool")])  # a new parent joins the list
    taxonomy.give([Verdict("same", "spade", "Shovel"), Verdict("same", "tool", "hand tool")])
    assert taxonomy.decisions().same == {"spade": "shovel", "tool": "hand tool"}


def test_visitors_who_open_a_list_together_share_one_computation_and_see_the_same(taxonomy, monkeypatch):
    taxonomy.gather_signals(silent)
    computed, compute = [], taxonomies.ListFeatures
    monkeypatch.setattr(taxonomies, "ListFeatures", lambda *given: computed.append(1) or compute(*given))
    with ThreadPoolExecutor(4) as pool:
        seen = list(pool.map(lambda _: taxonomy.hierarchy().placements, range(4)))
    assert len(computed) == 1
    assert seen == [taxonomy.hierarchy().placements] * 4
