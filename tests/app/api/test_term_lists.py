"""A list's versions keep its verdicts, and its exports bring them back."""

import json

import pandas as pd
import pytest
from typer.testing import CliRunner

from kindof.app.api import KindofError, Workspace
from kindof.app.cli.main import cli
from kindof.app.export import taxonomy as taxonomy_files
from kindof.engine.store.store import Store
from kindof.engine.taxonomy.verdicts import Verdict
from kindof.engine.workspace import removal
from kindof.engine.workspace.library import Library
from kindof.engine.workspace.taxonomies import Taxonomy

BIRDS = ["bird", "duck", "teal", "night jar", "wren"]
PLACED = {"bird": [], "duck": ["bird"], "teal": ["duck"], "night jar": ["bird"], "wren": []}


@pytest.fixture
def workspace(tmp_path):
    return Workspace(tmp_path / "workspace", progress=False)


@pytest.fixture
def write(tmp_path):
    def write(text, name="birds.csv"):
        (tmp_path / name).write_text(text, "utf-8")
        return tmp_path / name

    return write


@pytest.fixture
def lists(workspace):
    workspace.taxonomies.add("birds", BIRDS)
    give(workspace, "accept/duck/bird", "accept/teal/duck", "accept/night jar/bird")
    return workspace.taxonomies


def taxonomy(workspace, name="birds"):
    return Taxonomy(workspace.library, workspace.id_of("lists", name), None)


def give(workspace, *verdicts):
    taxonomy(workspace).give([Verdict(*verdict.split("/")) for verdict in verdicts])


def export(workspace, path, changes_only=False):
    """Without proposals, which would need a model."""
    path.write_bytes(taxonomy_files.render(taxonomy(workspace).hierarchy(), "birds", path.suffix, changes_only))
    return path


def parents(lists, name="birds"):
    shown = lists.show(name)
    label = dict(zip(shown["id"], shown["term"], strict=True))
    return {row.term: [label[key] for key in row.parents] for row in shown.itertuples()}


def test_a_new_version_says_what_changed_and_keeps_the_verdicts(workspace, lists, write):
    def run(*arguments):
        arguments = ["list", *map(str, arguments), "--workspace", str(workspace.path)]
        return CliRunner().invoke(cli, arguments, catch_exceptions=False).stdout

    first_id = workspace.id_of("lists", "birds")
    path = write("id,term,parent\nB1,Birds,\nB3,teal,\nB4,nightjar,\nB5,wren,B1\nB6,kite,")
    with pytest.raises(KindofError, match="make this its new version"):
        run("add", "birds", path)
    said = run("add", "birds", path, "--replace")
    assert "Version 2: 1 added, 1 removed, 2 respelled, 1 moved." in said
    assert "Verdicts that still apply: 1 of 3." in said
    assert lists.report("birds")[-1] in said
    shown = json.loads(run("show", "birds", "--format", "json"))
    assert shown[2] == {"id": "B4", "term": "nightjar", "definition": "", "synonyms": [], "parents": ["B1"]}
    assert [row["term"] for row in shown] == ["Birds", "teal", "nightjar", "wren", "kite"]
    assert "Nothing has changed" in run("add", "birds", path, "--replace")
    assert lists.name_for(path) == "birds"

    lists.add("birds", BIRDS, replace=True)  # the duck is back, and the ids are gone
    assert parents(lists) == PLACED
    assert workspace.library.store.ids("lists") == [workspace.library.current_list_id(first_id)]


def test_verdicts_do_not_slide_with_row_numbers(workspace, lists, write):
    for terms in (BIRDS, ["auk", *BIRDS], ["auk", "coot", *BIRDS]):
        lists.add("birds", write("id,term\n" + "".join(f"{n},{term}\n" for n, term in enumerate(terms))), replace=True)
        give(workspace, "accept/wren/bird")
        assert parents(lists) == {term: [] for term in terms} | PLACED | {"wren": ["bird"]}


def test_a_new_version_takes_in_what_was_added_and_renamed_here(workspace, lists, write):
    give(workspace, "accept/wren/songbird", "rename/teal/garganey")
    text = "id,term\n1,bird\n2,duck\n3,garganey\n4,night jar\n5,wren\n6,Songbirds"
    assert lists.add("birds", write(text), replace=True)["changes"]["dormant"] == 0
    assert [parents(lists)[term] for term in ("wren", "garganey")] == [["Songbirds"], ["duck"]]
    assert len(lists.show("birds")) == 6


def test_each_name_has_its_own_verdicts_which_go_with_it(workspace, lists):
    lists.add("birds", [*BIRDS, "kite"], replace=True)
    lists.set_base_uri("birds", "https://example.org/birds")
    lists.add("others", BIRDS)
    assert not any(parents(lists, "others").values())
    assert (lists.base_uri("birds"), lists.base_uri("others")) == ("https://example.org/birds/", "")

    removal.remove(workspace.library, workspace.id_of("lists", "birds"), {})
    lists.add("birds", BIRDS)
    assert not any(parents(lists).values())
    assert lists.base_uri("birds") == ""


