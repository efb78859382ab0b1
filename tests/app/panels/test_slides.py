from kindof.app.panels.slides import slides


def test_each_term_has_a_slide_with_its_own_lists(built, selection, columns):
    deck = slides(selection, columns, ["cat", "unicorn", "axe"], 3)["slides"]
    assert [slide["term"] for slide in deck] == ["cat", "unicorn", "axe"]

    (lists,) = deck[2]["panels"]
    for column, candidates in zip(columns, lists["columns"], strict=True):
        order = candidates["frames"][column.step()]["order"]
        expected = built.query("axe", "farm", column.run.id, top=3)["candidate"].tolist()
        assert [candidates["words"][index]["text"] for index in order] == expected


def test_charts_and_evidence_are_added_for_terms_that_have_an_answer(built, selection, columns):
    measure = columns[0]
    cat, unicorn = slides(selection, [measure], ["cat", "unicorn"], 3, charts=True, evidence=True)["slides"]
    _, charts, evidence = cat["panels"]
    assert [chart["title"] for chart in charts["panels"]] == ["LM-Measure: rank against α"]

    (explanation,) = evidence["panels"]
    assert built.query("cat", "farm", "lm-measure", top=1)["candidate"].item() in explanation["summary"]
    assert [row["panels"] for row in unicorn["panels"][1:]] == [[], []]
