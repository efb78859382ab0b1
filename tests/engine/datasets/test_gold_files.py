import pytest
import xlsxwriter

from kindof.engine.datasets import gold_files
from kindof.engine.datasets.gold_files import Entry, line_kinds, read_semeval_lines
from kindof.engine.datasets.term_files import read_term_table
from kindof.engine.errors import KindofError

ENTRIES = [Entry("dog", "concept", ("animal", "pet")), Entry("heart attack", "concept", ("null",))]


def read_split(*paths):
    return gold_files.read_split(*paths).entries


@pytest.fixture
def write(tmp_path):
    def write(name, text):
        (tmp_path / name).write_bytes(text.encode())
        return tmp_path / name

    return write


def test_semeval_files_give_an_entry_for_every_line(write):
    terms = write("terms.txt", "Dog\tConcept\nParis\tstray\tEntity\n\ncat\tConcept\ndog\tConcept\n\n")
    gold = write("gold.txt", "animal\tPet\tpet\t\ncity\n\n\ncanine\n")
    assert read_split(terms, gold) == [
        Entry("dog", "concept", ("animal", "pet")),
        Entry("paris", "entity", ("city",)),
        Entry("cat", "concept", ()),
        Entry("dog", "concept", ("canine",)),
    ]


@pytest.mark.parametrize(
    ("terms", "gold", "message"),
    [
        ("dog\tConcept\ncat\tConcept\n", "animal\n", r"terms\.txt has 2 lines and gold\.txt has 1"),
        ("animal\tpet\n", "dog\tConcept\n", 'line 1: "pet" stands where the kind should'),
        ("\ndog\tConcept\n", "animal\npet\n", "line 1: no term"),
        ("dog\tConcept\n", "dog\tConcept\n", "same as the terms file"),
        ("dog,Concept\n", "animal\n", r"terms\.txt, line 1: commas"),
        ("dog\tConcept\n", "animal; pet\n", r"gold\.txt, line 1: commas or semicolons"),
    ],
)
def test_semeval_files_that_do_not_match_are_refused(write, terms, gold, message):
    with pytest.raises(KindofError, match=message):
        read_split(write("terms.txt", terms), write("gold.txt", gold))


def test_either_semeval_file_alone_is_refused(write):
    with pytest.raises(KindofError, match="--test-gold"):
        read_split(write("a.data.txt", "dog\tConcept\nquinine\tstray\tConcept\nParis\tEntity\n"))
    with pytest.raises(KindofError, match=r"Give a\.data\.txt"):
        read_split(write("a.gold.txt", "animal\tpet\ndrug\talkaloid\ncity\tplace\n"))


@pytest.mark.parametrize(
    "text",
    [
        "dog,animal\nheart attack,null\ndog,pet\ndog,pet\n",
        "dog\tanimal\tpet\nheart attack\tnull\n",
        "My pairs\n\ndog;animal\ndog;pet\nheart attack;null\n",
        'Pairs, checked\n\n Term ; Hypernym ; Count\nDOG ; Animal;1,5\n;;\n"dog";pet;2,5\nheart_attack;NULL;3,0\n',
        "id,parent,child\n1,animal,dog\n2,pet,dog\n3,null,heart attack\n",
        'term,hypernyms\ndog,"animal, pet"\nheart attack,null\n',
        "term,hypernyms\ndog,animal;pet\nheart attack,null\n",
        "term,hypernyms\ndog,animal,pet\nheart attack,null\n",
        "Word,Hypernym 1,Hypernym 2,Notes\ndog,animal,pet,sure\nheart attack,null,,\n",
        "dog\tanimal\tTrue\ndog\tcat\tFalse\ndog\tpet\tTrue\nheart attack\tnull\tTrue\n",
        "```csv\nterm,hypernym\ndog,animal\ndog,pet\nheart attack,null\n```\n",
        "# exported today\ndog,animal\ndog,pet\nheart attack,null\n",
        "term,candidate,label\ndog,animal,yes\ndog,cat,no\ndog,pet,yes\nheart attack,null,yes\n",
        "term,hypernym,correct\ndog,animal,1.0\ndog,cat,0.0\ndog,pet,1.0\nheart attack,null,1.0\n",
        "term,candidate,gold\ndog,animal,yes\ndog,cat,no\ndog,pet,yes\nheart attack,null,yes\n",
        "parent_term,child_term\nanimal,dog\npet,dog\nnull,heart attack\n",
        "Category,Item\nAnimal,Dog\nPet,Dog\nNull,Heart attack\n",
        "Gold set, March 2024\nparent,child\nanimal,dog\npet,dog\nnull,heart attack\n",
        "term,hypernyms\ndog,\"['animal', 'pet']\"\nheart attack,['null']\n",
        "Dog,Animal\ndog,pet\nheart attack,null\n",
        "term,hypernym,label\ndog,animal,1\ndog,cat,0\ndog,pet,1\nheart attack,null,1\n",
    ],
)
def test_every_layout_of_a_table_gives_the_same_entries(write, text):
    assert read_split(write("gold.csv", text)) == ENTRIES


