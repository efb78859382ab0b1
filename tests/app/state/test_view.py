from kindof.app.state.view import View


def test_a_view_survives_its_address_and_nonsense_in_one_is_passed_over():
    view = View(term="5-HT & α", runs=["a"], alphas={"a": 0.1}, top=5, hide_stop_words=False, pinned=["x", "1"])
    assert View.from_params(view.to_params()) == view
    nonsense = {"top": "-3", "alphas": '{"a": NaN}', "runs": "[1]", "split": "all", "min_count": "x", "update": "1"}
    assert View.from_params(nonsense) == View()


def test_following_new_work_drops_the_runs_with_their_alphas_and_keeps_the_rest():
    view = View(corpus="c", gold="g", runs=["a"], alphas={"a": 0.1}, comparison="Monday", term="cat")
    view.follow_new_work()
    assert view == View(corpus="c", term="cat")
