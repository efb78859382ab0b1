"""The domains on which Consensus is fitted and judged: each a corpus, with terms and their hypernyms.

The files in labels/ are model-labelled. Where a subject has no text of its own, they also hold a model-written glossary
entry and sentence for each term. Its corpus is those, among paragraphs from Wikipedia that use the terms.
"""

import csv
import gzip
import random
import re
import zipfile
from collections import Counter
from dataclasses import dataclass
from pathlib import Path

LABELS = Path(__file__).parent / "labels"
PARAGRAPHS_PER_TERM = 6
GLOSSED_SHARE = 0.5  # of the terms, whose entries are in the corpus
GENERAL_TERMS = 600
SUBJECTS = {
    "science": ("biology", "chemistry", "physics", "earth-science"),
    "technology": ("computing", "statistics", "engineering"),
    "society": ("government", "psychology", "sociology", "law", "arts"),
    "economics": ("economics",),
}
MARKUP = re.compile(r"<[^>]*>|\{:[^}]*\}|!\[.*")
GLOSSARY = re.compile(r'<div data-type="glossary".*?</div>', re.DOTALL)


@dataclass(frozen=True)
class Labelled:
    term: str
    hypernyms: list[str]
    definition: str = ""
    sentence: str = ""


@dataclass(frozen=True)
class Domain:
    name: str  # its corpus's too
    subject: str
    terms: list[Labelled]
    text: Path
    candidates: Path | None = None  # a closed list
    gold: str = ""  # the gold set that has that list, if the workspace has one already


def read_labels(path):
    with path.open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE))
    return [Labelled(**{**row, "hypernyms": row["hypernyms"].lower().split("; ")}) for row in rows]


def read_semeval(data, stem):
    terms = (data / "semeval" / f"{stem}.data.txt").read_text("utf-8").splitlines()
    answers = (data / "semeval" / f"{stem}.gold.txt").read_text("utf-8").lower().splitlines()
    rows = zip(terms, answers, strict=True)
    return [Labelled(term.split("\t")[0], gold.split("\t")) for term, gold in rows if term.endswith("Concept")]


def reserved_terms(data):
    """The terms that figures are reported on or settings chosen on. Nothing is fitted on them."""
    labelled = read_labels(data / "labelled" / "astronomy.tsv")
    for name in ("economics", "medicine", "music"):
        labelled += read_labels(LABELS / f"{name}.tsv")
    terms = {entry.term.lower() for entry in labelled}
    for path in (data / "semeval").glob("2*.data.txt"):
        terms.update(line.split("\t")[0].lower() for line in path.read_text("utf-8").splitlines())
    return terms | {f"{term}s" for term in terms} | {term.removesuffix("s") for term in terms}


def subject(name, data, folder):
    terms = [term for part in SUBJECTS[name] for term in read_labels(LABELS / f"{part}.tsv")]
    path = folder / f"{name}.md"
    if not path.exists():
        chance = random.Random(0)
        glossary = [f"{term.term}\n: {term.definition}" for term in terms if chance.random() < GLOSSED_SHARE]
        paragraphs = [_as_text(paragraph) for paragraph in _paragraphs_using(terms, data)]
        path.write_text("\n\n".join([term.sentence for term in terms] + paragraphs + glossary), "utf-8")
    return Domain(name, "" if name == "society" else name, terms, path)  # many users name no subject


def general(data, folder):
    """SemEval's general task, from which the ranker learns what a closed list of candidates asks for."""
    terms = random.Random(0).sample(read_semeval(data, "1A.english.training"), GENERAL_TERMS)
    path = folder / "general.txt"
    if not path.exists():
        path.write_text("\n".join(_paragraphs_using(terms, data)), "utf-8")
    return Domain("general", "", terms, path, data / "semeval" / "1A.english.vocabulary.txt")


def astronomy(data, folder, terms, glossaries=True):
    book = data / "documents" / "astronomy.zip"
    if glossaries:
        return Domain("astronomy", "astronomy", terms, book)
    path = folder / "astronomy-cut.zip"
    if not path.exists():
        with zipfile.ZipFile(book) as source, zipfile.ZipFile(path, "w") as cut:
            for name in source.namelist():
                cut.writestr(name, GLOSSARY.sub("", source.read(name).decode()))
    return Domain("astronomy-cut", "astronomy", terms, path)


def excerpts(data, folder, words, count):
    """Runs of the textbook's sections that have about so many words, by the number of their first section."""
    paths = {}
    with zipfile.ZipFile(data / "documents" / "astronomy.zip") as book:
        names = sorted(name for name in book.namelist() if name.endswith(".md"))
        for part in range(count):
            start = len(names) * (2 * part + 1) // (2 * count)
            paths[start] = folder / f"excerpt-{start}.zip"
            with zipfile.ZipFile(paths[start], "w") as excerpt:
                taken = 0
                for name in names[start:]:
                    text = book.read(name).decode()
                    excerpt.writestr(name, text)
                    taken += len(MARKUP.sub("", text).split())
                    if taken >= words:
                        break
    return paths


def medicine(data):
    terms = read_labels(LABELS / "medicine.tsv")
    return Domain("medical-small", "medicine", terms, data / "corpora" / "medical-small.txt.gz")


def _paragraphs_using(terms, data):
    wanted = {term.term.lower() for term in terms}
    first_words = {term.split(" ")[0] for term in wanted}
    first_words |= {f"{word}s" for word in first_words}
    found = Counter()
    paragraphs = []
    with gzip.open(data / "corpora" / "general.txt.gz", "rt", encoding="utf-8") as lines:
        for line in lines:
            words = re.findall(r"[\w-]+", line.lower())
            phrases = {" ".join(words[at : at + size]) for at in _starts(words, first_words) for size in (1, 2, 3)}
            used = wanted & {phrase.removesuffix("s") for phrase in phrases} | wanted & phrases
            if any(found[term] < PARAGRAPHS_PER_TERM for term in used):
                found.update(used)
                paragraphs.append(line.strip())
    return paragraphs


def _as_text(paragraph):
    """Wikipedia's text is not Markdown."""
    return re.sub(r"([*_`#<\[$])", r"\\\1", paragraph)


def _starts(words, first_words):
    return [at for at, word in enumerate(words) if word in first_words]
