"""Commands that bring files into a workspace."""

import shlex
from pathlib import Path
from typing import Annotated, Any, Literal

from typer import Argument, Option, Typer

from kindof.app.cli.building import Offline, print_runs
from kindof.app.cli.options import Columns, Encoding, Folder, Format, Header, Seed, Sheet, open_workspace, say_how_read

corpus_commands = Typer(help="Your text.", no_args_is_help=True)
gold_commands = Typer(help="Terms with known hypernyms.", no_args_is_help=True)
vectors_commands = Typer(help="Pretrained word vectors.", no_args_is_help=True)
prediction_commands = Typer(help="Other systems' answers.", no_args_is_help=True)

Texts = Annotated[list[Path], Argument(help="Documents, text, tables or archives, or folders of them.")]
TextColumns = Annotated[list[str] | None, Option(help="A column of text, or ROLE=HEADING; may be repeated.")]
IdColumn = Annotated[str | None, Option(help="The column that names a row.")]
KeepRepeats = Annotated[bool, Option("--keep-repeats", help="Count repeated lines each time.")]

_LEFT_OUT_SHOWN = 20


@corpus_commands.command("add")
def add_corpus(
    name: str,
    paths: Texts,
    subject: Annotated[str, Option(help='What the text is about, such as "medicine".')] = "",
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: TextColumns = None,
    header: Header = None,
    id_column: IdColumn = None,
    keep_repeats: KeepRepeats = False,
    tokenised: Annotated[bool, Option("--tokenised", help="Spaces part the tokens; a line is a sentence.")] = False,
    workspace: Folder = None,
) -> None:
    """Import documents or text under a name: PDF, Word, PowerPoint, EPUB, HTML, Markdown, RTF, ODT, tables."""
    facts = open_workspace(workspace).add_corpus(
        name,
        *paths,
        subject=subject,
        encoding=encoding,
        sheet=sheet,
        columns=column or (),
        header=header,
        id_column=id_column,
        keep_repeats=keep_repeats,
        tokenised=tokenised,
    )
    print(f"Added {name}: {facts['words']:,} words in {facts['sentences']:,} sentences.")
    say_how_read(facts["tables"])
    if facts["repeats"]:
        print(f"Repeated lines left out: {facts['repeats']:,}. --keep-repeats counts them.")
    _say_left_out(name, facts["left_out"])


@corpus_commands.command("extend")
def extend_corpus(
    name: str,
    paths: Texts,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: TextColumns = None,
    header: Header = None,
    id_column: IdColumn = None,
    keep_repeats: KeepRepeats = False,
    workspace: Folder = None,
) -> None:
    """Add more text to a corpus, as a new version under the same name."""
    from kindof.app.cli.printing import say

    opened = open_workspace(workspace)
    facts = opened.extend_corpus(
        name,
        *paths,
        encoding=encoding,
        sheet=sheet,
        columns=column or (),
        header=header,
        id_column=id_column,
        keep_repeats=keep_repeats,
    )
    say(facts["summary"])
    say_how_read(facts["tables"])
    methods = opened.methods_to_rebuild(name)
    if methods:
        say(f"To build {', '.join(methods)} on the new version, run: kindof corpus rebuild {shlex.quote(name)}")
    _say_left_out(name, facts["left_out"], is_stored=bool(facts["new_passages"]))


@corpus_commands.command("rebuild")
def rebuild(name: str, offline: Offline = False, workspace: Folder = None) -> None:
    """Build the current runs on a corpus's new version, with their settings, gold set and saved α."""
    from kindof.app.cli import printing

    built = open_workspace(workspace).rebuild(name, offline=offline)
    if built.empty:
        printing.say(f"Nothing is left to rebuild on {name}.")
    else:
        print_runs(built)


@corpus_commands.command("left-out")
def left_out(name: str, form: Format = "table", workspace: Folder = None) -> None:
    """List the files that could not be read, and why."""
    from kindof.app.cli import printing

    files = open_workspace(workspace).left_out(name)
    if files.empty and form == "table":
        printing.say(f"No file was left out of {name}.")
    else:
        printing.result(files, form)


