import re

import pandas as pd
import pytest
from playwright.sync_api import expect


def test_tuning_shows_the_validation_split_and_a_kept_alpha_reaches_python(page, serve, workspace, drag):
    def figure(split):
        return f"{workspace.evaluate('farm', 'kinds', 'lm-measure', split=split, alpha=1)['MAP'][0]:.2f}"

    page.goto(f'{serve(workspace.path)}/tune?pinned=["plum"]')
    card = page.locator('.card[data-method="lm-measure"]')
    expect(card.locator(".word")).to_have_count(5)
    expect(card.locator(".gold .word")).to_have_text(["fruit"])
    drag(card.get_by_role("slider"), 0)
    expect(card.locator("td").first).to_have_text(figure("validation"))
    candidates = list(workspace.query("plum", "farm", "lm-measure", alpha=1, top=5)["candidate"])
    expect(card.locator(".word")).to_have_text(candidates)
    page.mouse.up()
    card.get_by_role("button", name="Use this α").click()
    expect(card.locator(".badge")).to_have_text("saved")
    assert workspace.query("plum", "farm", "lm-measure")["alpha"][0] == 1
    page.get_by_text("Show the test split").click()
    expect(page.get_by_role("alert")).to_contain_text("test split")
    expect(card.locator("td").first).to_have_text(figure("test"))
    card.get_by_role("button", name="Forget").click()
    expect(card.locator(".badge")).to_have_text("too few labels")


def test_tuning_hides_a_test_terms_answers_until_the_test_split_is_asked_for(page, site):
    page.goto(f'{site}/tune?pinned=["cat"]')
    expect(page.locator(".word")).to_have_count(10)
    expect(page.locator(".gold")).to_have_count(0)
    page.get_by_text("Show the test split").click()
    expect(page.locator(".gold").first).to_be_visible()


def test_tuning_works_on_pinned_terms_without_a_gold_set(page, site):
    page.goto(f"{site}/tune?gold=none")
    expect(page.get_by_text("Figures need a gold set")).to_be_visible()
    expect(page.locator(".word")).to_have_count(2 * 3 * 5)


def test_the_leaderboard_and_its_chart_download(page, site, built, download):
    expected = built.evaluate("farm", "kinds").sort_values("MAP")
    page.goto(f"{site}/evaluate?section=leaderboard")
    board = page.get_by_role("region", name="Leaderboard")
    expect(board.locator("tbody th")).to_have_text(["Learnt from: corpus", "Learnt from: corpus, lexicon, labels"])
    table = pd.read_csv(download(board.get_by_role("button", name="CSV")))
    assert sorted(table["MAP"]) == list(expected["MAP"].round(2))
    assert set(table["split"]) == {"test"}
    best = f"{expected['MAP'].max():.2f}"
    assert f"| {best} |" in download(page.get_by_role("button", name="as Markdown")).read_text("utf-8")
    assert f"& {best} &" in download(page.get_by_role("button", name="as LaTeX")).read_text("utf-8")
    assert download(page.get_by_role("button", name="PNG")).read_bytes().startswith(b"\x89PNG")
    assert "LM-Measure" in download(page.get_by_role("button", name="SVG")).read_text("utf-8")


def test_a_bin_opens_its_terms_and_a_term_opens_explore(page, site):
    page.goto(f"{site}/evaluate?section=frequency&more_alphas=[0.4]")
    expect(page.locator(".legendtext").filter(has_text="α 0.4")).to_have_count(2)
    page.locator(".chart .point").first.click(force=True)
    expect(page.get_by_role("complementary", name="Hypernyms that occur")).to_be_visible()
    page.keyboard.press("Escape")
    page.get_by_role("radio", name="Term's count").click()
    page.get_by_role("button", name="0", exact=True).first.wait_for()
    page.get_by_role("region", name="Bins").get_by_role("button", name="0", exact=True).click()
    drawer = page.get_by_role("complementary")
    expect(drawer.locator("td button")).to_have_text(["red apple", "unicorn"])
    drawer.get_by_role("button", name="red apple").click()
    expect(page.get_by_role("combobox", name="Term")).to_have_value("red apple")


