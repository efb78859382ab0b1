"""From raw text: importing it beside gensim, and the time to a first useful model from the command line."""

import gzip

from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
from quality import add_task
from timing import kindof, seconds

from kindof.app.api import Workspace


def with_gensim(path):
    class Lines:
        def __iter__(self):
            with gzip.open(path, "rt", encoding="utf-8") as file:
                yield from map(simple_preprocess, file)

    Word2Vec(min_count=3).build_vocab(Lines())


def importing(data, scratch):
    for name in ("medical-small", "general"):
        path = data / "corpora" / f"{name}.txt.gz"
        baseline = seconds(with_gensim, path)
        own = seconds(Workspace(scratch / name, progress=False).add_corpus, name, path)
        command = seconds(kindof, "corpus", "add", name, path, "--workspace", scratch / f"{name}-command")
        print(
            f"{name}: gensim {baseline:.2f} s; Python {own:.2f} s, {baseline / own:.1f}x; command line {command:.2f} s"
        )


def first_result(data, scratch):
    for settings in (["--set", "epochs=1"], ["--set", "epochs=1.5"], []):
        workspace = Workspace(scratch / "".join(["with", *settings]), progress=False)
        where, text = ("--workspace", workspace.path), data / "corpora" / "medical-small.txt.gz"
        taken = seconds(kindof, "corpus", "add", "medical-small", text, *where)
        taken += seconds(kindof, "build", "medical-small", "-m", "lm-measure", *settings, *where)
        gold = add_task(workspace, data, "medical-small")
        figure = workspace.evaluate("medical-small", gold, only="concepts", alpha=0)["MAP"][0]
        print(
            f"{' '.join(settings) or 'defaults'}: MAP {figure:.2f} at α 0, {taken:.1f} s from the raw text", flush=True
        )
