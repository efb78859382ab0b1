"""Term lists of about 300 terms with known parents, from subtrees of WordNet."""

import random

from kindof.engine.lexicon import wordnet

SIZE = 300
HELD_OUT = ("vehicle.n.01", "food.n.02", "worker.n.01")
FOR_FITTING = (
    *("mammal.n.01", "clothing.n.01", "building.n.01", "disease.n.01", "machine.n.01", "sport.n.01"),
    *("discipline.n.01", "woody_plant.n.01", "feeling.n.01", "writing.n.02", "chemical.n.01", "organization.n.01"),
)


def subtree(root, corpus, without=frozenset(), seed=0):
    """Term -> its nearest ancestor in the list; "" for the root.

    A synset is named by its first word, unless that is taken or mostly means something else. Terms that the corpus
    has go first, in random order.
    """
    reader, top = wordnet.reader(), wordnet.reader().synset(root)
    above, names = {top: None}, {}
    for synset in (level := [top]):
        name = wordnet.lemma_names(synset)[0].lower()
        common = synset in reader.synsets(name.replace(" ", "_"), "n")[:2]
        if synset is top or (common and name not in names and name not in without):
            names[name] = synset
        level += (children := sorted(set(synset.hyponyms()) - above.keys()))
        above |= dict.fromkeys(children, synset)
    first, *others = names
    random.Random(seed).shuffle(others)
    counts = dict(zip(others, corpus.count_all_forms(others).tolist(), strict=True))
    chosen = {names[name]: name for name in [first, *sorted(others, key=lambda name: counts[name] == 0)][:SIZE]}

    def parent(synset):
        while (synset := above[synset]) and synset not in chosen:
            pass
        return chosen.get(synset, "")

    return dict(sorted((name, parent(synset)) for synset, name in chosen.items()))