@pytest.mark.slow
def test_imported_predictions_get_a_row_a_paired_test_and_a_column(page, serve, workspace, tmp_path):
    gold = workspace.library.gold(workspace.library.resolve("golds", "kinds"))
    (tmp_path / "oracle.txt").write_text("".join("\t".join(entry.hypernyms) + "\n" for entry in gold.splits["test"]))
    url = serve(workspace.path)
    page.goto(f"{url}/evaluate?section=leaderboard")
    page.get_by_role("button", name="Import predictions").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "oracle.txt")
    page.get_by_role("button", name="Import", exact=True).click()
    expect(page.locator('tr[data-method="imported"] td').nth(2)).to_have_text("100.00")
    oracle = workspace.runs()["run"].iloc[-1]
    page.goto(f"{url}/evaluate?section=leaderboard&split=validation")
    expect(page.get_by_text("oracle has no figures here. Its file answers the test split only.")).to_be_visible()
    expect(page.locator('tr[data-method="imported"]')).to_have_count(0)
    page.goto(f"{url}/evaluate?section=pair&first={oracle}")
    paired_test = page.get_by_role("region", name="Paired test: oracle against LM-Measure")
    expect(paired_test.locator("td").last).to_have_text("0")
    expect(page.get_by_role("region", name="Found only by oracle")).to_contain_text("motor vehicle")
    differences = page.get_by_role("region", name=re.compile("differs most"))
    expect(differences.locator("td button").first).to_have_text("unicorn")
    page.goto(f'{url}/?term=unicorn&runs=["{oracle}"]')
    expect(page.locator(".gold .word")).to_have_text(["animal"])


@pytest.mark.slow
def test_imported_predictions_join_the_runs_that_are_picked(page, serve, workspace, runs, tmp_path):
    (tmp_path / "theirs.txt").write_text("animal\n" * 14)
    page.goto(f'{serve(workspace.path)}/evaluate?section=leaderboard&runs=["{runs["clogp"].id}"]')
    page.get_by_role("button", name="Import predictions").click()
    page.locator("input[type=file]").set_input_files(tmp_path / "theirs.txt")
    page.get_by_role("button", name="Import", exact=True).click()
    rows = page.get_by_role("region", name="Leaderboard").locator("tr[data-method]")
    expect(rows).to_have_count(2)
    expect(rows.filter(has_text="theirs")).to_have_count(1)


@pytest.mark.slow
def test_runs_are_evaluated_on_a_new_gold_set_and_built_on_a_sample_from_the_page(
    page, serve, workspace, runs, samples
):
    workspace.add_gold("swapped", validation=samples / "test.tsv", test=samples / "validation.tsv")
    gold_id = workspace.id_of("golds", "swapped")
    page.goto(f'{serve(workspace.path)}/evaluate?section=size&gold={gold_id}&runs=["{runs["clogp"].id}"]')
    sizes = page.get_by_role("region", name="Sizes").locator("tbody tr")
    page.get_by_role("button", name="Evaluate now").click()
    expect(sizes).to_have_count(1, timeout=60_000)

    page.get_by_text("30%", exact=True).click()
    page.get_by_role("button", name="Build", exact=True).click()
    expect(sizes).to_have_count(2, timeout=60_000)


def test_a_gold_set_that_was_just_added_is_shown_by_name_under_either_scorer(page, serve, workspace, runs, tmp_path):
    (tmp_path / "validation.csv").write_text("term,hypernym\ndog,animals\naxe,implements\nvan,conveyances\n")
    (tmp_path / "test.csv").write_text("term,hypernym\ncat,animals\ndrill,implements\nbus,conveyances\n")
    workspace.add_gold("mine", validation=tmp_path / "validation.csv", test=tmp_path / "test.csv")
    url = serve(workspace.path)
    page.goto(f'{url}/evaluate?section=leaderboard&runs=["{runs["clogp"].id}"]')
    expect(page.get_by_role("combobox", name="Gold set")).to_have_value("mine")
    page.get_by_role("button", name="Evaluate now").click()
    board = page.get_by_role("region", name="Leaderboard")
    expect(board).to_contain_text("textbook scorer", timeout=60_000)
    expect(board).to_contain_text("⚠ ClogP (33% in reach): most of the gold hypernyms are out of reach")
    expect(board.get_by_role("columnheader", name="hits@5")).to_be_visible()
    assert "gold=" not in page.url
    assert workspace.current_gold("farm") == "kinds"

    page.get_by_role("combobox", name="Scorer").click()
    page.get_by_role("option", name="Official SemEval scorer").click()
    page.get_by_role("button", name="Evaluate now").click()
    expect(board).to_contain_text("official SemEval scorer", timeout=60_000)
    expect(board.locator("tr[data-method] td").nth(2)).to_have_text("0.00")

    page.goto(f'{url}/tune?runs=["{runs["clogp"].id}"]&pinned=["dog"]')
    expect(page.get_by_role("combobox", name="Gold set")).to_have_value("mine")
    expect(page.locator(".badge")).to_have_text("too few labels")
