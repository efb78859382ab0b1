"""`kindof build --gold` of LM-Measure, ClogP and SDSN, beside a release's, and on a busy machine.

Usage: python tests/benchmarks/build_speed.py DATA RELEASE [medical-small] [medical-abstracts] [busy]
MAP is on SemEval 2A's test concepts. The row "busy" is on medical-small, and needs no release.
"""

import csv
import io
import statistics
import subprocess
import sys
from contextlib import ExitStack, contextmanager
from pathlib import Path

from dashboard import HELPERS
from installations import installation, new_page, print_ratio, wait_for
from timing import seconds

BUILD = ["build", "text", "--gold", "task", "-m", "lm-measure", "-m", "clogp", "-m", "sdsn"]
# Half are asked on a quiet machine and half on a busy one, so that no answer comes from a cache.
TERMS = "aspirin insulin asthma femur glucose biopsy anemia morphine retina sepsis heparin fever".split()  # noqa: SIM905


def add_data(kindof, data, corpus):
    kindof.run("corpus", "add", "text", data / "corpora" / f"{corpus}.txt.gz", "--subject", "medicine")
    files = []
    for option, split in (("--validation", "training"), ("--test", "test")):
        stem = data / "semeval" / f"2A.medical.{split}"
        files += [option, f"{stem}.data.txt", f"{option}-gold", f"{stem}.gold.txt"]
    kindof.run("gold", "add", "task", *files)


def timed_build(kindof, name, data, corpus):
    add_data(kindof, data, corpus)
    taken = seconds(kindof.run, *BUILD)
    table = kindof.run("evaluate", "text", "--gold", "task", "--only", "concepts", "--format", "csv")
    figures = [f"{row['method']} {float(row['MAP']):.2f}" for row in csv.DictReader(io.StringIO(table))]
    print(f"{corpus}, {name}: {taken:.1f} s; MAP {', '.join(figures)}", flush=True)
    return taken


def against_release(data, release, corpus):
    with installation() as current, installation(release) as old:
        now = timed_build(current, "now", data, corpus)
        print_ratio(corpus, timed_build(old, "release", data, corpus), now)


@contextmanager
def busy_processes(count):
    with ExitStack() as stack:
        for _ in range(count):
            process = stack.enter_context(subprocess.Popen([sys.executable, "-c", "while True: pass"]))
            stack.callback(process.kill)
        yield


def print_waits_for_terms(name, page, terms):
    waits = []
    for term in terms:
        page.wait_for_timeout(1000)
        waits.append(page.evaluate("(term) => ask(term)", term))
    print(f"a new term on the page, {name}: median {statistics.median(waits):.0f} ms, worst {max(waits):.0f} ms")


def on_a_busy_machine(data):
    with installation() as first, installation() as second:
        quiet = timed_build(first, "quiet", data, "medical-small")
        with busy_processes(2):
            busy = timed_build(second, "beside two busy processes", data, "medical-small")
        print(f"busy: {busy / quiet:.1f}x the quiet time", flush=True)

        with first.serving() as link, new_page() as page:
            page.add_init_script(HELPERS)
            page.goto(link)
            wait_for(page, ".column ol", 3)
            print_waits_for_terms("quiet", page, TERMS[::2])
            with busy_processes(2), first.running(*BUILD, "--set", "seed=2"):
                page.wait_for_timeout(8000)  # until both lanes are training
                print_waits_for_terms("beside a build and two busy processes", page, TERMS[1::2])


def main(data, release, *rows):
    for row in rows or ("medical-small", "busy", "medical-abstracts"):
        if row == "busy":
            on_a_busy_machine(Path(data))
        else:
            against_release(Path(data), release, row)


if __name__ == "__main__":
    main(*sys.argv[1:])
