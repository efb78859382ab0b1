import numpy as np
import pytest

from kindof.engine.evaluation.tuning import Tuning, tune

ALPHAS = np.linspace(0, 1, 101)


def gaining(terms, of, gain=50):
    """Each term's MAP at each α, where some terms gain from α 0.5 upwards."""
    map_by_term = np.zeros((of, len(ALPHAS)))
    map_by_term[:terms, 50:] = gain
    return map_by_term


def test_a_gain_on_many_terms_moves_alpha_to_the_nearest_best_step():
    assert tune(gaining(10, of=15), ALPHAS, 0.1) == Tuning(0.5, "tuned")


def test_a_gain_on_four_terms_could_be_luck():
    # Four coins fall the same way one time in 16.
    assert tune(gaining(4, of=15), ALPHAS, 0.1) == Tuning(0.1, "too few labels")


def test_a_sure_but_negligible_gain_leaves_the_default():
    assert tune(gaining(200, of=200, gain=0.1), ALPHAS, 0.1).alpha == 0.1


def test_the_luckiest_of_a_hundred_steps_is_seldom_taken():
    chance = np.random.default_rng(0)
    moves = 0
    for _ in range(40):
        map_by_term = 50 + chance.normal(0, 15, (30, len(ALPHAS)))
        map_by_term[:, 10] = 50
        moves += tune(map_by_term, ALPHAS, 0.1).outcome == "tuned"
    assert moves <= 5


def test_many_labels_that_favour_the_default_are_not_called_too_few():
    assert tune(gaining(200, of=200), ALPHAS, 0.7) == Tuning(0.7, "default holds")


@pytest.fixture
def first_answers(workspace):
    """For terms whose first answer depends on α, that answer at α 0 and at α 0.5."""
    terms = "dog cat horse sheep rabbit wolf hammer wrench drill spade apple pear plum mango truck van wagon sled"
    at_zero, at_half = (workspace.query(terms.split(), "farm", "clogp", alpha=alpha, top=1) for alpha in (0, 0.5))
    rows = zip(at_zero["term"], at_zero["candidate"], at_half["candidate"], strict=True)
    return {term: ([low.lower()], [high.lower()]) for term, low, high in rows if low != high}


def test_alpha_is_tuned_on_the_validation_split_alone(workspace, add_gold, first_answers, jobs_run_here):
    validation = {term: low for term, (low, _) in first_answers.items()}
    test = {term: high for term, (_, high) in first_answers.items()}
    add_gold("opposed", {"validation": validation, "test": test}, "semeval")
    add_gold("reversed", {"validation": test, "test": validation}, "semeval")
    rows = [workspace.evaluate("farm", name, "clogp", split="validation").iloc[0] for name in ("opposed", "reversed")]
    assert rows[0]["alpha"] < rows[1]["alpha"]
    assert "tuned" in (rows[0]["alpha_origin"], rows[1]["alpha_origin"])


@pytest.mark.parametrize("stored_by_the_first_release", [False, True])
def test_two_labels_move_no_alpha(workspace, add_gold, first_answers, jobs_run_here, stored_by_the_first_release):
    two_terms = {term: high for term, (_, high) in list(first_answers.items())[:2]}
    gold = add_gold("few", {"validation": two_terms, "test": {"tram": ["vehicle"]}}, "semeval")
    run_id = workspace.evaluate("farm", "few", "clogp")["run"][0]
    if stored_by_the_first_release:
        record = workspace.library.evaluation(run_id, gold.id).artifact
        facts = workspace.library.store.get("evaluations", record.id).facts
        del facts["tuning"]
        facts["tuned_alpha"] = 0.5
        assert "tuning" not in workspace.library.store.get("evaluations", record.id).facts
    row = workspace.evaluate("farm", "few", "clogp").iloc[0]
    assert (row["alpha"], row["alpha_origin"]) == (0.1, "too few labels")
