"""Definitions from a document to the method, the terms table and the report."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

from kindof.app.api import KindofError, Workspace
from kindof.app.panels import evidence
from kindof.app.panels.definitions import definition, terms_table
from kindof.app.state.selection import Selection
from kindof.app.state.view import View
from kindof.engine.corpus.corpus import Corpus
from kindof.engine.corpus.definitions import definitions_of, definitions_of_term
from kindof.engine.progress import silent
from kindof.jobs.plans import actions, builds

PAGE = """<h1>Trade</h1>
<p>A tariff is a weapon that ministers like. A tariff is a weapon that hurts buyers.
A tariff is a weapon of last resort.
<p>To a banker, <b>collateral</b> is property pledged for a loan.
<p>A tax is a payment that the state demands.
<dl><dt>tariff<dd>a kind of tax on <i>imported</i> goods. It raises prices.
<dt>bond (financial)<dd>a contract or note that promises interest
<dt>exchange-traded funds (ETF)<dd>pooled investments that trade like shares
<dt>solvent<dd>able to pay</dl>
"""
NOTES = """Note: a remark that defines nothing.

Annuity: a series of equal payments.

Broker – an agent who trades for clients.

Coupon: the interest that a bond pays.
""" + "".join(f"\nChair: a motion that is number {number}.\n" for number in range(4))


@pytest.fixture(scope="module")
def trade(samples, private_folders, tmp_path_factory):
    folder = tmp_path_factory.mktemp("trade")
    (folder / "trade.html").write_text(PAGE, "utf-8")
    (folder / "notes.txt").write_text(NOTES, "utf-8")
    (folder / "farm.txt").write_text("\n".join((samples / "corpus.txt").read_text().splitlines()[:200]))
    workspace = Workspace(tmp_path_factory.mktemp("defined"), progress=False)
    workspace.add_corpus("trade", folder)
    for job in builds.build(workspace.library, workspace.id_of("corpora", "trade"), ["definitions"], None, {}).jobs:
        actions.make_run(workspace.path, silent, **job.stages[0].arguments)
    return workspace


@pytest.fixture(scope="module")
def text(trade):
    return trade.library.corpus(trade.id_of("corpora", "trade"))


def answers(workspace, term):
    return workspace.query(term, "trade", "definitions")["candidate"].tolist()


def test_entries_and_defining_sentences_are_found_but_no_labels_or_speakers(text):
    entries = ["tariff", "bond", "exchange-traded funds", "etf", "solvent", "annuity", "broker", "coupon"]
    assert definitions_of(text).terms() == dict.fromkeys(entries, "entry") | {
        "collateral": "sentence",
        "tax": "sentence",
    }


@pytest.mark.parametrize(
    ("typed", "written"),
    [
        ("Tariffs", "tariff"),
        ("bond", "bond (financial)"),
        ("ETF", "exchange-traded funds (ETF)"),
        ("exchange traded fund", "exchange-traded funds (ETF)"),
        ("taxes", "tax"),
    ],
)
def test_a_definition_is_found_under_what_a_user_types(text, typed, written):
    found = definitions_of_term(text, typed)
    assert found == definitions_of(text).of(typed)
    assert (found[0].term, found[0].quote.source) == (written, "trade.html, Trade")


def test_a_corpus_that_was_imported_without_the_table_has_the_same_definitions(text, monkeypatch):
    expected = definitions_of(text).terms()
    monkeypatch.delitem(text.artifact.facts, "definitions")
    assert definitions_of(Corpus(text.artifact)).terms() == expected


def test_an_entry_outranks_any_number_of_sentences_and_its_classes_class_comes_last(trade):
    assert answers(trade, "tariff") == ["tax", "weapon", "payment"]
    assert answers(trade, "bonds") == ["contract", "note"]
    assert answers(trade, "steel tariff")[0] == "tax"


def test_a_term_without_a_class_is_unanswered_with_the_reason(trade):
    reasons = trade.query(["solvent", "tractor"], "trade", "definitions")["unanswered_because"]
    assert reasons.tolist() == ["Its definition names no class.", "The text defines neither it nor its head."]


def test_the_terms_command_writes_only_rows(trade):
    command = [Path(sys.executable).with_name("kindof"), "terms", "trade", "--defined", "--format", "json"]
    printed = subprocess.run([*command, "--workspace", trade.path], capture_output=True, check=True)
    rows = {row["term"].lower(): row for row in json.loads(printed.stdout)}
    assert len(rows) == 9
    assert (rows["tariff"]["count"], rows["tariff"]["definition"]) == (
        4,
        "a kind of tax on imported goods. It raises prices.",
    )


def test_top_limits_the_terms(trade):
    assert len(trade.terms("trade", top=3)) == len(trade.terms("trade", top=3, defined=True)) == 3
    with pytest.raises(KindofError, match="at least one term"):
        trade.terms("trade", top=0)


@pytest.mark.parametrize("sentences", [True, False])
def test_a_definition_shows_only_where_sentences_may(trade, text, sentences):
    selection = Selection(trade, View(term="tariff"), sentences=sentences)
    terms = trade.terms_of(text.id, 50, True, sentences)
    trade.comparisons.save(selection.as_comparison("Monday", ""))
    shown = [
        json.dumps(definition(selection, "tariff")),
        json.dumps(evidence.why(selection, selection.columns, "tariff", "tax")),
        json.dumps(terms_table(terms)),
        terms.to_csv(),
        trade.report("Monday", sentences=sentences),
    ]
    for secret in ("It raises prices", "trade.html"):
        assert [secret in part for part in shown] == [sentences] * len(shown)


def test_a_text_without_definitions_builds_and_lists_none(samples, tmp_path, jobs_run_here):
    (tmp_path / "farm.txt").write_text("\n".join((samples / "corpus.txt").read_text().splitlines()[:200]))
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("farm", tmp_path / "farm.txt")
    workspace.build("farm", "definitions")
    assert workspace.query("cat", "farm")["unanswered_because"].tolist() == [
        "The text defines neither it nor its head."
    ]
    assert workspace.terms("farm", defined=True).empty