@pytest.mark.parametrize(("owner", "step"), [(Library, "move_name"), (Store, "discard")])
def test_a_replacement_that_is_cut_short_loses_nothing(workspace, lists, monkeypatch, owner, step):
    first = workspace.library.store.get("lists", workspace.id_of("lists", "birds"))

    def stop(_, *arguments):
        if step == "move_name" or arguments == (first.path,):
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(owner, step, stop)
        lists.add("birds", [*BIRDS, "kite"], replace=True)
    assert parents(lists).items() >= PLACED.items()
    assert len(removal.disk_use(workspace.library)) == 1
    lists.add("birds", [*BIRDS, "auk"], replace=True)
    assert parents(lists) == PLACED | {"auk": []}
    assert len(workspace.library.store.ids("lists")) == 1


def test_a_damaged_version_is_mended_with_its_verdicts(workspace, lists, write):
    path = write("id,term\n" + "".join(f"B{number},{term}\n" for number, term in enumerate(BIRDS)))
    lists.add("birds", path, replace=True)
    (workspace.path / "lists" / workspace.id_of("lists", "birds") / "tables.duckdb").write_bytes(b"")
    lists.add("birds", path)
    assert parents(lists) == PLACED


@pytest.mark.parametrize(
    ("suffix", "text"),
    [
        (".csv", "term,definition,parent\nbird,,\nkite,a bird,bird\nkite,a toy,\nteal,,bird\nwren,,\nauk,,\nalk,,"),
        (".xlsx", "level 1,level 2,definition\nbird,kite,a bird\nkite,,a toy\nbird,teal,\nwren,,\nauk,,\nalk,,"),
        (".ttl", "id,term,parent id\n1,bird,\n2,kite,1\n3,kite,\n4,teal,1\n5,wren,\n6,auk,\n7,alk,"),
    ],
)
def test_an_export_reads_back_with_its_verdicts(workspace, write, tmp_path, suffix, text):
    lists = workspace.taxonomies
    lists.add("birds", write(text))
    toy = next(row.id for row in lists.show("birds").itertuples() if row.term == "kite" and not row.parents)
    give(workspace, f"top/{toy}", "move/teal/sea duck", "accept/sea duck/bird", "reject/wren/teal", "same/alk/auk")
    give(workspace, "rename/bird/Birds")
    lists.add("again", export(workspace, tmp_path / f"out{suffix}"))

    def standing(name):
        hierarchy = taxonomy(workspace, name).hierarchy()
        placements = map(hierarchy.placement, hierarchy.ids)
        places = [(hierarchy.label(p.term), p.status, [*map(hierarchy.label, p.parents)]) for p in placements]
        return sorted(places), [[*map(hierarchy.label, pair)] for pair in hierarchy.rejections()]

    before = standing("birds")
    assert ("teal", "accepted", ["sea duck"]) in before[0]
    assert standing("again") == before
    lists.add("birds", tmp_path / f"out{suffix}", replace=True)
    assert standing("birds") == before


def test_an_imported_link_beside_an_accepted_one_reads_back_as_imported(workspace, write, tmp_path):
    lists = workspace.taxonomies
    lists.add("birds", write("bird\n\tteal\n\tduck", "birds.txt"))
    give(workspace, "accept/teal/duck")
    lists.add("again", export(workspace, tmp_path / "out.csv"))
    assert parents(lists, "again")["teal"] == ["bird", "duck"]
    lists.undo("again")
    assert parents(lists, "again")["teal"] == ["bird"]


def test_the_first_release_s_export_reads_back_without_its_proposals(workspace, write):
    text = (
        "Term,Status,parent,path,status (kindof),confidence\n"
        "bird,new,,bird,top level,\nduck,,bird,bird > duck,accepted,\ndrake,,duck,bird > duck,same as,\n"
        "wren,,bird,bird > wren (unreviewed),unreviewed,0.9\n"
    )
    assert workspace.taxonomies.add("birds", write(text))["headings"] == ["Term", "Status"]
    assert parents(workspace.taxonomies) == {"bird": [], "duck": ["bird"], "wren": []}
    assert workspace.taxonomies.show("birds")["synonyms"][1] == ["drake"]


def test_the_changes_alone_make_a_sheet(workspace, write, tmp_path):
    lists = workspace.taxonomies
    lists.add("birds", write("bird\n\tteal\n\twren\n\tdodo\nauk\nalk", "birds.txt"))
    give(workspace, "move/teal/duck", "accept/duck/bird", "rename/wren/Wren", "drop/dodo", "same/alk/auk")
    sheet = pd.read_csv(lists.export("birds", tmp_path / "out.csv", changes_only=True), keep_default_na=False)
    assert set(sheet[["change", "term", "before", "after"]].itertuples(index=False, name=None)) == {
        ("added", "duck", "", "bird"),
        ("moved", "teal", "bird", "duck"),
        ("renamed", "Wren", "wren", "Wren"),
        ("removed", "dodo", "bird", ""),
        ("merged", "alk", "", "auk"),
        ("synonyms", "auk", "", "alk"),
    }
    with pytest.raises(KindofError, match="OWL is for"):
        lists.export("birds", tmp_path / "out.owl")
