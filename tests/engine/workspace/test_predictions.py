import pytest

from kindof.app.api import KindofError, score
from kindof.engine.evaluation.metrics import METRICS


@pytest.mark.parametrize("task", ["2A.medical", "2B.music"])
def test_an_imported_system_gets_the_figures_of_its_file(workspace, semeval, task):
    files = {
        "validation": "training.data",
        "validation_gold": "training.gold",
        "test": "test.data",
        "test_gold": "test.gold",
    }
    workspace.add_gold("task", **{role: semeval / f"{task}.{part}.txt" for role, part in files.items()})
    predictions = semeval / "scorer-cases" / f"{task}.untidy.txt"
    workspace.add_predictions("theirs", predictions, corpus="farm", gold="task")
    row, expected = (
        workspace.evaluate("farm", "task", "theirs").iloc[0],
        score(semeval / f"{task}.test.gold.txt", predictions),
    )
    assert list(row[list(METRICS)]) == pytest.approx([expected[name] for name in METRICS])


def test_its_lists_are_not_filtered_and_its_name_is_not_reused(workspace, tmp_path):
    (tmp_path / "theirs.txt").write_text("the\tAnimals\tunicorn\n" + "\n" * 13)
    workspace.add_predictions("theirs", tmp_path / "theirs.txt", corpus="farm", gold="kinds")
    assert list(workspace.query("unicorn", "farm", "theirs")["candidate"].str.lower()) == ["the", "animals", "unicorn"]
    (tmp_path / "theirs.txt").write_text("beast\n" * 14)
    with pytest.raises(KindofError, match="already called"):
        workspace.add_predictions("theirs", tmp_path / "theirs.txt", corpus="farm", gold="kinds")
    (tmp_path / "short.txt").write_text("beast\n")
    with pytest.raises(KindofError, match="1 lines but the test split has 14"):
        workspace.add_predictions("short", tmp_path / "short.txt", corpus="farm", gold="kinds")


TERMS = ["sparrow", "claw hammer", "lisbon", "quince"]
HYPERNYMS = [["bird", "animal"], ["hand tool", "tool"], ["city", "port"], ["fruit", "fruit tree"]]
ANSWERS = [
    ["bird", "animal", "nest"],
    ["hand tool", "nail", "tool"],
    ["town", "city", "river"],
    ["fruit tree", "fruit", "jam"],
]


@pytest.fixture
def both_ways(workspace, tmp_path):
    """Writes a prediction file with a function of each term and its answers. Gives two ways to find its MAP."""

    def write(name, lines):
        (tmp_path / name).write_text("".join(f"{line}\n" for line in lines))
        return tmp_path / name

    terms = write("terms.txt", TERMS)
    gold = write("gold.txt", map("\t".join, HYPERNYMS))
    other_terms = write("other terms.txt", ["sparrow", "axe"])
    other_gold = write("other gold.txt", ["bird", "tool"])
    workspace.add_gold("four", test=terms, test_gold=gold, validation=other_terms, validation_gold=other_gold)

    def ways(line_of):
        path = write("system.txt", map(line_of, TERMS, ANSWERS))

        def imported():
            workspace.add_predictions("system", path, corpus="farm", gold="four")
            return workspace.evaluate("farm", "four", "system")["MAP"][0]

        return imported, lambda: score(gold, path, terms=terms)["MAP"]

    return ways


@pytest.mark.parametrize(
    "spelt", [str, str.upper, '"{}"'.format, "'{}'".format, "“{}”".format, lambda answer: answer.replace(" ", "_")]
)
def test_quotes_and_underscores_change_no_figure(both_ways, spelt):
    # The four terms' average precisions are 1, (1 + 14/2) / 15, (0 + 14/2) / 15 and 1.
    for way in both_ways(lambda _, answers: "\t".join(map(spelt, answers))):
        assert way() == pytest.approx(75)


@pytest.mark.parametrize(
    ("line_of", "cause"),
    [
        (lambda term, answers: "\t".join([term, *answers]), "start with the term"),
        (lambda term, answers: f"{term}: " + "\t".join(answers), "start with the term"),
        (lambda term, answers: "\t".join([str(len(term)), *answers]), "numbers among"),
        (lambda _, answers: "\t".join(f"{answer}\t0.5" for answer in answers), "numbers among"),
        (lambda _, answers: "\t".join(f"{answer} (0.5)" for answer in answers), "marks or numbers"),
        (lambda _, answers: '"' + "\t".join(answers) + '"', "marks or numbers"),
        (lambda _, answers: "|".join(answers), "other marks part"),
        (lambda _, answers: " ".join(answer.replace(" ", "_") for answer in answers), "spaces or other marks"),
    ],
)
def test_a_file_with_more_than_answers_is_refused_with_the_cause(both_ways, line_of, cause):
    for way in both_ways(line_of):
        with pytest.raises(KindofError, match=f"system.txt, line 1: .*{cause}"):
            way()


def test_without_the_terms_a_column_of_them_is_pointed_out(both_ways, tmp_path):
    both_ways(lambda term, answers: "\t".join([term, *answers]))
    with pytest.warns(UserWarning, match="started with the term"):
        score(tmp_path / "gold.txt", tmp_path / "system.txt")


def test_predictions_have_no_figure_on_a_split_that_they_do_not_answer(workspace, both_ways, jobs_run_here):
    imported, _ = both_ways(lambda _, answers: "\t".join(answers))
    imported()
    row = workspace.evaluate("farm", "four", "system", split="validation").iloc[0]  # though "sparrow" is in both
    assert row[["MAP", "MRR", "coverage"]].isna().all()
    assert row["no_figure_because"] == "Its file answers the test split only."
    assert "another gold set" in workspace.evaluate("farm", "kinds", "system")["no_figure_because"][0]
