"""The forms of WordNet's verbs, for telling "the kidney filters blood" from a noun phrase."""

from functools import cache

from kindof.engine.lexicon import wordnet

_USES_PER_NOUN_USE = 3  # a form whose verb has more tagged uses than this for each use as a noun is mostly a verb


@cache
def verb_forms() -> dict[str, str]:
    """Each verb's base form, by its base, -s, -ing and irregular forms. Misspellings among them match no text."""
    bases = {}
    for verb in sorted(wordnet.single_words("verb")):
        stem = verb.removesuffix("e")
        third_person = f"{verb[:-1]}ies" if verb.endswith("y") else f"{verb}es"
        for form in (f"{verb}s", third_person, f"{stem}ing"):
            bases[form] = verb
    bases.update(wordnet.irregular_verb_forms())
    bases.update({verb: verb for verb in wordnet.single_words("verb") if verb not in wordnet.irregular_verb_forms()})
    return bases


def is_mostly_a_verb(word: str, lemma: str) -> bool:
    """True of "shows", "using" and "led", which can be nouns, but in WordNet's tagged texts seldom are."""
    base = verb_forms().get(word)
    if base is None or (word == base and word in wordnet.single_words("adj")):
        return False
    noun_uses = wordnet.tagged_counts(only_nouns=True)
    verb_uses = wordnet.tagged_counts()[base] - noun_uses[base]
    return verb_uses > _USES_PER_NOUN_USE * (max(noun_uses[word], noun_uses[lemma]) + 1)