def test_excel_and_json_lines_give_the_same_entries(write, tmp_path):
    with xlsxwriter.Workbook(tmp_path / "gold.xlsx") as book:
        sheet = book.add_worksheet()
        for number, row in enumerate(
            [["Gold"], ["term", "hypernyms"], ["dog", "animal", "pet"], ["heart attack", "null"]]
        ):
            sheet.write_row(number + 1, 2, row)
    records = '{"term": "dog", "hypernyms": ["animal", "pet"]}\n{"term": "heart attack", "hypernyms": ["null"]}'
    assert read_split(tmp_path / "gold.xlsx") == read_split(write("gold.jsonl", records)) == ENTRIES


@pytest.mark.parametrize("text", ["term,type,hypernym\nParis,Entity,city\n", "Paris,city,Entity\n"])
def test_a_column_of_kinds_is_not_a_column_of_hypernyms(write, text):
    assert read_split(write("gold.csv", text)) == [Entry("paris", "entity", ("city",))]


def test_words_that_could_be_headings_or_kinds_are_data_in_a_pair(write):
    assert read_split(write("gold.csv", "mother,parent\nfather,parent\nthing,entity\n")) == [
        Entry("mother", "concept", ("parent",)),
        Entry("father", "concept", ("parent",)),
        Entry("thing", "concept", ("entity",)),
    ]


def test_commas_inside_a_hypernym_can_be_kept(write):
    [entry] = read_split(write("gold.tsv", "term\thypernym\nx\t1,3-diene\nx\tcarcinoma, basal|\n"))
    assert entry.hypernyms == ("1,3-diene", "carcinoma, basal")
    [entry] = read_split(write("gold.jsonl", '{"term": "x", "hypernyms": ["carcinoma, basal"]}'))
    assert entry.hypernyms == ("carcinoma, basal",)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('term,hypernym\ndog,"animal, pet"\n', "line 2: .* one hypernym or several"),
        ("term,hypernym\ndog,animal,pet\n", "line 2: a cell has no heading"),
        ("term,hypernym\ndog,animal\n,pet\n", "line 3: there is no term"),
        ("term,hypernym\ndog,animal\ncat,\n", 'line 3: "cat" has no hypernym'),
        ("hypernym,kind\npet,concept\n", 'which column has the role "term"'),
        ("term,notes\ndog,barks\n", 'which column has the role "hypernyms"'),
        ("term,hypernym,kind\ndog,pet,concept\ndog,animal,entity\n", "line 3: .* both a concept and an entity"),
        ("term,hypernym,kind\ndog,pet,concept\nParis,city,entty\n", 'line 3: "entty"'),
        ("Begriff,Oberbegriff\ndog,pet\ncat,pet\n", "line 1: .* could be a header"),
        ("Exported,today\nterm,hypernym\ndog,pet\n", "line 2: .* could be a header"),
        ("Gold set, medical\nparent,child\npet,dog\n", "line 2: .* could be a header"),
        ("Chose,Genre\ndog,pet\nHIV,virus\ncat,pet\n", "line 1: .* could be a header"),
        ("term;hypernym;label\ndog;pet;WAHR\ndog;cat;FALSCH\n", 'line 2: "wahr" under "label" does not say'),
        ("dog,pet,True,hyper\ndog,cat,False,coord\n", 'does "column 3" say which pairs are true'),
        ("term,hypernym\ndog,pet\ncat,pet\n\nSource: MeSH, 2024\n", "line 5: the number 2024"),
        ("dog,pet,0.9\ncat,pet,0.8\n", 'does "column 3" say which pairs are true'),
        ("1,dog,pet\n2,cat,pet\n", '"column 1" holds numbers'),
        ("dog,animal;pet\ncat,animal;pet\n", "commas or semicolons"),
        ("term,term,hypernym\ndog,cat,pet\n", 'several columns that could have the role "term"'),
        ("term,gold\ndog,yes\ncat,no\n", "seem no hypernyms"),
        ("id,term,parent\nA1,dog,A3\nA2,oak,A4\n", "seem no hypernyms"),
        ("term,hypernym\n", "holds no hypernyms"),
    ],
)
def test_an_ambiguous_table_is_refused(write, text, message):
    with pytest.raises(KindofError, match=message):
        read_split(write("gold.csv", text))


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("vocabulary.txt", "1,3-diene\n\nNA\n2,4-d\n"),
        ("headed.txt", "My list\n\nTerms\n1,3-diene\nna\n2,4-d\n"),
        ("semeval.txt", "1,3-diene\tConcept\nNA\tstray\tEntity\n2,4-D\tConcept\n"),
        ("table.csv", 'count,term\n3,"1,3-diene"\n2,NA\n1,"2,4-D"\n'),
        ("fenced.txt", "```text\nterm\n1,3-diene\nNA\n2,4-D\n```"),
        ("exported.csv", "sep=;\n# 3 rows\nterm\n1,3-diene\nNA\n2,4-D"),
        ("summed.csv", "term;share\n1,3-diene;0,5\nNA;1\n2,4-D;2\nTotal:;3,5"),
        ("glossary.tsv", "Name\tDefinition\n1,3-diene\ta diene\nNA\tsodium\n2,4-D\ta weedkiller"),
        ("counted.csv", "Name;Count\n1,3-diene;3\nNA;2\n2,4-D;1"),
        ("bullets.txt", "- 1,3-diene\n- NA\n- 2,4-D"),
        ("numbered.txt", "1. 1,3-diene\n2. NA\n3. 2,4-D"),
        ("bare.csv", "1,3-diene;3\nNA;2\n2,4-D;1\n"),
    ],
)
def test_every_layout_of_a_list_gives_the_same_terms(write, name, text):
    assert read_term_table(write(name, text)).given_terms == ["1,3-diene", "na", "2,4-d"]


