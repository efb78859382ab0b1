import unicodedata

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from kindof.engine.text.tokens import normalise, split_tokenised, token_spans, tokenise

quickly = settings(derandomize=True, database=None, deadline=None, max_examples=60)
STEADY = "aBs1.,-'+#&()éßαж犬😀"  # characters that normalising leaves alone
AWKWARD = STEADY + "_’–<>\u0301\u00ad\u200b\u200c\ufb01\u2026\u00bd\u00b4"


def texts(alphabet):
    return st.lists(st.text(alphabet, min_size=1, max_size=8), min_size=1, max_size=5).map(" ".join)


def test_terms_of_the_trade_stay_whole():
    expected = ["HIV-1", ",", "5-HT", "α-synuclein", "C++", "e.g.", "Crohn", "'s", "(", "3.14", ")", "."]
    assert tokenise("HIV-1, 5-HT α-synuclein C++ e.g. Crohn’s (3.14).") == expected


@quickly
@given(texts(STEADY))
def test_offsets_cut_out_exactly_the_tokens_and_skip_only_spaces(text):
    cut = [text[start:end] for start, end in token_spans(text)]
    assert cut == tokenise(text)
    assert "".join(cut) == text.replace(" ", "")


@quickly
@given(texts(AWKWARD))
@example("\ufb01n,a\u00adb")  # one character grows and one vanishes, so the length is the same
def test_each_token_lies_within_its_offsets_however_it_was_normalised(text):
    tokens = [token for chunk in text.split() for token in tokenise(chunk)]
    spans = token_spans(text)
    assert spans == sorted(spans)
    for token, (start, end) in zip(tokens, spans, strict=True):
        assert token in tokenise(text[start:end]) or (token, text[start:end]) == ("-", "–")


@quickly
@given(st.lists(st.sampled_from(["a_b", "C++", "<end>", "<UNKNOWN>", ",", "é."]), min_size=1).map(" ".join))
def test_offsets_follow_a_text_that_was_tokenised_already(text):
    assert [text[start:end] for start, end in token_spans(text, tokenised=True)] == split_tokenised(text)


@quickly
@given(texts(STEADY))
def test_a_term_is_the_same_however_it_is_typed(term):
    typed = unicodedata.normalize("NFD", f' "{term.replace(" ", " _")}"\t')
    assert normalise(typed) == normalise(term) == normalise(normalise(term))


@pytest.mark.parametrize(
    ("text", "tokens"),
    [
        ("HIV–1 5\u2212HT", ["HIV-1", "5-HT"]),
        ("1990–95 – so", ["1990", "–", "95", "–", "so"]),
        ("می\u200cروم", ["می\u200cروم"]),
        ("हिन्दी भाषा", ["हिन्दी", "भाषा"]),
        ("ok👨\u200d🔬", ["ok", "👨\u200d🔬"]),
    ],
)
def test_dashes_joiners_and_marks_stay_with_their_words(text, tokens):
    assert tokenise(text) == tokens
