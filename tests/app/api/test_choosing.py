"""Python and the pages get their corpus, gold set, runs and α from one chooser."""

from kindof.app.api.choosing import NO_GOLD
from kindof.app.state.selection import Selection
from kindof.app.state.view import View


def test_a_corpus_with_runs_goes_before_a_newer_one_unless_that_is_named(workspace, corpus):
    sample = workspace.sample_corpus("farm", 0.2)
    chooser = workspace.chooser()
    assert chooser.corpus().id == corpus.id
    assert chooser.corpus("no such corpus").id == corpus.id
    assert chooser.corpus(sample).id == workspace.id_of("corpora", sample)
    assert chooser.corpus(prefer_demo=True) is None


def test_the_gold_set_is_the_named_one_else_the_one_that_the_corpus_was_built_with(workspace, corpus, samples):
    workspace.add_gold("swapped", validation=samples / "test.tsv", test=samples / "validation.tsv")
    golds = workspace.names("golds")
    chooser = workspace.chooser()
    assert chooser.gold_id(corpus.id) == golds["kinds"]
    assert chooser.gold_id(corpus.id, "no such gold set") == golds["kinds"]
    assert chooser.gold_id(corpus.id, golds["swapped"]) == golds["swapped"]
    assert chooser.gold_id(corpus.id, NO_GOLD) is None


def test_an_explicit_alpha_goes_before_a_saved_one_in_python_and_on_a_page(workspace, runs):
    run_id = runs["clogp"].id

    def in_python_and_on_a_page(explicit):
        view = View(runs=[run_id], alphas={} if explicit is None else {run_id: explicit})
        (column,) = Selection(workspace, view).columns
        return workspace.query("cat", "farm", "clogp", alpha=explicit)["alpha"][0], column.alpha

    workspace.save_alpha("farm", "clogp", 0.5)
    assert in_python_and_on_a_page(None) == (0.5, 0.5)
    assert in_python_and_on_a_page(0) == (0, 0)


def test_an_unusable_run_is_left_out_of_the_columns_and_kept_in_links(workspace, runs):
    (workspace.path / "runs" / runs["clogp"].id / "tables.duckdb").write_bytes(b"cut off")
    selection = Selection(workspace, View())
    assert [column.label for column in selection.columns] == ["LM-Measure", "SDSN"]
    assert list(selection.unusable) == [runs["clogp"].id]
    assert runs["clogp"].id in selection.fixed_view(selection.columns).runs


def test_runs_that_differ_only_by_the_gold_set_that_evaluates_them_are_offered_once(workspace, jobs_run_here):
    sample = workspace.sample_corpus("farm", 0.5)
    (plain_id,) = workspace.build(sample, "head-words")["run"]
    gold_id = workspace.id_of("golds", "kinds")
    (twin_id,) = workspace.build(sample, "head-words", gold="kinds")["run"]
    assert twin_id != plain_id

    chooser = workspace.chooser()

    def offered(gold_id, *shown):
        return [run.id for run in chooser.runs_to_pick_from(gold_id, shown) if run.spec.maker == "head-words"]

    assert offered(None) == [plain_id]
    assert offered(gold_id) == [twin_id]
    assert offered(gold_id, plain_id) == [plain_id]
    plain, twin = chooser.columns(chooser.existing_runs([plain_id, twin_id]), gold_id, {})
    assert plain.colour == twin.colour
