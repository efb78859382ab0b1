"""Terms as people type them, and texts in other languages, from a file to a list."""

import random

import pytest

from kindof.app.api import PAPER_FILTERS, Filters, KindofError, Workspace
from kindof.engine.progress import silent
from kindof.jobs.plans import actions, builds

VECTORS = {"vector_dim": 16, "vector_sample": 0, "vector_epochs": 3, "vector_negatives": 5}
TRADE = "HIV-1|5-HT|α-synuclein|C++|body part|body parts|IL 2|TNF–alpha|heart attack"
# A sentence's frame, then two groups of nouns, each with what is said of them.
LANGUAGES = {
    "German": ("Das {} {} oft im {} {}.", "Tier Pferd Schaf|frisst|Stall", "Werkzeug Messer Beil|rostet|Keller"),
    "Russian": ("Эта {} часто {} в {} {}.", "собака кошка лошадь|спит|лесу", "пила лопата коса|ржавеет|сарае"),  # noqa: RUF001
    "Greek": ("Κάθε {} συχνά {} στο {} {}.", "σκύλος γάτα λύκος|τρέχει|δάσος", "σφυρί πριόνι φτυάρι|σπάει|υπόγειο"),
    "Chinese": ("这个 {} 经常 {} 在 {} {} 。", "动物 狗 猫|奔跑|森林", "工具 刀 锤子|生锈|仓库"),
}


@pytest.fixture(scope="module")
def trained(tmp_path_factory):
    def train(text, methods, **settings):
        folder = tmp_path_factory.mktemp("text")
        (folder / "text.txt").write_text(text, "utf-8")
        workspace = Workspace(folder / "workspace", progress=False)
        workspace.add_corpus("text", folder / "text.txt")
        corpus_id = workspace.id_of("corpora", "text")
        for job in builds.build(workspace.library, corpus_id, methods, None, VECTORS | settings).jobs:
            actions.make_run(workspace.path, silent, **job.stages[0].arguments)
        return workspace

    return train


@pytest.fixture(scope="module")
def trade(trained):
    """All on one line, with its terms only after the 10,000 tokens at which gensim stops reading a sentence."""
    chance = random.Random(0)
    sentences = [f"we study the {chance.choice(TRADE.split('|'))} in trial {n} and" for n in range(300)]
    sentences += [f"{chance.choice(['otters', 'seals'])} swim past rocks {n}" for n in range(600)]
    return trained(" ".join(["nothing happens here"] * 4000 + sentences), ["clogp"])


def test_a_default_build_in_another_language_leaves_out_what_only_the_english_lexicon_could_teach(tmp_path):
    (tmp_path / "text.txt").write_text("".join(f"Das Pferd frisst oft im Stall {n}.\n" for n in range(300)))
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("text", tmp_path / "text.txt")
    plan = builds.build(workspace.library, workspace.id_of("corpora", "text"), (), None, {})
    assert [job.title for job in plan.jobs] == ["LM-Measure on text", "ClogP on text", "Consensus on text"]


def answers(workspace, term, **options):
    return workspace.query(term, "text", **options)[["scored_as", "candidate", "score"]].to_numpy().tolist()


@pytest.mark.parametrize(
    ("scored", "clean", "typed"),
    [
        ("hiv-1", "HIV-1", [" hiv-1 ", "HIV 1", "HIV1", "HIV_1", "HIV–1", "HIV\u20111", "“HIV-1”", "«HIV-1»"]),
        ("5-ht", "5-HT", ["5 HT", "5HT", "'5-ht'"]),
        ("α-synuclein", "α-synuclein", ["α synuclein", "\u0391-SYNUCLEIN", "α-synucleins"]),
        ("c++", "C++", ["c++", '"C++"', "C++?"]),
        ("part", "body part", ["Body Parts", "body_parts", "body  part"]),
        ("tnf-alpha", "TNF-alpha", ["TNF–alpha", "tnf alpha"]),
        ("IL", "IL 2", ["IL-2", "il 2"]),  # an acronym that spells another word keeps its capitals
        ("attack", "heart attack", ["Heart Attacks", "heart-attack", "„heart attack“"]),
    ],
)
def test_a_term_gets_the_same_list_however_it_is_typed(trade, scored, clean, typed):
    expected = answers(trade, clean)
    assert expected[0][0] == scored
    assert {term: answers(trade, term) for term in typed} == dict.fromkeys(typed, expected)


def test_the_end_of_a_corpus_on_one_line_is_learnt_too(trade):
    nearest = {candidate for _, candidate, _ in answers(trade, "otter", alpha=0, top=4)}
    assert nearest == {"seal", "swim", "past", "rock"}


def test_an_endless_term_does_not_fail_the_others(trade):
    rows = trade.query(["the " * 100_000, '"' * 500_000, "C++"], "text", top=1)
    assert rows["unanswered_because"][:2].tolist() == ["A term can have at most 300 characters."] * 2
    assert rows["scored_as"][2] == "c++"


@pytest.mark.parametrize("language", LANGUAGES)
def test_other_languages_get_lists_under_every_filter(trained, language):
    frame, animals, tools = LANGUAGES[language]
    chance = random.Random(0)
    sentences = []
    for number in range(600):
        slots = chance.choice([animals, tools]).split("|")
        words = [chance.choice(slot.split()) for slot in slots]
        sentences.append(frame.format(*words, number))
    workspace = trained("\n".join(sentences), ["lm-measure", "clogp"], dim=16, epochs=4)

    term, *alike = tools.split("|")[0].split()
    for filters in (Filters(), PAPER_FILTERS):
        rows = workspace.query(term.upper(), "text", top=5, filters=filters)
        for method in ("lm-measure", "clogp"):
            assert set(alike) <= set(rows[rows["method"] == method]["candidate"])


@pytest.mark.parametrize("sentence", ["狗是一种动物。它在森林里奔跑。", "犬は動物の一種です。", "สุนัขเป็นสัตว์เลี้ยงลูกด้วยนม"])
def test_a_text_without_spaces_is_refused_but_a_few_such_lines_are_not(tmp_path, samples, sentence):
    (tmp_path / "text.txt").write_text("\n".join(f"{n}{sentence}" for n in range(1500)), "utf-8")
    workspace = Workspace(tmp_path / "workspace", progress=False)
    with pytest.raises(KindofError, match=r"text\.txt: .* has no spaces between its words"):
        workspace.add_corpus("text", tmp_path / "text.txt")
    assert not list(workspace.path.rglob("*.duckdb"))
    (tmp_path / "text.txt").write_text("\n".join(f"{n}{sentence}" for n in range(100)), "utf-8")
    assert workspace.add_corpus("text", tmp_path / "text.txt", samples / "corpus.txt")["english"]


def test_a_refused_first_import_leaves_no_workspace_and_names_the_repeats(tmp_path):
    (tmp_path / "text.txt").write_text("The same line again.\n" * 3000)
    with pytest.raises(KindofError, match="Repeated lines left out: 2,999"):
        Workspace(tmp_path / "new", progress=False).add_corpus("text", tmp_path / "text.txt")
    assert [path.name for path in tmp_path.iterdir()] == ["text.txt"]


def test_a_workspace_among_the_texts_is_not_read_as_text(samples, tmp_path):
    (tmp_path / "corpus.txt").write_bytes((samples / "corpus.txt").read_bytes())
    workspace = Workspace(tmp_path, progress=False)
    assert [workspace.add_corpus(name, tmp_path)["sentences"] for name in ("first", "second")] == [3004, 3004]
