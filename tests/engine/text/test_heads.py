import pytest

from kindof.engine.text.acronyms import long_form_length
from kindof.engine.text.heads import head_word


@pytest.mark.parametrize(
    ("term", "head"),
    [
        ("vitamin d", "vitamin"),
        ("vitamin b12", "vitamin"),
        ("chronic hepatitis b", "hepatitis"),
        ("diabetes type 2", "diabetes"),
        ("type 2 diabetes", "diabetes"),
        ("supernova type ia", "supernova"),
        ("interferon alpha", "interferon"),
        ("cancer of the liver", "cancer"),
        ("horizon (astronomical)", "horizon"),
        ("staphylococcus aureus", "staphylococcus"),
        ("escherichia coli", "escherichia"),
        ("homo sapiens", "homo"),
        ("diabetes mellitus", "diabetes"),
        ("salmonella infections", "infections"),
        ("plasma antigens", "antigens"),
        ("influenza virus", "virus"),
        ("data stimuli", "stimuli"),
        ("t cell", "cell"),
    ],
)
def test_a_term_has_its_true_head(term, head):
    assert head_word(term) == head


@pytest.mark.parametrize(
    ("acronym", "before", "long_form"),
    [
        ("gdp", "the growth of gross domestic product", "gross domestic product"),
        ("dna", "cells hold deoxyribonucleic acid", "deoxyribonucleic acid"),
        ("acc", "and an anterior cingulate cortex", "anterior cingulate cortex"),
        ("fda", "the food and drug administration", "food and drug administration"),
        ("gm", "galaxies that we have mapped", ""),
        ("si", "made of silicon", ""),
        ("usa", "a firm in boston", ""),
    ],
)
def test_a_long_form_spells_its_acronym(acronym, before, long_form):
    words = before.split()
    assert words[len(words) - long_form_length(acronym, words) :] == long_form.split()
