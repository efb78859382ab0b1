import pytest
import xlsxwriter

from kindof.engine.datasets import pair_files
from kindof.engine.datasets.pair_sets import PairSet, import_pair_set, training_pairs
from kindof.engine.errors import KindofError
from kindof.engine.store.store import Store

PAIRS = [("hunting dog", "animal"), ("null", "na"), ("term", "word")]


def read_labelled_pairs(path):
    return pair_files.read_labelled_pairs(path).labelled


def read_pairs(path):
    return pair_files.read_pairs(path).pairs


@pytest.fixture
def read(tmp_path):
    def read(text, name="pairs.csv", reader=read_labelled_pairs):
        (tmp_path / name).write_text(text)
        return reader(tmp_path / name)

    return read


@pytest.mark.parametrize(
    "text",
    [
        "hunting dog,animal,9.5\nnull,NA,0\nterm,word,7",
        "Narrower term,Broader term,Scores\nhunting dog,animal,9.5\nnull,NA,0\nterm,word,7\nTotal,,16.5",
        "Hunting Dog;animal;9,5\nnull;NA;0\nterm;word;7",
        'term,candidate,grade\nhunting dog,animal,"9,5"\nnull,NA,0.0\n\nterm,word,7',
        "Ratings\n\nid\tScore\tHypernym\tHyponym\n1\t9.5\tanimal\thunting dog\n2\t0\tNA\tnull\n3\t7\tword\tterm",
    ],
)
def test_graded_tables_are_read_however_they_were_saved(read, text):
    labelled = read(text)
    assert (labelled.pairs, labelled.gold.tolist(), labelled.graded) == (PAIRS, [9.5, 0, 7], True)


@pytest.mark.parametrize("labels", [("True", "False", "True"), ("yes", "NO", "yes"), ("1", "0", "1.0")])
def test_yes_and_no_become_the_ends_of_the_scale(read, labels):
    lines = ["\t".join([*pair, label]) for pair, label in zip(PAIRS, labels, strict=True)]
    labelled = read("\n".join(lines), "pairs.tsv")
    assert (labelled.pairs, labelled.gold.tolist(), labelled.graded) == (PAIRS, [10, 0, 10], False)


def test_a_first_pair_that_spells_headings_is_no_header(read):
    assert read("child\tparent\tFalse\ncat\tanimal\tTrue", "pairs.tsv").pairs[0] == ("child", "parent")


def test_hyperlex_s_layout_gives_the_grade_out_of_ten_and_the_relation(read):
    header = "WORD1 WORD2 POS TYPE AVG_SCORE AVG_SCORE_0_10 STD SCORES..\n"
    labelled = read(
        header + "sled vehicle N hyp-2 5.40 9.0 0.49 5 6 5 6 5 \nrake axe N cohyp 0.60 1.0 0.4 1 0 1\n", "a.txt"
    )
    assert (labelled.pairs[1], labelled.gold.tolist(), labelled.relations) == (
        ("rake", "axe"),
        [9, 1],
        ["hyp-2", "cohyp"],
    )


def test_a_phrase_in_hyperlex_s_layout_is_refused_rather_than_shifting_the_columns(read):
    with pytest.raises(KindofError, match="line 2: no number under AVG_SCORE"):
        read("WORD1 WORD2 POS TYPE AVG_SCORE AVG_SCORE_0_10 STD SCORES..\nice axe tool N hyp-1 6 10 0 6 6", "a.txt")


def test_a_workbook_s_booleans_are_labels(tmp_path):
    with xlsxwriter.Workbook(tmp_path / "pairs.xlsx") as book:
        sheet = book.add_worksheet()
        for number, cells in enumerate([("Term", "Candidate", "Label"), ("cat", "animal", True), ("cat", "NA", False)]):
            sheet.write_row(number, 0, cells)
    labelled = read_labelled_pairs(tmp_path / "pairs.xlsx")
    assert (labelled.pairs[1], labelled.gold.tolist()) == (("cat", "na"), [10, 0])


def test_pairs_to_score_need_no_labels(read):
    assert read("term,candidate\ncat,animal\ncat,animal", reader=read_pairs) == [("cat", "animal")] * 2


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("cat,animal,9\ndog,animal,8,5", "line 2: it is unclear what the cells after the third hold"),
        ("term,candidate,label\ndog,animal,8,5", "line 2: more cells than headings"),
        ("cat,animal,9\ndog,animal,85", 'line 2: "85" is not a grade from 0 to 10'),
        ("cat,animal,9\ndog,animal,NA\nbus,van,2", 'line 2: "na" is not a grade'),
        ("cat,animal,true\ndog,animal,maybe", 'line 2: "maybe" is not true or false'),
        ("cat,animal,true\ndog,animal,", "line 2: there is no label"),
        ("cat,animal,true\ndog,,false", "line 2: there is no candidate"),
        ("left,right,how much\ncat,animal,9", '"how much" on line 1 is not a grade'),
        ("1,cat,animal,9\n2,dog,animal,8", "column 1 holds numbers"),
        ("term,candidate,votes\ncat,animal,9", 'which column has the role "label"'),
        ("cat,animal\ndog,animal", "line 1: too few cells"),
        ("", "holds no pairs"),
    ],
)
def test_what_is_unclear_is_refused_with_its_cause(read, text, message):
    with pytest.raises(KindofError, match=message):
        read(text)


def test_a_pair_that_is_judged_is_not_trained_on(read, tmp_path):
    train = read("cat,animal,9\ncat,dog,1\nbus,van,2")
    judged = read("cat,animal,9\naxe,van,0")
    added = import_pair_set(Store(tmp_path / "store"), {"train": train, "validation": judged, "test": judged})
    pairs, gold = training_pairs(PairSet(added))
    assert (pairs, gold.tolist()) == ([("cat", "dog"), ("bus", "van")], [1, 2])
    assert (added.facts["test_pairs_in_train"], added.facts["lexical"]) == (1, False)


def test_splits_of_two_kinds_are_refused(read, tmp_path):
    graded = read("cat,animal,9\ncat,dog,1")
    yes_no = read("bus,van,no\nbus,vehicle,yes")
    with pytest.raises(KindofError, match="train split holds grades, and the test split yes or no"):
        import_pair_set(Store(tmp_path / "store"), {"train": graded, "validation": graded, "test": yes_no})


def test_decimal_commas_need_no_header(tmp_path):
    (tmp_path / "pairs.csv").write_text("Hund;Tier;9,5\nHund;Katze;0,5\n")
    assert read_labelled_pairs(tmp_path / "pairs.csv").gold.tolist() == [9.5, 0.5]
