import time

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


def test_the_owner_evaluates_the_built_runs_and_trains_a_system(serve, page, workspace, tmp_path):
    (tmp_path / "train.csv").write_text(TRAIN)
    (tmp_path / "judged.csv").write_text(JUDGED)
    judged = tmp_path / "judged.csv"
    workspace.pairs.add("few", train=tmp_path / "train.csv", validation=judged, test=judged)
    page.goto(f"{serve(workspace.path)}/grades")

    page.get_by_role("button", name="Evaluate 3 runs of farm").click()
    page.get_by_role("button", name="Train").click()
    page.get_by_role("button", name="Start training").click()

    # The jobs need not end for this: their titles show that each was asked for.
    wanted = {"LM-Measure on few", "ClogP on few", "SDSN on few", "sdsn on few"}
    deadline = time.monotonic() + 30
    while not wanted <= {job.title for job in workspace.jobs()}:
        assert time.monotonic() < deadline
        page.wait_for_timeout(100)
