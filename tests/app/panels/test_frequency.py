import math

import pytest

from kindof.app.panels.frequency import FrequencyPanels
from kindof.engine.evaluation.results import Scope


@pytest.fixture(scope="module")
def expected(built):
    """ClogP's precision in each bin that a whole number falls in."""
    return built.precision_by_frequency("farm", "kinds", "clogp").query("count != ''")


@pytest.fixture(scope="module")
def only_clogp(evaluated):
    return evaluated[1:2]


def test_the_chart_has_the_precision_of_each_bin(only_clogp, clogp, expected):
    (line,) = FrequencyPanels(only_clogp, Scope()).chart()["figure"]["data"]
    points = [math.nan if y is None else y for y in line["meta"]["frames"][clogp.step()]["y"]]
    assert points == pytest.approx(expected["precision"].tolist(), abs=0.006, nan_ok=True)
    assert line["x"] == expected["count"].tolist()
    assert line["customdata"] == expected["hypernyms"].tolist()


def test_more_alphas_add_lines_only_for_runs_that_have_an_alpha(evaluated):
    chart = FrequencyPanels(evaluated[1:], Scope()).chart(more_alphas=[0, 0.2])
    assert [line["name"] for line in chart["figure"]["data"]] == ["ClogP", "ClogP, α 0", "ClogP, α 0.2", "SDSN"]


def test_the_table_links_each_bin_to_its_members(only_clogp, expected):
    rows = FrequencyPanels(only_clogp, Scope()).bins()["rows"]
    assert [link["text"] for link, _, _ in rows] == expected["count"].tolist()
    assert [link["message"]["set"]["bin"] + 1 for link, _, _ in rows] == expected["bin"].tolist()
    assert [int(size) for _, _, size in rows] == expected["hypernyms"].tolist()


def test_a_bins_hypernyms_have_their_ranks_in_the_terms_lists(built, only_clogp):
    panels = FrequencyPanels(only_clogp, Scope())
    rows = [row for index in panels.labels for row in panels.members(index)["panels"][0]["rows"]]
    ranks = {(link["text"], hypernym): rank for link, hypernym, rank in rows}

    candidates = built.query("cat", "farm", "clogp", top=100)["candidate"].tolist()
    assert ranks["cat", "animal"] == str(candidates.index("animal") + 1)
    assert ranks["unicorn", "animal"] == ""


def test_terms_that_the_corpus_lacks_have_a_bin_of_their_own(only_clogp):
    drawer = FrequencyPanels(only_clogp, Scope(), binned_by="term").members(0)
    red_apple, unicorn = drawer["panels"][0]["rows"]
    assert drawer["title"] == "Terms that occur 0 times"
    assert red_apple[0]["text"] == "red apple"
    assert [unicorn[0]["text"], *unicorn[1:]] == ["unicorn", "0", "0"]
