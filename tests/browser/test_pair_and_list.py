import pytest
from playwright.sync_api import expect

from kindof.app.api import score


def test_pair_names_the_scored_words_and_grades_no_word_against_itself(page, site):
    page.goto(f"{site}/pair?term=apple&candidate=red+apple")
    expect(page.get_by_text("SDSN. No grade: both sides are scored as “apple”.")).to_have_count(2)
    expect(page.locator(".gauge")).to_have_count(0)

    page.get_by_role("textbox", name="Hypernym").fill("sweet fruit")
    page.keyboard.press("Enter")
    expect(page.get_by_text("Scored as “apple” → “fruit”.")).to_be_visible()
    expect(page.locator(".gauge")).to_have_count(2)


def test_a_list_prints_each_score_rounded_once_and_none_for_the_same_word(page, site, built):
    page.goto(f"{site}/?term=red+apple&top=50")
    for method in ("lm-measure", "clogp"):
        rows = built.query("red apple", "farm", method, top=50).itertuples()
        figures = ["–" if row.candidate == "apple" else f"{round(row.score, 2) + 0.0:.2f}" for row in rows]
        shown = page.locator(f"[data-method={method}] .score")
        expect(shown).to_have_text([figure.replace("-", "−") for figure in figures])


def test_the_semeval_file_scores_what_the_leaderboard_says(page, serve, workspace, samples, download, tmp_path):
    lines = [line.split("\t", 1) for line in (samples / "test.tsv").read_text().splitlines()]
    terms, hypernyms = zip(*lines, strict=True)
    files = {name: tmp_path / f"{name}.txt" for name in ("terms", "gold", "candidates")}
    files["terms"].write_text("".join(f"{term}\tConcept\n" for term in terms))
    files["gold"].write_text("\n".join(hypernyms))
    files["candidates"].write_text("animal\ntool\nfruit\nvehicle\nbarn\nshed")
    splits = {
        "validation": files["terms"],
        "validation_gold": files["gold"],
        "test": files["terms"],
        "test_gold": files["gold"],
    }
    workspace.add_gold("listed", **splits, candidates=files["candidates"])
    expected = workspace.evaluate("farm", "listed", "clogp", alpha=0).iloc[0]

    gold_id = workspace.id_of("golds", "listed")
    page.goto(f'{serve(workspace.path)}/list?gold={gold_id}&top=1&alphas={{"{expected["run"]}":0}}')
    page.get_by_role("textbox", name="Paste terms").fill("\n".join(terms))
    page.get_by_role("button", name="Find candidates").click()
    expect(page.get_by_text("the lists that the leaderboard scores")).to_be_visible()
    figures = score(files["gold"], download(page.get_by_role("button", name="SemEval: ClogP")))
    assert [figures["MAP"], figures["MRR"]] == pytest.approx([expected["MAP"], expected["MRR"]])
