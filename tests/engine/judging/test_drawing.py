import pytest

from kindof.app.api import Workspace
from kindof.engine.judging.drawing import drawing_order
from kindof.engine.judging.examples import example

COUNTS = {"quasar": 300, "pulsar": 290, "nebula": 280, "comet": 270, "magnetar": 4, "distant galaxy": 50, "object": 90}


@pytest.fixture(scope="module")
def sky(tmp_path_factory):
    folder = tmp_path_factory.mktemp("sky")
    lines = [f"We saw the {term} on night {night}." for term, count in COUNTS.items() for night in range(count)]
    lines += ["He was one of the worst mass murderers that the long history of the world has known.", "It has mass."]
    (folder / "sky.txt").write_text("\n".join(lines))
    workspace = Workspace(folder / "workspace", progress=False)
    workspace.add_corpus("sky", folder / "sky.txt")
    return workspace.library.corpus(workspace.id_of("corpora", "sky"))


def test_the_draw_reaches_the_rare_terms_at_once_and_leaves_out_what_is_no_term(sky):
    order = drawing_order(sky)
    assert "magnetar" in order[:3]
    assert {"quasar", "pulsar", "nebula", "comet"} <= set(order)
    assert not {"distant galaxy", "object"} & set(order)


def test_the_sentence_uses_the_term_itself_and_is_not_its_definition_again(sky):
    sentence = example(sky, "mass", unlike=None)
    assert sentence.before == "It has "
    assert example(sky, "mass", unlike=sentence).after.startswith(" murderers")
    assert example(sky, "yeti", unlike=None) is None
