"""Only a build, or learning from verdicts, changes what a plain query answers."""

import pytest

from kindof.app.api import Workspace
from kindof.jobs.plans import builds
from kindof.jobs.plans.plan import Plan

OTHER = {"validation": {"dog": ["animal"], "van": ["vehicle"]}, "test": {"cat": ["animal"]}}


def plain_query(workspace):
    return workspace.query("cat", "farm", top=3)[["run", "alpha", "candidate"]].fillna(0).to_dict("records")


@pytest.fixture
def workspace(samples, quick, jobs_run_here, tmp_path):
    """Built with no gold set, so that SDSN needs a twin to be evaluated."""
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt")
    workspace.build(
        "farm", ["clogp", "sdsn"], settings={name: quick[name] for name in quick.keys() - {"dim", "epochs"}}
    )
    return workspace


def test_evaluating_and_importing_change_no_answer_and_a_build_does(workspace, add_gold, tmp_path):
    gold = add_gold("other", OTHER, "textbook")
    before = plain_query(workspace)
    (tmp_path / "theirs.txt").write_text("animal\n")
    workspace.add_predictions("theirs", tmp_path / "theirs.txt", corpus="farm", gold="other")
    judged = workspace.evaluate("farm", "other").set_index("method")["run"]
    assert list(judged.index) == ["clogp", "sdsn", "theirs"]
    assert judged["sdsn"] not in [row["run"] for row in before]
    assert plain_query(workspace) == before
    assert workspace.current_gold("farm") is None
    assert workspace.query("cat", "farm", "sdsn", gold="other")["run"][0] == judged["sdsn"]

    # The gold set becomes current, but the twin was never asked for.
    workspace.build("farm", "head-words", gold="other")
    assert workspace.current_gold("farm") == "other"
    assert workspace.query("cat", "farm", "sdsn")["run"][0] == before[-1]["run"]
    assert (
        workspace.chooser(judging=True).current_runs(workspace.id_of("corpora", "farm"), gold.id)["sdsn"].id
        == judged["sdsn"]
    )

    # A build with a gold set tunes the other methods at once, so that evaluating them later changes nothing.
    add_gold("third", {"validation": OTHER["test"], "test": OTHER["validation"]}, "textbook")
    workspace.build("farm", "head-words", gold="third")
    assert workspace.alphas("farm")["alpha_origin"].tolist() == ["too few labels"]

    # A search that is stopped before it has chosen leaves the earlier run in place.
    values = {"vector_dim": [4, 6], "vector_epochs": 1}
    search = builds.build(workspace.library, workspace.id_of("corpora", "farm"), ["clogp"], None, values)
    workspace.carry_out(Plan([], search.jobs[:1]))
    assert workspace.query("cat", "farm", "clogp")["run"][0] == before[0]["run"]
