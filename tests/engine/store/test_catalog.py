import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from kindof.engine.errors import KindofError
from kindof.engine.store import catalog as catalog_module
from kindof.engine.store.artifacts import Spec
from kindof.engine.store.catalog import Catalog
from kindof.engine.store.store import Store
from kindof.engine.workspace.library import Library


@pytest.fixture
def catalog(tmp_path):
    catalog = Catalog(Store(tmp_path))
    catalog.put("alphas", "run", 0)
    return catalog


def connect(catalog):
    return closing(sqlite3.connect(catalog.path, isolation_level=None))


def test_an_entry_is_replaced_only_by_someone_who_has_seen_it(catalog):
    steps = [(None, {"by": "Ann"}), (None, {"by": "Bo"}), ({"by": "Bo"}, None), ({"by": "Ann"}, {"by": "Cy"})]
    assert [catalog.replace("comparisons", "Monday", *step) for step in steps] == [True, False, False, True]
    assert catalog.entries("comparisons") == {"Monday": {"by": "Cy"}}
    assert catalog.replace("comparisons", "Monday", {"by": "Cy"}, None)
    assert catalog.entries("comparisons") == {}


def test_of_several_who_write_at_once_on_the_same_state_one_succeeds(catalog, tmp_path):
    def write(number):
        own, seen = Catalog(Store(tmp_path)), []
        own.append("list", number, lambda tail: seen.extend(tail.entries))
        return own.replace("alphas", "run", 0, number), seen

    with ThreadPoolExecutor(6) as pool:
        replaced, seen = zip(*pool.map(write, range(1, 7)), strict=True)
    assert sum(replaced) == 1
    assert sorted(seen, key=len) == [catalog.journal("list")[:length] for length in range(6)]


@pytest.mark.parametrize(
    "sql",
    [
        "UPDATE entries SET value = '{'",
        "UPDATE entries SET value = '[]'",
        "ALTER TABLE entries RENAME value TO other",
        "CREATE TRIGGER wipe AFTER INSERT ON entries BEGIN DELETE FROM journal; END",
        "PRAGMA writable_schema = ON; UPDATE sqlite_master SET sql = 'nonsense'",
    ],
)
def test_a_damaged_catalog_is_named_with_its_remedy(catalog, sql):
    with connect(catalog) as connection:
        connection.executescript(sql)
    with pytest.raises(KindofError, match=r"catalog\.sqlite cannot be used.*put back a copy"):
        catalog.entries("alphas")


def test_without_a_copy_of_the_catalog_the_runs_come_back_with_their_corpus(workspace, samples):
    workspace.library.catalog.path.write_bytes(b"garbage" * 1000)
    with pytest.raises(KindofError, match="move it away"):
        workspace.query("cat", "farm")
    workspace.library.catalog.path.unlink()
    workspace.add_corpus("farm", samples / "corpus.txt")
    assert workspace.query("cat", "farm", "clogp")["rank"].notna().all()


def test_a_locked_catalog_is_not_called_damaged(catalog, monkeypatch):
    monkeypatch.setattr(catalog_module, "WAIT_SECONDS", 0)
    with connect(catalog) as connection:
        connection.execute("BEGIN EXCLUSIVE")
        with pytest.raises(KindofError, match="Close the other program"):
            catalog.put("alphas", "run", 1)


def test_a_refused_add_takes_away_only_what_it_made(tmp_path):
    library = Library(tmp_path)

    def make(content):
        return lambda: library.store.ensure(Spec("lists", content, 1), lambda draft: {})

    def overtaken():
        library.register("lists", "mine", make("quicker"))
        return make("slower")()

    make("there before")()
    for refused in (overtaken, make("there before")):
        with pytest.raises(KindofError, match="already called 'mine'"):
            library.register("lists", "mine", refused)
    assert [term_list.spec.maker for term_list in library.store.all("lists")] == ["there before", "quicker"]
    assert library.names("lists") == {"mine": make("quicker")().id}


def test_the_name_of_a_trained_system_gains_seeds_but_never_stands_for_other_settings(tmp_path):
    library = Library(tmp_path)
    first, other = ([Spec("graders", maker, 1, {"pairs": "p"}, {"seed": n}) for n in range(2)] for maker in "ab")
    library.name_variant("mine", other)  # and its training fails
    library.name_variant("mine", first[:1])
    library.store.ensure(first[0], lambda draft: {})
    for seeds in (first, first[:1]):
        library.name_variant("mine", seeds)
    with pytest.raises(KindofError, match="already called 'mine'"):
        library.name_variant("mine", other)
    assert library.variant_ids("p") == {"mine": [spec.id for spec in first]}


def change_one_byte(catalog, old, new):
    content = catalog.path.read_bytes()
    assert old in content
    catalog.path.write_bytes(content.replace(old, new))


def test_a_changed_byte_in_a_verdict_is_noticed_and_spoils_only_its_list(catalog):
    catalog.append("diseases", "cancer", len)
    catalog.append("tools", "hammer", len)
    change_one_byte(catalog, b"cancer", b"cancar")
    for use in (lambda: catalog.journal("diseases"), lambda: catalog.append("diseases", "asthma", len)):
        with pytest.raises(KindofError, match="verdicts on this term list are damaged"):
            use()
    assert catalog.journal("tools") == ["hammer"]
    catalog.forget_journal("diseases")
    assert catalog.journal("diseases") == []


def test_a_changed_byte_in_an_entry_is_noticed_and_no_later_write_hides_it(catalog):
    catalog.put("alphas", "clogp", 0.125)
    change_one_byte(catalog, b"0.125", b"0.925")
    for use in (lambda: catalog.put("alphas", "other", 1), lambda: catalog.entries("alphas")):
        with pytest.raises(KindofError, match="put back a copy"):
            use()
