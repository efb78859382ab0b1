"""The time of evaluating a run on SemEval's medical terms, beside the release's, with the MAP of both.

Usage: python tests/benchmarks/evaluation_speed.py DATA RELEASE [METHOD...] [--terms N] [--unseen] [--keep FOLDER]
RELEASE is a virtual environment with 0acaf2f installed.

Each version builds the runs on `medical-small`, untimed. A new process then loads one run and evaluates it.
Cloze and Learned answer a gold set's terms while they are built. To time that too, --unseen builds with other terms.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
import time
from pathlib import Path

METHODS = ["sdsn", "cloze", "blend", "learned"]
CORPUS = "medical-small"
SPLIT_SIZE = 500
OTHER_TERMS = 15  # in each split of the gold set that --unseen builds with


def add_gold(workspace, data, name, lines):
    """A gold set from these lines of both splits."""
    files = {}
    with tempfile.TemporaryDirectory() as scratch:
        for split, stem in {"validation": "training", "test": "test"}.items():
            for argument, part in {split: "data", f"{split}_gold": "gold"}.items():
                source = data / "semeval" / f"2A.medical.{stem}.{part}.txt"
                files[argument] = Path(scratch, source.name)
                files[argument].write_bytes(b"".join(source.read_bytes().splitlines(keepends=True)[lines]))
        workspace.add_gold(name, **files)


def build(folder, data, method, terms, unseen):
    """Returns the ids of the run, and of the gold set to evaluate it on."""
    from kindof.app.api import Workspace

    workspace = Workspace(folder, progress=False)
    if CORPUS not in workspace.library.names("corpora"):
        workspace.add_corpus(CORPUS, Path(data, "corpora", f"{CORPUS}.txt.gz"), subject="medicine")
    evaluated = slice(min(terms // 2, SPLIT_SIZE - OTHER_TERMS if unseen else SPLIT_SIZE))
    name = f"first-{evaluated.stop}"
    add_gold(workspace, Path(data), name, evaluated)
    add_gold(workspace, Path(data), "others", slice(-OTHER_TERMS, None))
    runs = workspace.build(CORPUS, method, gold="others" if unseen else name)
    return runs.set_index("method")["run"][method], workspace.library.resolve("golds", name)


def evaluate(folder, run_id, gold_id):
    """Returns the seconds, the processor's seconds, and the test split's MAP."""
    from kindof.app.api import Workspace
    from kindof.engine.evaluation.evaluating import ensure_evaluation, gold_filters
    from kindof.engine.evaluation.results import Evaluation, Scope
    from kindof.engine.progress import silent

    library = Workspace(folder, progress=False).library
    gold = library.gold(gold_id)
    with tempfile.TemporaryDirectory() as scratch:
        store = type(library.store)(Path(scratch))  # the release has that class in another module
        started = time.perf_counter()
        processor_started = time.process_time()
        stored = ensure_evaluation(store, library.run(run_id), gold, gold_filters(gold), silent)
        seconds = time.perf_counter() - started
        processor_seconds = time.process_time() - processor_started
        return seconds, processor_seconds, float(Evaluation(stored).curves(Scope())[0, 0])


def call(python, function, *arguments):
    """The result of one of the functions above, under the version that `python` has installed."""
    environment = os.environ | ({} if python == sys.executable else {"PYTHONPATH": ""})
    command = [python, __file__, "--call", json.dumps([function.__name__, *arguments])]
    output = subprocess.run(command, env=environment, check=True, stdout=subprocess.PIPE, text=True).stdout
    return json.loads(output.splitlines()[-1])


def compare(options, folder):
    pythons = {"release": Path(options.release, "bin", "python"), "now": sys.executable}
    for method in options.methods or METHODS:
        seconds = {}
        for version, python in pythons.items():
            workspace = str(Path(folder, version))
            ids = call(python, build, workspace, options.data, method, options.terms, options.unseen)
            seconds[version], processor_seconds, test_map = call(python, evaluate, workspace, *ids)
            times = f"{seconds[version]:.1f} s ({processor_seconds:.1f} of the processor)"
            print(f"{method}, {version}: {times}, MAP {test_map:.2f}", flush=True)
        print(f"{method}: {seconds['release'] / seconds['now']:.1f}x", flush=True)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data")
    parser.add_argument("release")
    parser.add_argument("methods", nargs="*")
    parser.add_argument("--terms", type=int, default=2 * SPLIT_SIZE, help="half from each split")
    parser.add_argument("--unseen", action="store_true", help="build the runs with other terms")
    parser.add_argument("--keep", help="a folder for the workspaces, so that a second time builds nothing")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        compare(options, options.keep or scratch)


if __name__ == "__main__":
    if sys.argv[1:2] == ["--call"]:
        name, *arguments = json.loads(sys.argv[2])
        print(json.dumps({"build": build, "evaluate": evaluate}[name](*arguments)))
    else:
        main()
