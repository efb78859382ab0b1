import pytest
from playwright.sync_api import expect

from kindof.app.api import Workspace

GLOSSARY = "<h1>Machines</h1><dl><dt>tram<dd>a *vehicle* &lt;b&gt; that runs on rails in a street</dl>"


@pytest.mark.slow
@pytest.mark.parametrize("shares_sentences", [True, False])
def test_a_visitor_sees_definitions_only_with_sentences(
    page, visit, serving, samples, download, tmp_path, shares_sentences
):
    (tmp_path / "glossary.html").write_text(GLOSSARY)
    workspace = Workspace(tmp_path / "workspace", progress=False)
    workspace.add_corpus("farm", samples / "corpus.txt", tmp_path / "glossary.html")
    workspace.build("farm", "definitions")

    options = ["--share", "--host-name", "127.0.0.1", *["--sentences"] * shares_sentences]
    with serving(workspace.path, *options) as (visitor, _):
        page.goto(f"{visitor}&term=trams")
        expect(page.locator("[data-method=definitions]").get_by_text("vehicle", exact=True)).to_be_visible()
        shown = ["tram: a *vehicle* <b> that runs on rails in a streetglossary.html, Machines"]
        expect(page.locator(".definition")).to_have_text(shown * shares_sentences)

        visit("List")
        page.get_by_text("The corpus's terms").click()
        expect(page.get_by_role("cell", name="tram", exact=True)).to_be_visible()
        assert ("runs on rails" in download(page.get_by_role("button", name="CSV")).read_text()) == shares_sentences
        expect(page.get_by_text("runs on rails")).to_have_count(int(shares_sentences))
