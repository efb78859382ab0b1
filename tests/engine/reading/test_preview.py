import zipfile

from kindof.engine.reading.passages import ReadOptions
from kindof.engine.reading.preview import offer, preview
from kindof.engine.reading.roles import CORPUS


def test_repeats_are_counted_whether_or_not_they_are_kept(tmp_path):
    path = tmp_path / "mail.txt"
    path.write_text("The pump leaks.\nBest, Ann\nIt is fixed.\nBest, Ann\nBest, Ann\n")
    once = preview([path], ReadOptions(keep_repeats=False))
    kept = preview([path], ReadOptions(keep_repeats=True))
    assert (once.passages, once.words, once.repeats, once.most_repeated, once.share) == (3, 8, 2, "Best, Ann", None)
    assert (kept.passages, kept.words, kept.repeats) == (5, 12, 2)


def test_a_long_file_is_read_only_in_part(tmp_path):
    path = tmp_path / "long.txt"
    path.write_text("".join(f"Line {number:09}.\n" for number in range(200_000)))
    partial = preview([path], ReadOptions(), characters=1500)
    assert partial.passages == 100
    assert 0 < partial.share < 0.5


def test_columns_are_offered_from_inside_an_archive(tmp_path):
    with zipfile.ZipFile(tmp_path / "export.zip", "w") as archive:
        archive.writestr("about.txt", "Tickets of May.")
        archive.writestr("tickets.csv", "id,body\n1,The pump leaks.\n")
    assert list(offer([tmp_path / "export.zip"], CORPUS, "utf-8", None, None).columns) == ["id", "body"]
