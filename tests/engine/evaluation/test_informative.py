from kindof.engine.evaluation.informative import first_informative, is_right


def singular(phrase):
    return phrase.removesuffix("s")


def test_the_terms_own_words_and_vague_answers_are_passed_over():
    answers = ["Rates", "interest", "financial concept", "things", "bank charges", "price"]
    assert first_informative("interest rates", answers, singular) == "bank charge"


def test_an_answer_is_right_by_itself_or_by_its_last_word():
    assert is_right("bank charge", ["charge"])
    assert is_right("bank charge", ["bank charge"])
    assert not is_right("charge", ["bank charge"])


def test_a_list_with_nothing_informative_is_wrong():
    assert not is_right(first_informative("interest rate", ["rate"], singular), ["rate"])
