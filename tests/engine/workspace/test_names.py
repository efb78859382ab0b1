"""The same content under a second name is a thing of its own."""


def test_a_corpus_outlives_the_deletion_of_its_twin_and_is_mended_by_adding_it_again(workspace, samples):
    facts = workspace.add_corpus("twin", samples / "corpus.txt")
    twin_id = workspace.id_of("corpora", "twin")
    assert {"farm", "twin"} <= {item.title for item in workspace.disk.items()}

    workspace.disk.delete(workspace.id_of("corpora", "farm"))
    assert workspace.names("corpora") == {"twin": twin_id}

    (workspace.path / "corpora" / twin_id / "tokens.npy").write_text("")
    assert workspace.add_corpus("twin", samples / "corpus.txt") == facts
    assert workspace.library.store.is_usable("corpora", twin_id)
    assert workspace.library.store.ids("corpora") == [twin_id]


def test_two_lists_of_the_same_terms_have_their_own_verdicts(workspace):
    def reviewed(name):
        proposals = workspace.taxonomies.proposals(name, "farm")
        return list(proposals["term"][proposals["status"] != "unreviewed"])

    workspace.taxonomies.add("mine", ["dog", "cat", "animal"])
    workspace.taxonomies.decide("mine", "farm", "accept", "dog", "animal")
    workspace.taxonomies.add("yours", ["dog", "cat", "animal"])
    workspace.taxonomies.decide("yours", "farm", "accept", "cat", "animal")
    assert (reviewed("mine"), reviewed("yours")) == (["dog"], ["cat"])
