"""Consensus as a run, with the shipped weights."""

import shutil
from importlib.resources import files

import pytest
from huggingface_hub import constants

from kindof.app.api import Workspace
from kindof.engine.errors import UnanswerableError
from kindof.engine.methods.consensus.method import ConsensusScorer
from kindof.engine.models.consensus.weights import WEIGHTS_FILE
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking

MARKETS = """
The city sold a bond to investors to pay for the bridge, and each bond pays interest until its maturity.
When interest rates rise, the market price of a bond falls, and the lender who holds that debt loses money.
A firm can raise capital by selling stock, or it can borrow by issuing a bond with a fixed coupon.
"""
CHEMISTRY = """
Two hydrogen atoms share a pair of electrons, and the bond between those atoms holds the molecule together.
Breaking a bond between carbon and oxygen atoms takes energy, which the reaction draws from heat.
In salt, the bond joins ions of opposite charge, and no electron is shared between the atoms.
"""
GLOSSARY = """
quern
: when grain is crushed by hand between two round stones, this tool is used

snath
: the long wooden handle of a scythe
"""


@pytest.fixture
def real_models(monkeypatch):
    """Lets this one test reach the hub, and the models that the machine has from it."""
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", False)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_CACHE", constants.default_cache_path)
    monkeypatch.delenv("HF_HUB_OFFLINE")


def test_what_the_text_states_outright_comes_first_with_its_probability(all_runs):
    first, second = Ranking(all_runs["consensus"], "bus", Filters()).top(0, 2)
    assert first.candidate in ("vehicle", "motor vehicle")
    assert 0 < second.score <= first.score < 1
    assert first.score == first.raw


def test_a_term_that_nothing_knows_is_unanswered(all_runs):
    with pytest.raises(UnanswerableError, match="no voter knows it"):
        Ranking(all_runs["consensus"], "xyzzyq", Filters())


def test_a_gold_sets_terms_are_worked_out_once_for_all_filters(everything, jobs_run_here, tmp_path, monkeypatch):
    workspace = Workspace(shutil.copytree(everything.path, tmp_path / "copy"), progress=False)
    monkeypatch.setattr(ConsensusScorer, "score_terms", lambda scorer, terms: pytest.fail(f"{terms} were scored"))
    figures = workspace.evaluate("farm", "listed", "consensus", filters=Filters(hide_own_kinds=False))
    assert jobs_run_here
    assert figures["MAP"][0] > 0


def test_a_run_keeps_its_own_copy_of_the_weights_which_are_small(all_runs):
    shipped = (files("kindof.assets") / WEIGHTS_FILE).read_bytes()
    assert len(shipped) < 5e6
    assert (all_runs["consensus"].artifact.folder / WEIGHTS_FILE).read_bytes() == shipped
    assert "shipped labels" in all_runs["consensus"].learnt_from


@pytest.mark.slow
def test_with_the_real_models_the_text_picks_the_sense(samples, quick, tmp_path, jobs_run_here, real_models):
    briefly = {name: quick[name] for name in ("dim", "epochs", "vector_dim", "vector_sample", "vector_epochs")}
    workspace = Workspace(tmp_path / "workspace", progress=False)
    for name, text in {"markets": MARKETS, "chemistry": CHEMISTRY}.items():
        (tmp_path / f"{name}.md").write_text(text.replace("\n", "\n\n") + GLOSSARY)
        workspace.add_corpus(name, samples / "corpus.txt", tmp_path / f"{name}.md")
        workspace.build(name, "consensus", settings=briefly)

    def answers(term, corpus, method):
        return set(workspace.query(term, corpus, method, top=5)["candidate"])

    money = {"security", "debt", "debt instrument", "certificate of indebtedness", "loan", "investment"}
    force = {"attraction", "attractive force", "force"}
    for method in ("wordnet", "consensus"):
        assert answers("bond", "markets", method) & money
        assert not answers("bond", "markets", method) & force
        assert not answers("bond", "chemistry", method) & money
    assert "handle" in answers("snath", "markets", "consensus")
    assert "tool" in answers("quern", "markets", "consensus")
