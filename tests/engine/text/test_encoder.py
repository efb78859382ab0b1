from hypothesis import example, given, settings
from hypothesis import strategies as st

from kindof.engine.text.encoder import Encoder, chunked
from kindof.engine.text.markers import END
from kindof.engine.text.tokens import tokenise


@settings(derandomize=True, database=None, deadline=None)
@given(st.lists(st.text("aB1.,()\"!' \t\u00a0\u200b_é-", max_size=30), min_size=1, max_size=4))
@example(['("HIV-1"), [a]; e.g. U.S.), 3.14, 1,000. (x-). a--b C++, it\'s: a.. (3.) \u00b4 why?!'])
def test_the_encoder_equals_tokenising_each_sentence(passages):
    encoder = Encoder()
    encoded = encoder.encode(chunked(passages))
    sentences = encoded.sentence_texts().to_pylist()
    assert " ".join(sentences).split() == " ".join(passages).split()

    expected = []
    for sentence in sentences:
        expected += [*tokenise(sentence), END]
    spellings = list(encoder.spellings)
    assert [spellings[spelling_id] for spelling_id in encoded.tokens] == expected
