import pytest

from kindof.engine.lexicon import wordnet
from kindof.engine.lexicon.hierarchy import hierarchy, synonyms
from kindof.engine.lexicon.noun_synsets import noun_synsets


@pytest.mark.parametrize("name", ["bond", "beagle", "paris", "heart attack"])
def test_senses_and_ancestors_are_those_that_nltk_reads(name):
    nouns = hierarchy()
    synsets = [lemma.synset() for lemma in wordnet.reader().lemmas(name.replace(" ", "_"), "n")]
    assert [nouns.glosses[sense] for sense in nouns.senses[name]] == [synset.definition() for synset in synsets]
    for sense, synset in zip(nouns.senses[name], synsets, strict=True):
        expected = {above.definition(): steps for above, steps in wordnet.ancestors(synset, 0).items()}
        assert {nouns.glosses[above]: steps for above, steps in nouns.above(sense).items()} == expected
        assert nouns.depths[sense] == synset.min_depth()


def test_synsets_are_those_that_nltk_reads():
    for synset in noun_synsets()[::200]:
        expected = wordnet.reader().synset_from_pos_and_offset("n", synset.offset)
        parents = expected.hypernyms() + expected.instance_hypernyms()
        assert synset.names == wordnet.lemma_names(expected)
        assert (synset.definition, synset.examples) == (expected.definition(), expected.examples())
        assert set(synset.parent_offsets) == {parent.offset() for parent in parents}
        assert synset.sense_key(synset.names[0].lower()) == expected.lemmas()[0].key()


def test_a_general_word_has_more_kinds():
    kinds = [hierarchy().kinds_of(name) for name in ("qzxv", "beagle", "hound", "dog", "animal")]
    assert kinds[:2] == [0, 0]
    assert kinds[1:] == sorted(set(kinds[1:]))


def test_synonyms_share_a_sense():
    assert "automobile" in synonyms("car")
    assert "car" not in synonyms("car")
