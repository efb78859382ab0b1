from playwright.sync_api import expect

TRAIN = "dog,animal,yes\ndog,tool,no\nsaw,fruit,no"
JUDGED = "cat,animal,yes,hyp\ncat,tool,no,none\n<b>pear</b>,fruit,yes,<i>hyp\nbus,van,no,none"


def test_an_uploaded_pair_set_shows_its_baseline_and_its_misses_as_text(serve, page, tmp_path):
    page.goto(f"{serve(tmp_path / 'workspace')}/grades")
    page.get_by_role("button", name="Add a pair set").click()
    for place, (split, text) in enumerate({"Train": TRAIN, "Validation": JUDGED, "Test": JUDGED}.items()):
        (tmp_path / f"{split}.csv").write_text(text)
        page.locator("input[type=file]").nth(place).set_input_files(tmp_path / f"{split}.csv")
        expect(page.get_by_text(f"{split}: {len(text.splitlines())} yes/no pairs")).to_be_visible()
    page.get_by_role("button", name="Add this pair set").click()

    results = page.get_by_role("region", name="Results").locator("td")
    expect(results).to_contain_text(["candidate only", "1.000", "0.500", "0.667", "75%"])
    misses = page.get_by_role("region", name="Worst misses").locator("td")
    expect(misses).to_have_text(["<b>pear</b>", "fruit", "<i>hyp", "yes", "0.00"])
