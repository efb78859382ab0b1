"""From raw text: importing it beside gensim, and the time to a first useful model from the command line.

Usage: python tests/benchmarks/import_speed.py DATA [CORPUS...]
"""

import gzip
import sys
import tempfile
from pathlib import Path

from gensim.models import Word2Vec
from gensim.utils import simple_preprocess
from quality import add_task
from timing import kindof, seconds

from kindof.app.api import Workspace

TRIES = {"medical-small": 3}  # the best counts, since the first also loads modules; one try for any other corpus


def with_gensim(path):
    class Lines:
        def __iter__(self):
            with gzip.open(path, "rt", encoding="utf-8") as file:
                yield from map(simple_preprocess, file)

    Word2Vec(min_count=3).build_vocab(Lines())


def importing(data, scratch, *names):
    for name in names or ("medical-small", "general"):
        path = data / "corpora" / f"{name}.txt.gz"
        workspaces = [Workspace(scratch / f"{name}-{n}", progress=False) for n in range(TRIES.get(name, 1))]
        baseline = min(seconds(with_gensim, path) for _ in workspaces)
        own = min(seconds(workspace.add_corpus, name, path) for workspace in workspaces)
        command = seconds(kindof, "corpus", "add", name, path, "--workspace", scratch / f"{name}-command")
        print(
            f"{name}: gensim {baseline:.2f} s; Python {own:.2f} s, {baseline / own:.1f}x; command line {command:.2f} s",
            flush=True,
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


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        importing(Path(sys.argv[1]), Path(folder), *sys.argv[2:])
