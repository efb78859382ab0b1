import pytest

from kindof.app.api import KindofError, Workspace
from kindof.engine.corpus.quotes import quotes
from kindof.engine.corpus.samples import family


def load(workspace, name):
    return workspace.library.corpus(workspace.library.resolve("corpora", name))


def sentences(workspace, name):
    return [text for texts, _ in load(workspace, name).sentences(700) for text in texts]


def test_samples_are_seeded_nested_and_of_the_size_asked_for(workspace):
    tenth = workspace.sample_corpus("farm", 0.1, 0)
    half = workspace.sample_corpus("farm", 0.5, 0)
    other_half = workspace.sample_corpus("farm", 0.5, 1)
    assert (tenth, other_half) == ("farm-10%", "farm-50%-seed1")
    assert set(sentences(workspace, tenth)) < set(sentences(workspace, half)) < set(sentences(workspace, "farm"))
    assert sentences(workspace, half) != sentences(workspace, other_half)
    assert len(sentences(workspace, half)) == pytest.approx(1500, abs=100)
    assert workspace.sample_corpus("farm", 0.1) == tenth
    assert workspace.sample_corpus("farm", 1) == "farm"
    assert family(workspace.library.store, load(workspace, tenth))[-1].id == load(workspace, "farm").id


@pytest.mark.parametrize(("fraction", "message"), [(0, "between 0 and 1"), (10, "between"), (0.001, "too few")])
def test_an_impossible_sample_is_refused(workspace, fraction, message):
    with pytest.raises(KindofError, match=message):
        workspace.sample_corpus("farm", fraction)
    assert list(workspace.library.names("corpora")) == ["farm"]


def test_tokenised_text_is_taken_as_it_is(tmp_path):
    lines = [f"Dr. No{n} ca n't take 5mg/kg . He <END> did -LRB- twice" for n in range(200)]
    (tmp_path / "text").write_text("\n".join(lines))
    workspace = Workspace(tmp_path / "workspace", progress=False)
    assert workspace.add_corpus("given", tmp_path / "text", tokenised=True)["sentences"] == 200
    corpus = load(workspace, "given")
    assert " ".join(corpus.words[corpus.tokens[:15]]) == "dr. no0 ca n't take 5mg/kg . he < end > did -lrb- twice <end>"
    assert corpus.count(["take 5mg/kg"]) == [200]
    assert quotes(corpus, corpus.positions("twice")[:1])[0].marked == "twice"
