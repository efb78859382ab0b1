from collections import Counter

from kindof.engine.judging.pooling import TopLists, pool, pool_again, shuffled


def steady(*candidates):
    """A run without α."""
    return TopLists([candidates], 0)


def test_first_answers_come_first_at_the_alpha_in_use_and_then_by_how_long_they_lead():
    by_step = [["thing", "body"]] * 3 + [["body", "thing"]] + [["giant", "planet"]] * 2 + [["planet", "giant"]] * 4
    assert pool("mars", [TopLists(by_step, 3)]) == ["body", "planet", "thing", "giant"]

    pooled = pool("mars", [TopLists(by_step, 3), steady("world", "rock")])
    assert set(pooled[:2]) == {"body", "world"}
    assert pooled[2:] == ["planet", "thing", "giant", "rock"]


def test_a_full_pool_cuts_no_run_short_more_often_than_another():
    runs = [steady(*(f"{run}{rank}" for rank in range(10))) for run in "abc"]
    pools = [pool(f"term {number}", runs) for number in range(300)]
    assert {len(pooled) for pooled in pools} == {10}
    assert all(70 < count < 130 for count in Counter(pooled[-1] for pooled in pools).values())


def test_spellings_that_the_scorer_takes_for_one_are_pooled_once():
    assert len(pool("sun", [steady("main-sequence star"), steady("main sequence stars"), steady()])) == 1


def test_a_new_run_brings_its_first_answer_however_many_runs_there_are():
    runs = [steady(f"word{number}") for number in range(30)]
    assert pool_again("sun", runs, judged=[f"word{number}" for number in range(29)]) == ["word29"]


def test_the_order_shown_does_not_depend_on_the_order_of_pooling():
    words = list("abcdefghij")
    assert shuffled("sun", words) == shuffled("sun", reversed(words)) != words
    assert shuffled("sun", words) != shuffled("moon", words)