def test_an_everyday_word_after_an_empty_line_is_no_heading(write):
    assert read_term_table(write("terms.txt", "dog\n\nchild\nname\n")).given_terms == ["dog", "child", "name"]
    assert read_term_table(write("terms.txt", "a\nb\nc\n\ncandidate\nd")).given_terms == [
        "a",
        "b",
        "c",
        "candidate",
        "d",
    ]


def test_total_without_figures_is_a_term(write):
    assert read_term_table(write("terms.csv", "term,definition\nmean,the average\ntotal,the sum")).given_terms == [
        "mean",
        "total",
    ]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\n", "no terms"),
        ("term,n\n,3\n", "nothing in the column"),
        ("dog,cat", "one row"),
        ("term,n\ndog,5\ntotal,2", "line 3: .* a total or a term"),
        ("My glossary\nTerm\ndog", "line 2: .* could be a header"),
        ("| term | n |\n|---|---|\n| dog | 5 |", "line 2: this is a Markdown table"),
        ("Title\nBy\nDate\nVersion\n\nTerm\ndog", "line 6: .* could be a header"),
        ("Code,Description,Chapter\nJ45,asthma,lungs", 'which column has the role "term"'),
        ("Produkt,Anzahl\ndog,3\ncat,4", "line 1: .* could be a header"),
        ("cancer, lung\ncancer, breast\nasthma", "line 1: this could be one term or two"),
        ("a" * 301, "line 1: a term of"),
    ],
)
def test_what_is_no_list_of_terms_is_refused(write, text, message):
    with pytest.raises(KindofError, match=message):
        read_term_table(write("terms.csv", text))


def test_kinds_and_answers_keep_the_place_of_empty_lines(write):
    assert line_kinds(read_semeval_lines(write("terms.txt", "dog\n\nParis\tx\tEntity\n")), "") == [
        "concept",
        "concept",
        "entity",
    ]
    answers = write("answers.txt", 'Pet \t"a_b"\tPet\t\r\n\r\ncity\r\n\r\n')
    assert read_semeval_lines(answers) == [["Pet", '"a_b"', "Pet"], [], ["city"], []]


def test_a_list_keeps_its_repeats_so_that_answers_stay_in_line(write):
    assert read_term_table(write("terms.txt", "NA\ndog\nna\n")).given_terms == ["na", "dog", "na"]
