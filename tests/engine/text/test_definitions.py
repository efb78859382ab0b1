"""Entries and sentences in the manner of several subjects' textbooks. The expected classes are model-labelled."""

import re

import pytest

from kindof.engine.text.definitions import SENTENCE_CUES, defined_in, plain_entry
from kindof.engine.text.named_classes import named_classes

# definition | the head of its first class
ENTRIES = """
a tax that a government places on imported goods | tax
in economics, a kind of market with only a few sellers | market
(of a cell) the membrane-bound organelle that holds the chromosomes | organelle
any of several large, flightless birds of the southern hemisphere | bird
one of the four nitrogenous bases found in DNA | base
one of about 20 small, water-soluble molecules | molecule
the name for a loan secured on a house | loan
a general term used to describe any inflammation of the joints | inflammation
also called a levy; a compulsory payment to the state | payment
a good for which demand falls as income rises | good
a good that is nonexcludable and non-rival | good
goods that are often used together | good
the price buyers pay for one more unit | price
the additional cost of producing one more unit | cost
a firm's total revenue minus its explicit costs | revenue
money set aside for later use | money
the total amount of money held by the public | amount
a general and ongoing rise in the level of prices | rise
a significant decline in national output | decline
an economic system in which the state owns the factories | system
a legal or technological barrier that keeps rivals out | barrier
an institution that accepts deposits and makes loans | institution
a financial contract through which a borrower agrees to repay | contract
the distance light travels in a year | distance
one of the most interesting of the islands | island
a graph showing the relationship between price and quantity | graph
a table listing the quantity demanded at each price | table
laws that give the government the power to block mergers | law
government spending on roads and schools | spending
unemployment closely tied to the business cycle | unemployment
those who have stopped looking for work | person
someone who buys for their own use | person
when one firm can supply the whole market | situation
a situation in which exports exceed imports | situation
occurs when a currency loses value | situation
how much output changes with price | measure
selling goods abroad below their cost | process
the slowing of the heart during sleep | slowing
a group of firms that agree on prices | group
a group of inherited disorders of the blood | disorder
a family of viruses that infect the airways | virus
a protein present in the blood of mammals | protein
enzyme responsible for unwinding the double helix | enzyme
small, circular DNA molecule found in bacteria | molecule
solid, layered formations built by microbes | formation
long chain of amino acids joined by peptide bonds | chain
type of cell division that halves the chromosome number | division
organism capable of making its own food | organism
structure made of microtubules | structure
hormone released by the pancreas | hormone
cell lacking a nucleus | cell
flowering plant whose seeds have one leaf | plant
slow-moving massive particles, not yet identified | particle
the largest of the salivary glands | gland
the rich, puzzling, and remarkable theory of the atom | theory
a valuable diagnostic and therapeutic tool for the lungs | tool
a chemical bond formed by sharing electrons | bond
a negatively charged subatomic particle | particle
a written order issued by a court | order
a civil wrong, other than a breach of contract, for which damages are paid | wrong
any natural or legal person who determines the purposes of processing | person
a person, firm, or agency that collects data | person
means any information relating to an identified person | information
A tariff is a tax on imports. | tax
1. A data structure that maps keys to values. | structure
a software program designed to damage a computer | program
a device using light to read bar codes | device
today, any of the larger ships of a navy | ship
a mental shortcut people use to make decisions | shortcut
the tendency to favor one's own group | tendency
the scientific study of mind and behavior | study
a system of government where citizens vote on laws | system
a measure of how spread out the values are | measure
a building that houses monks | building
the highest price a buyer will pay | price
an arrangement whereby two banks swap payments | arrangement
the benefit given up by making a choice | benefit
a condition characterized by high blood sugar | condition
a muscle located in the upper arm | muscle
short-term debt issued by a company | debt
a curve that shows all bundles with equal utility | curve
the percentage of adults who are in the labor force | percentage
"""

