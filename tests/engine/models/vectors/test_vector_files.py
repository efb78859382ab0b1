import gzip
import pickle
import struct

import numpy as np
import pytest

from kindof.engine.errors import KindofError, UnanswerableError
from kindof.engine.models.vectors.vector_files import import_vectors, read_vectors
from kindof.engine.progress import silent

GLOVE = b"dog 1 0 0.5\ncat -1e-1 2 3\n"
BINARY = b"2 3\ndog " + struct.pack("<3f", 1, 0, 0.5) + b"\ncat " + struct.pack("<3f", -0.1, 2, 3) + b"\n"


def read(folder, name, content, **options):
    (folder / name).write_bytes(content)
    return read_vectors(folder / name, **options)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("glove.txt", GLOVE),
        ("fasttext.vec", b"2 3\n" + GLOVE.replace(b"\n", b" \n")),
        ("windows.txt", b"\xef\xbb\xbf2 3\r\n" + GLOVE.replace(b"\n", b"\r\n") + b"\r\n"),
        ("tabs.tsv", GLOVE.replace(b" ", b"\t")),
        ("glove.txt.gz", gzip.compress(GLOVE)),
        ("word2vec.bin", BINARY),
        ("word2vec.bin.gz", gzip.compress(BINARY)),
        ("spellings.txt", b"Dog 1 0 0.5\nDog 7 7 7\npad 0 0 0\ncat -0.1 2 3\ndog 9 9 9\n"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_every_format_gives_the_same_vectors(tmp_path, name, content):
    loaded = read(tmp_path, name, content)
    assert loaded.words == ["dog", "cat"]
    np.testing.assert_allclose(loaded.vectors, [[1, 0, 0.5], [-0.1, 2, 3]])
    assert read(tmp_path, name, content, limit=1).words == ["dog"]


def test_a_word_may_hold_spaces(tmp_path):
    assert read(tmp_path, "glove.txt", GLOVE + b"New York 1 2 3\n").words[-1] == "new york"


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("short.txt", GLOVE + b"cow 1\n", "line 3"),
        ("long.txt", GLOVE + b"cow 1 2 3 4\n", "line 3"),
        ("commas.csv", GLOVE.replace(b" ", b","), "line 1"),
        ("prose.txt", b"The dog runs.\n", "line 1"),
        ("cut.vec", b"3 3\n" + GLOVE, "first line says 3"),
        ("nan.txt", GLOVE + b"cow 1 nan 2\n", '"cow"'),
        ("empty.txt", b"", "no vectors"),
        ("cut.bin", BINARY[:-6], "cut off"),
        ("text.bin", b"2 3\ndog 1.00 0.00 0.50\ncat 0.10 2.00 3.00\n", "holds text"),
        ("boastful.bin", b"99999999999" + BINARY[1:], "cut off"),
        ("pickle.bin", pickle.dumps({"dog": [1, 2]}), "cannot be read as word vectors"),
        ("gensim.model", pickle.dumps({"dog": [1, 2]}), "saved model"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_is_refused_with_the_cause(tmp_path, name, content, message):
    with pytest.raises(KindofError, match=message):
        read(tmp_path, name, content)


def test_runs_on_a_vector_file_know_only_its_words(jobs_run_here, workspace, quick, tmp_path):
    library = workspace.library
    path = tmp_path / "few.txt"
    path.write_text("Dog 3 4\nanimal 4 3\ntool 0 -1\nhammer 1 -5\ncamel 1 1\nunicorn 1 2\n")
    file = library.register("vectors", "few", lambda: import_vectors(library.store, path, "utf-8", silent))
    values = {name: quick[name] for name in ("steps", "tuning_steps", "folds")}
    values["vectors"] = "few"
    built = workspace.build("farm", ["clogp", "sdsn"], gold="kinds", settings=values)
    clogp, sdsn = (library.run(run_id) for run_id in built["run"])

    for run in (clogp, sdsn):
        assert run.artifact.spec.inputs["vectors"] == file.id
        assert "pretrained model" in run.learnt_from
        words = {candidate for candidate in run.candidates.candidate if " " not in candidate}
        assert words == {"dog", "animal", "tool", "hammer", "camel"}
        with pytest.raises(UnanswerableError, match="vector file lacks “cat”"):
            run.score("cat")

    animal = list(clogp.candidates.candidate).index("animal")
    assert clogp.score("dog").raw[animal] == pytest.approx(24 / 25)