def _say_left_out(corpus: str, files: list[dict[str, Any]], is_stored: bool = True) -> None:
    """A long list is cut short if the corpus keeps it."""
    from kindof.app.cli.printing import say
    from kindof.app.wording import counted

    if not files:
        return
    shown = files[:_LEFT_OUT_SHOWN] if is_stored else files
    say(f"Left out {counted(len(files), 'file')}:")
    for file in shown:
        say(f"  {file['name']}: {file['reason']}")
    if len(shown) < len(files):
        command = f"kindof corpus left-out {shlex.quote(corpus)}"
        say(f"  and {len(files) - len(shown):,} more. To list them all, run: {command}")


@gold_commands.command("add")
def add_gold(
    name: str,
    validation: Annotated[Path | None, Option(help="A table of terms and hypernyms, or SemEval's terms file.")] = None,
    test: Annotated[Path | None, Option(help="The same for the test split.")] = None,
    validation_gold: Annotated[Path | None, Option(help="SemEval's gold file for the validation terms.")] = None,
    test_gold: Annotated[Path | None, Option(help="SemEval's gold file for the test terms.")] = None,
    split: Annotated[Path | None, Option(help="One file to divide into validation and test.")] = None,
    split_gold: Annotated[Path | None, Option(help="SemEval's gold file for the terms to divide.")] = None,
    seed: Seed = 0,
    candidates: Annotated[Path | None, Option(help="The only answers allowed, one a line.")] = None,
    from_wordnet: Annotated[bool, Option("--from-wordnet", help="Flag WordNet look-ups as circular.")] = False,
    encoding: Encoding = "utf-8",
    sheet: Sheet = None,
    column: Columns = None,
    header: Header = None,
    true: Annotated[list[str] | None, Option(metavar="VALUE", help="A verdict that marks a true pair.")] = None,
    candidates_column: Annotated[list[str] | None, Option(metavar="ROLE=HEADING", help="As --column.")] = None,
    candidates_header: Annotated[int | None, Option(min=0, metavar="LINE", help="As --header.")] = None,
    scorer: Annotated[Literal["semeval", "textbook"] | None, Option(help="By default as suits the files.")] = None,
    workspace: Folder = None,
) -> None:
    """Import a gold set under a name. The roles of columns are term, hypernyms, kind, verdict and ignore."""
    from kindof.app.cli.printing import say
    from kindof.app.wording import in_both_splits
    from kindof.engine.evaluation.scorers import SCORERS

    splits = ("validation", "test", "split")
    facts = open_workspace(workspace).add_gold(
        name,
        validation=validation,
        validation_gold=validation_gold,
        test=test,
        test_gold=test_gold,
        split=split,
        split_gold=split_gold,
        seed=seed,
        candidates=candidates,
        from_wordnet=from_wordnet,
        encoding=encoding,
        sheet=sheet,
        columns={**dict.fromkeys(splits, column or ()), "candidates": candidates_column or ()},
        header={**dict.fromkeys(splits, header), "candidates": candidates_header},
        true=true or (),
        scorer=scorer,
    )
    say(f"Added {name}: {facts['validation']:,} validation terms, {facts['test']:,} test terms.")
    say_how_read(facts["tables"])
    say(f"Its figures come from the {SCORERS[facts['scorer']].title}. --scorer chooses the other.")
    if facts["in_both_splits"]:
        say(in_both_splits(facts["in_both_splits"]))


@vectors_commands.command("add")
def add_vectors(name: str, file: Path, encoding: Encoding = "utf-8", workspace: Folder = None) -> None:
    """Import a word2vec, GloVe or fastText .vec file. Build with it through --set vectors=NAME."""
    facts = open_workspace(workspace).add_vectors(name, file, encoding=encoding)
    print(f"Added {name}: {facts['words']:,} words, {facts['dim']} dimensions.")


@prediction_commands.command("add")
def add_predictions(
    name: str,
    path: Annotated[Path, Argument(help="A line of tab-separated answers for each term of the split.")],
    corpus: Annotated[str, Option(help="The corpus whose runs it is compared with.")],
    gold: Annotated[str, Option()],
    split: Literal["test", "validation"] = "test",
    encoding: Encoding = "utf-8",
    workspace: Folder = None,
) -> None:
    """Import a SemEval prediction file as a run."""
    open_workspace(workspace).add_predictions(name, path, corpus=corpus, gold=gold, split=split, encoding=encoding)
    print(f"Added {name}. `kindof evaluate` and the dashboard now list it.")
