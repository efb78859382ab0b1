from playwright.sync_api import expect

from kindof.jobs.plans import imports


def test_a_refused_import_offers_no_resume_and_its_upload_shows_on_disk_until_it_is_dismissed(page, serve, workspace):
    path = workspace.uploads.save("first", "broken.txt", b"dog 1 2\ncat 3")
    workspace.start([imports.vectors_job("mine", path, "utf-8")])
    page.goto(f"{serve(workspace.path)}/data")

    page.get_by_role("radio", name="Jobs").click()
    job = page.locator("[class*=st-key-job-]")
    expect(job).to_contain_text("Failed")
    expect(job.get_by_role("button", name="Resume")).to_have_count(0)

    page.get_by_role("radio", name="Disk").click()
    expect(page.locator("[class*=st-key-stored-]").last).to_contain_text("broken.txt")

    page.get_by_role("radio", name="Jobs").click()
    job.get_by_role("button", name="Dismiss").click()
    page.get_by_role("button", name="Take it off the list").dblclick()
    expect(page.get_by_text("No jobs yet")).to_be_visible()
    assert not path.exists()