# sentence | term | the head of its first class
SENTENCES = """
A tariff is a tax that falls on imports. | tariff | tax
In law, a tort is a civil wrong for which a court awards damages. | tort | wrong
Enzymes are proteins that speed up reactions. | Enzymes | protein
Inflation is defined as a general rise in prices. | Inflation | rise
Osmosis is the movement of water across a membrane. | Osmosis | movement
Liquidity refers to the ease with which an asset is sold. | Liquidity | ease
The term "biome" refers to a large community of plants and animals. | biome | community
The term biome refers to a large community of plants and animals. | biome | community
"Personal data" means any information about a living person. | Personal data | information
Gross domestic product (GDP) is the value of all final goods. | Gross domestic product | value
The law of demand is a principle that links price and quantity. | law of demand | principle
Vitamin D is a hormone that the skin makes. | Vitamin D | hormone
A neuron, or nerve cell, is a cell that carries signals. | nerve cell | cell
A market with a single seller is called a monopoly. | monopoly | market
If prices keep falling, the resulting spiral is known as deflation. | deflation | spiral
Cells that lack a nucleus are termed prokaryotes. | prokaryotes | cell
It lies in the middle of a wide plain called the Fens. | Fens | plain
Plants make sugar by a process called photosynthesis. | photosynthesis | process
Economists use diagrams called indifference curves to show tastes. | indifference curves | diagram
Food passes into a part of the gut known as the duodenum. | duodenum | part
They store it in a sac of muscle and tissue that we call the bladder. | bladder | sac
The gap is filled by a fluid, which is called lymph. | lymph | fluid
Insulin, a hormone that lowers blood sugar, is made in the pancreas. | Insulin | hormone
We call this cost the opportunity cost. | opportunity cost | cost
We call this process mitosis. | mitosis | process
When the light comes from the sun, we call the process photosynthesis. | photosynthesis | process
Economists call this situation a liquidity trap. | liquidity trap | situation
Economists refer to this pattern as the business cycle. | business cycle | pattern
This type of unemployment is called frictional unemployment. | frictional unemployment | unemployment
The ribosome is an organelle that builds proteins. | ribosome | organelle
The Federal Reserve is the central bank of the United States. | Federal Reserve | bank
"""


def rows(table):
    return [tuple(line.split(" | ")) for line in table.strip().splitlines()]


def first_class(definition):
    return next((phrase.head for phrase in named_classes(definition)), None)


def test_the_first_class_is_the_opening_noun_past_what_announces_it():
    assert [(definition, first_class(definition)) for definition, _ in rows(ENTRIES)] == rows(ENTRIES)


@pytest.mark.parametrize(
    ("definition", "classes"),
    [
        ("a comet or asteroid that nears the Earth", ["comet", "asteroid"]),
        ("a person, firm, or agency that lends", ["person", "firm", "agency"]),
        ("a very important sedimentary rock", ["sedimentary rock"]),
        ("a layer of the skin", ["layer"]),
        ("centered on the Sun", []),
        ("", []),
    ],
)
def test_coordinated_classes_are_all_named_and_nothing_else(definition, classes):
    assert [" ".join(phrase.words) for phrase in named_classes(definition)] == classes


def test_a_defining_sentence_gives_its_term_and_its_class():
    missed = []
    for sentence, term, head in rows(SENTENCES):
        sure = [defined for defined in defined_in(sentence) if defined.strength >= 0.45]
        found = {sentence[defined.start : defined.end]: first_class(defined.body) for defined in sure}
        is_cued = any(re.search(cue, sentence) and not re.search(bar, sentence) for cue, bar in SENTENCE_CUES.items())
        if found.get(term) != head or not is_cued:
            missed.append((sentence, found))
    assert missed == []


@pytest.mark.parametrize(
    "sentence",
    [
        "This is a tax that falls on imports.",
        "The result is a curve that slopes down.",
        "Smoking is a major cause of cancer.",
        "What is a tariff?",
        "In most markets, a firm that raises prices loses buyers.",
        "A higher price means that buyers buy less.",
        "Economists refer to all spare money as savings.",
        "Early economists called wages the price of labour.",
        "It lies between Spain and France, a region that is high.",
        "The loan, a mortgage that ran for years, was repaid.",
        "Prices are rising in most cities.",
        "Her critics have called Smith a fraud.",
        "Of note is the fact that prices fell.",
    ],
)
def test_other_sentences_are_no_sure_definitions(sentence):
    assert [defined for defined in defined_in(sentence) if defined.strength >= 0.45] == []


def test_emphasis_makes_a_plain_sentence_a_definition():
    sentence = "To a banker, then, collateral is property pledged for a loan."
    assert defined_in(sentence) == []
    (defined,) = defined_in(sentence, ["collateral"])
    assert (first_class(defined.body), defined.strength > 0.8) == ("property", True)


@pytest.mark.parametrize("mark", [": ", " – ", " - ", "—"])
def test_a_plain_entry_has_a_colon_or_a_dash(mark):
    entry = plain_entry(f"Value-added tax (VAT){mark}a tax on each stage of production.")
    assert (entry.end, first_class(entry.body)) == (len("Value-added tax (VAT)"), "tax")


@pytest.mark.parametrize(
    "line",
    [
        "Note: a tax on imports raises prices.",
        "Figure 3: a graph of prices.",
        "RESULTS: A rise in pressure.",
        "MAIN OUTCOME MEASURES: The number of deaths.",
        "Alice: I think that we should go.",
        "Bob Marsh: The budget is too small.",
        "Gout: a review of ten cases.",
        "Jupiter: The Largest Planet",
        "There are two kinds: a tax and a quota.",
    ],
)
def test_labels_titles_and_speakers_are_no_entries(line):
    entry = plain_entry(line)
    assert entry is None or entry.strength == 0
