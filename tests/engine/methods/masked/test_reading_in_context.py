"""In context and Pretrained measure, against their formulas written out with transformers alone."""

import numpy as np
import pytest
import torch

from kindof.engine.corpus.uses import uses
from kindof.engine.errors import UnanswerableError
from kindof.engine.runs import inspection
from kindof.engine.runs.filters import Filters
from kindof.engine.runs.ranking import Ranking
from kindof.engine.store import tables

ROUNDING = 0.1  # of bf16


@pytest.fixture(scope="module")
def fill(tiny_model):
    """Each mask's probabilities for some words, as (masks, words)."""
    from transformers import AutoModelForMaskedLM, AutoTokenizer

    tokenizer = AutoTokenizer.from_pretrained(tiny_model)
    model = AutoModelForMaskedLM.from_pretrained(tiny_model)

    def probabilities(text, *words):
        ids = tokenizer(text, return_tensors="pt")["input_ids"]
        with torch.no_grad():
            shares = model(ids).logits[ids == tokenizer.mask_token_id].softmax(-1)
        return shares[:, tokenizer.convert_tokens_to_ids(words)].numpy()

    return probabilities


def score_and_evidence(run, term, candidate):
    ranking = Ranking(run, term, Filters(merge_inflections=False))
    standing = inspection.standing(ranking, candidate, np.zeros(1))
    return standing.raw, inspection.evidence(ranking, standing)


def test_the_pretrained_measure_is_the_papers_formula(all_runs, fill):
    ((candidate, own),) = fill("One [MASK] runs in the field.", "barn", "zebra")
    raw, _ = score_and_evidence(all_runs["pretrained-measure"], "zebra", "barn")
    assert raw == pytest.approx(np.log(candidate) - np.log(own), abs=ROUNDING)


@pytest.mark.parametrize("term", ["horse", "old hammer"])
def test_the_measures_contributions_average_to_its_score_and_a_phrase_is_blanked_whole(all_runs, term):
    raw, evidence = score_and_evidence(all_runs["pretrained-measure"], term, "barn")
    (quoted,) = evidence.quotes.values()
    assert {quote.marked.lower() for _, quote in quoted} == {term}
    assert np.mean([contribution for contribution, _ in quoted]) == pytest.approx(raw, abs=1e-3)


def test_the_measures_stored_factors_give_its_scores(all_runs):
    run = all_runs["pretrained-measure"]
    sql = """
        SELECT list_dot_product(context, embedding) + bias - own_logit AS score
        FROM terms, output_layer WHERE term = 'horse' AND word = 'barn'
    """
    raw, _ = score_and_evidence(run, "horse", "barn")
    assert tables.read(run.artifact.folder, sql)["score"] == pytest.approx([raw], abs=1e-3)


def test_a_phrase_that_the_corpus_lacks_is_measured_by_its_head(all_runs):
    run = all_runs["pretrained-measure"]
    assert run.score("purple horse").scored_as == "horse"
    with pytest.raises(UnanswerableError, match="occurs in the corpus"):
        run.score("unicorn")


def test_in_context_fills_two_blanks_in_each_sentence_and_in_a_bare_prompt(all_runs, fill):
    in_sentence = fill("One [MASK] known as zebra runs in the field. this [MASK] is called zebra.", "tool", "tools")
    bare = fill("the [MASK] known as zebra is well known. this [MASK] is called zebra.", "tool", "tools")
    roots = np.sqrt(np.concatenate([in_sentence, bare]).sum(axis=1))

    raw, evidence = score_and_evidence(all_runs["in-context"], "zebra", "tool")
    assert raw == pytest.approx(2 * np.log(roots.mean()), abs=ROUNDING)
    (((share, quote),),) = evidence.quotes.values()
    assert quote.marked == "zebra"
    assert share == pytest.approx(roots[:2].sum() / roots.sum(), abs=0.02)


def test_the_masked_methods_share_one_loaded_model(all_runs):
    assert all_runs["cloze"].scorer.model() is all_runs["in-context"].scorer.model()


def test_a_terms_uses_are_different_sentences(corpus):
    found = uses(corpus, "vehicle")
    assert len({quote.before + quote.after for quote in found.quotes}) == 6
    assert uses(corpus, "unicorn").quotes == []
