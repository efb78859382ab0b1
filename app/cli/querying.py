"""Commands that give results: a term's candidates, a corpus's terms, metrics, and reports."""

import json
import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

from typer import Argument, Exit, Option

from kindof.app.cli.options import Encoding, Folder, Format, Methods, Overwrite, open_workspace

if TYPE_CHECKING:
    from kindof.app.api import Filters

Alpha = Annotated[float | None, Option(help="In place of the saved, tuned or default α.")]
Only = Annotated[Literal["all", "concepts", "entities"], Option(help="Which terms to score.")]
Paper = Annotated[
    bool, Option("--paper-filters", help="Only WordNet's nouns, with plurals kept apart and a term's own kinds listed.")
]
OwnKinds = Annotated[bool, Option("--own-kinds", help="Also list a term's own kinds, such as lung cancer for cancer.")]


def query(
    terms: list[str],
    corpus: Annotated[str, Option()],
    method: Methods = None,
    alpha: Alpha = None,
    top: Annotated[int, Option(min=1)] = 15,
    gold: Annotated[str | None, Option(help="Whose tuned α to use; by default the corpus's current gold set.")] = None,
    paper: Paper = False,
    own_kinds: OwnKinds = False,
    sentences: Annotated[bool, Option("--sentences", help="Add the best sentence for Consensus's answers.")] = False,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """List what each term may be a kind of."""
    from kindof.app.cli import printing

    opened = open_workspace(workspace)
    filters = _filters(paper, own_kinds)
    frame = opened.query(
        terms, corpus, method or (), alpha=alpha, top=top, gold=gold, filters=filters, sentences=sentences
    )

    printing.result(frame, form, printing.candidates)
    if frame["rank"].isna().all():
        printing.say(f"No term could be answered. {frame['unanswered_because'].iloc[0]}", error=True)
        raise Exit(1)


def terms(
    corpus: str,
    top: Annotated[int | None, Option(min=1, help="How many terms; by default 200, or all with --defined.")] = None,
    defined: Annotated[bool, Option("--defined", help="Only terms that the text defines.")] = False,
    missing_from: Annotated[str | None, Option(metavar="LIST", help="Only terms that this term list lacks.")] = None,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """List a corpus's characteristic terms, with their counts and definitions."""
    from kindof.app.cli import printing

    frame = open_workspace(workspace).terms(corpus, top=top, defined=defined, missing_from=missing_from)
    printing.result(frame, form, printing.terms)
    if frame.empty and missing_from:
        printing.say(f"No {'defined ' if defined else ''}term of {corpus} is missing from {missing_from}.", error=True)
    elif frame.empty:
        printing.say(f"No {'definitions' if defined else 'terms'} were found in {corpus}.", error=True)


def evaluate(
    corpus: str,
    gold: Annotated[str, Option()],
    method: Methods = None,
    only: Only = "all",
    split: Literal["test", "validation"] = "test",
    alpha: Alpha = None,
    scorer: Annotated[Literal["semeval", "textbook"] | None, Option(help="By default the gold set's own.")] = None,
    any_candidate: Annotated[bool, Option("--any-candidate", help="Ignore the gold set's candidate list.")] = False,
    paper: Paper = False,
    own_kinds: OwnKinds = False,
    form: Format = "table",
    workspace: Folder = None,
) -> None:
    """Score the built methods on a gold set."""
    from kindof.app.cli import printing

    opened = open_workspace(workspace)
    filters = _filters(paper, own_kinds)
    if not any_candidate:
        filters = opened.gold_filters(gold, filters)
    frame = opened.evaluate(
        corpus, gold, method or (), only=only, split=split, alpha=alpha, filters=filters, scorer=scorer or ""
    )
    printing.result(frame, form, printing.metrics)


def score(
    gold: Path,
    predictions: Path,
    terms: Annotated[Path | None, Option(help="SemEval's terms file, which --only needs.")] = None,
    only: Only = "all",
    encoding: Encoding = "utf-8",
    form: Annotated[Literal["table", "json"], Option("--format")] = "table",
    workspace: Annotated[Path | None, Option(hidden=True)] = None,  # unused, but scripts give it to every command
) -> None:
    """Score a SemEval prediction file against a gold file, with the task's official scorer."""
    from kindof.app import api
    from kindof.app.cli import printing

    with warnings.catch_warnings(record=True) as doubts:
        figures = api.score(gold, predictions, terms=terms, only=only, encoding=encoding)
    for doubt in doubts:
        printing.say(str(doubt.message), error=True)

    if form == "table":
        printing.say("Official SemEval scorer, in percent.")
        printing.table(list(figures), [list(figures.values())])
    else:
        print(json.dumps({**figures, "scorer": "semeval"}))


def report(
    comparison: Annotated[str, Argument(help="A comparison saved on the Present page.")],
    output: Annotated[Path, Option("--output", "-o")] = Path("kindof-report.html"),
    sentences: Annotated[bool, Option("--sentences", help="Include corpus sentences as evidence.")] = False,
    overwrite: Overwrite = False,
    workspace: Folder = None,
) -> None:
    """Export a comparison as one HTML file that works offline."""
    from kindof.app.export import tables

    tables.check_free([output], overwrite)
    html = open_workspace(workspace).report(comparison, sentences=sentences)
    tables.write(output, html.encode())
    print(f"Wrote {output}.")


def _filters(paper: bool, own_kinds: bool) -> "Filters":
    from kindof.app.api import PAPER_FILTERS, Filters

    return PAPER_FILTERS if paper else Filters(hide_own_kinds=not own_kinds)
