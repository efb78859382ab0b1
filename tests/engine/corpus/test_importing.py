import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.corpus import importing, vocabulary
from kindof.engine.reading.passages import LeftOut, Passage
from kindof.engine.store import tables
from kindof.engine.store.store import Store
from kindof.engine.text.markers import END
from kindof.engine.text.tokens import tokenise

FILLER = "".join(f"Filler line number {n} is here.\n" for n in range(300))


def imported(tmp_path, text):
    """A corpus of the text, with enough filler after it to be accepted."""
    (tmp_path / "corpus.txt").write_text(text + "\n" + FILLER, "utf-8")
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("text", tmp_path / "corpus.txt")
    return workspace.library.corpus(workspace.library.resolve("corpora", "text"))


def test_each_sentence_leads_back_to_its_text(tmp_path):
    corpus = imported(tmp_path, 'Dr. Li saw E. coli, e.g. Here. "It grew!" So it\'s 3.5 mm.\nA title')
    rows = tables.read(corpus.artifact.folder, "FROM sentences")
    assert list(rows["text"][:4]) == ["Dr. Li saw E. coli, e.g. Here.", '"It grew!"', "So it's 3.5 mm.", "A title"]
    for start, stop, text in zip(rows["start"], rows["stop"], rows["text"], strict=True):
        assert list(corpus.words[corpus.tokens[start:stop]]) == [*tokenise(text.lower()), END]


def test_matching_ignores_case_and_words_keep_their_usual_spelling(tmp_path):
    corpus = imported(tmp_path, "Asthma is bad. Asthma hurts. We treat asthma. Its DNA and more DNA and dna.")
    assert corpus.count(["asthma", "dna", "more dna", "dna more", "absent"]).tolist() == [3, 3, 1, 0, 0]
    assert [corpus.spelling(word) for word in ("asthma", "dna")] == ["asthma", "DNA"]


def test_decomposed_text_gives_the_same_corpus(tmp_path):
    (tmp_path / "other").mkdir()
    composed = imported(tmp_path, "Le caf\u00e9.\nLe caf\u00e9.")
    assert imported(tmp_path / "other", "Le cafe\u0301.\nLe caf\u00e9.").id == composed.id


def test_a_phrase_is_singular_where_wordnet_has_only_that_form(tmp_path):
    corpus = imported(tmp_path, "body parts, a body part, jazz blues, blue jeans, a blue jean, parts")
    assert corpus.lemma("body parts") == "body part"
    assert corpus.lemma("jazz blues") == "jazz blues"
    assert corpus.lemma("parts") == "parts"
    assert corpus.count_all_forms(["body part", "body parts", "jazz blues"]).tolist() == [2, 2, 1]


def test_a_phrase_is_counted_with_a_plural_whose_last_word_is_a_noun_of_its_own(tmp_path):
    corpus = imported(tmp_path, "spiral arms, two spiral arms, a spiral arm, golf links, a golf link")
    assert corpus.count_all_forms(["spiral arm", "golf link"]).tolist() == [3, 1]


def test_singulars_come_from_wordnet_or_the_corpus(tmp_path):
    corpus = imported(tmp_path, "mice bodies blues virus statins statin zorbs zorb diabetes")
    words = ["mice", "bodies", "blues", "virus", "zorbs", "diabetes", "small bodies"]
    assert list(map(corpus.lemma, words)) == ["mouse", "body", "blues", "virus", "zorb", "diabetes", "small body"]


def test_a_corpus_too_small_to_learn_from_is_refused_and_leaves_nothing(tmp_path):
    (tmp_path / "tiny.txt").write_text("Only a few words.")
    workspace = Workspace(tmp_path / "workspace", progress=False)
    with pytest.raises(KindofError, match="too few to learn from"):
        workspace.add_corpus("tiny", tmp_path / "tiny.txt")
    assert workspace.library.names("corpora") == {}
    assert not list(workspace.path.rglob("*.duckdb"))


@pytest.mark.parametrize(
    ("line", "message"), [("ref{}x", "no candidates"), ("case {}", "no candidates"), ("{}", "only numbers")]
)
def test_a_text_that_would_give_no_candidates_is_refused(tmp_path, line, message):
    (tmp_path / "ids.txt").write_text("\n".join(line.format(number) for number in range(1500)))
    workspace = Workspace(tmp_path / "workspace", progress=False)
    with pytest.raises(KindofError, match=message):
        workspace.add_corpus("ids", tmp_path / "ids.txt")


def test_other_word_ids_give_another_id_but_leave_a_stored_corpus_its_name(tmp_path, monkeypatch):
    text = "The LED glows. An LED is a lamp. He led the way."
    with monkeypatch.context() as patch:
        patch.setattr(vocabulary, "_acronyms_apart", lambda *_: set())
        folded = imported(tmp_path, text)
    assert imported(tmp_path, text).id == folded.id

    (tmp_path / "other").mkdir()
    apart = imported(tmp_path / "other", text)
    assert "LED" in apart.ids
    assert apart.id != folded.id


class Listed(list):
    """Passages as a stream."""

    done = total = repeats = 0
    tokenised = False
    left_out = ()


def test_too_little_text_is_put_down_to_the_files_left_out(tmp_path):
    passages = Listed([Passage("Only a few words.", "note.txt")])
    passages.left_out = [LeftOut("scan.pdf", "It has no text.")]
    with pytest.raises(KindofError, match=r"too few.*Files left out: 1, such as scan\.pdf: It has no text"):
        importing.import_corpus(Store(tmp_path), passages, "", lambda progress: None)


def test_marks_lead_to_their_sentences_across_batches(tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "_BATCH_CHARACTERS", 5000)
    passages = Listed(Passage(line, "filler.txt") for line in FILLER.splitlines())
    passages.append(Passage("kiln: an oven for clay. It is hot.", "pots.md, Glossary", defines="kiln"))
    passages.append(Passage("Pots are dried. Then a glaze goes on.", "pots.md, Firing", emphasised=("glaze",)))
    passages.left_out = [LeftOut("scan.pdf", "It has no text.")]
    corpus = importing.import_corpus(Store(tmp_path), passages, "", lambda progress: None)

    def rows(table):
        return list(zip(*tables.read(corpus.folder, f"FROM {table}").values(), strict=True))

    assert rows("entries") == [("kiln", 300, 301)]
    assert rows("emphasis") == [("glaze", 303)]
    assert rows("left_out") == [("scan.pdf", "It has no text.")]
    assert [corpus.facts[name] for name in ("entries", "emphasised", "left_out")] == [1, 1, 1]
