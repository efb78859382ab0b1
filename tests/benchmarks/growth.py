"""Time a word and peak memory at 1M, 14M and 130M words. Each piece of work runs in a process of its own.

The text repeats the shared corpora. In each further round a share of the words gets a new ending, so that the
vocabulary grows and no line is a repeat.
"""

import gzip
import multiprocessing
import resource
import shutil
import time
import zlib
from concurrent.futures import ProcessPoolExecutor
from functools import cache
from itertools import count

from kindof.app.api import Workspace
from kindof.engine.methods import find_method
from kindof.engine.progress import silent
from kindof.engine.runs.run import ensure_run, run_spec

SIZES = (1_000_000, 14_000_000, 130_000_000)
TRAINED_TOKENS = 1_500_000  # a bounded number of steps, the same at each size


def write_text(data, path, words):
    with path.open("w", encoding="utf-8") as file:
        for round_ in count():

            @cache
            def altered(word, round_=round_):
                chosen = round_ and len(word) > 6 and word.isalpha() and zlib.crc32(word.encode(), round_) % 4 == 0
                return word + "qzxj"[round_ % 4] * round_ if chosen else word

            for name in ("medical-abstracts", "general", "music"):
                with gzip.open(data / "corpora" / f"{name}.txt.gz", "rt", encoding="utf-8") as source:
                    for line in source:
                        pieces = line.split()
                        print(f"{round_}:", *map(altered, pieces), file=file)
                        if (words := words - len(pieces)) <= 0:
                            return


def _settings(corpus):
    return {"epochs": TRAINED_TOKENS / corpus.size, "batch": 128}


def importing(workspace, corpus):
    return workspace.add_corpus("text", workspace.path / "text.txt")["tokens"]


def training(workspace, corpus):
    from kindof.engine.models.language import language_model
    from kindof.engine.models.language.settings import LanguageModelSettings

    language_model.ensure(workspace.library.store, corpus, "cblstm", LanguageModelSettings(**_settings(corpus)), silent)
    return TRAINED_TOKENS


def _run(method, workspace, corpus, settings):
    ensure_run(workspace.library.store, run_spec(find_method(method), corpus.id, None, settings), corpus, silent)
    return corpus.size


def measuring(workspace, corpus):
    return _run("lm-measure", workspace, corpus, _settings(corpus))


def patterns(workspace, corpus):
    return _run("patterns", workspace, corpus, {"siblings": 0})


def cooccurrences(workspace, corpus):
    from kindof.engine.models.counts.cooccurrences import ensure_counts

    ensure_counts(workspace.library.store, corpus, "window", silent)
    return corpus.size


def _timed(work, folder):
    workspace = Workspace(folder, progress=False)
    corpus = next(map(workspace.library.corpus, workspace.library.names("corpora").values()), None)
    if work in (training, measuring):
        import torch  # noqa: F401 (loading it does not grow with the text)
    started = time.perf_counter()
    tokens = work(workspace, corpus)
    return (time.perf_counter() - started) / tokens, resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * 1024


def main(data, folder):
    for words in SIZES:
        (workspace := folder / f"growth-{words}").mkdir()
        write_text(data, workspace / "text.txt", words)
        for work in (importing, training, measuring, patterns, cooccurrences):
            with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
                seconds, memory = pool.submit(_timed, work, workspace).result()
            print(
                f"{words:,} words, {work.__name__}: {seconds * 1e6:.2f} µs a token, {memory / 1e9:.2f} GB", flush=True
            )
        print("  distinct words:", f"{Workspace(workspace).library.store.all('corpora')[0].facts['distinct_words']:,}")
        shutil.rmtree(workspace)
