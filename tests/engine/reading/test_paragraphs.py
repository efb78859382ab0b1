import textwrap

import pytest

from kindof.engine.reading.paragraphs import LONGEST_PASSAGE, paragraphs

PROSE = [
    "The otter is a playful mammal that lives along rivers and coasts, where it hunts fish and crabs. Its thick fur "
    "keeps it warm in the coldest water, and a well-fed adult may sleep for half of the day.",
    "Woodwind",
    "The oboe is an instrument with a double reed. Orchestras from Paris to Buenos Aires tune to it, because its pitch "
    "is steady and its tone carries to the back of the hall.",
]


@pytest.mark.parametrize("width", [40, 55, 72, 80, 120])
@pytest.mark.parametrize("indent", ["", "    "])
def test_wrapped_paragraphs_give_the_same_passages_as_unwrapped(width, indent):
    text = "\n\n".join(textwrap.fill(paragraph, width, initial_indent=indent) for paragraph in PROSE)
    assert list(paragraphs(text.split("\n"))) == PROSE


def test_a_short_last_line_ends_a_paragraph_without_an_empty_line():
    assert list(paragraphs(line for paragraph in PROSE for line in textwrap.wrap(paragraph, 72))) == PROSE


def test_a_word_broken_at_its_hyphen_is_whole_again():
    lines = ["Aspirin is an old and cheap anti-", "inflammatory drug that is used pre-", "and postoperatively."]
    assert list(paragraphs(lines)) == [
        "Aspirin is an old and cheap anti-inflammatory drug that is used pre- and postoperatively."
    ]


@pytest.mark.parametrize(
    "lines",
    [
        ["vpn down", "the printer on the third floor jams on every page", "cannot log in.", "need a mouse", "no sound"],
        [f"the printer in room {number} jams on every other page" for number in range(20)],
        [f"A study of the otters of river number {number}" for number in range(20)] + ["The end."],
        [f"the otter in pool {number} is a playful mammal." for number in range(20)],
        ["水獭" * length for length in (20, 4, 9, 18, 6, 12)] + ["水獭。"],
        PROSE,
    ],
    ids=["tickets", "even tickets", "even titles", "sentences", "no spaces", "paragraphs"],
)
def test_one_item_a_line_stays_one_passage_a_line(lines):
    assert list(paragraphs(lines)) == lines


def test_an_endless_wrapped_paragraph_comes_in_bounded_pieces():
    lines = ["otters swim far. They dive and they hunt for"] * 1500 + ["fish."]
    passages = list(paragraphs(lines))
    assert " ".join(passages) == " ".join(lines)
    assert all(len(passage) <= LONGEST_PASSAGE and passage.endswith(".") for passage in passages)
