import pytest

from coursekit.lms import feedback_entries, upload_advice
from tests.coursekit.lms.downloads.made_up import listed

ERIKA = "Mustermann_Erika_emuster_4711"


@pytest.mark.parametrize(
    ("entry", "folder"),
    [
        ("Jörg Müller_47_assignsubmission_file/b.ipynb", "Jörg Müller_47_assignsubmission_file"),
        ("Jörg Müller_47_assignsubmission_file_/b.ipynb", "Jörg Müller_47_assignsubmission_file_"),
        ("Jörg Müller_47_assignsubmission_file_b.ipynb", "Jörg Müller_47_assignsubmission_file_"),
        (
            "Jörg Müller_47_assignsubmission_onlinetext/onlinetext.html",
            "Jörg Müller_47_assignsubmission_file",
        ),
        ("Gruppe_3_17_assignsubmission_file/b.ipynb", "Gruppe 3_17_assignsubmission_file"),
        (f"Blatt 1/Abgaben/{ERIKA}/b.ipynb", f"multi_feedback_blatt1/{ERIKA}"),
        ("Blatt 1/Abgaben/__ahin_Emre_es_12/b.ipynb", "multi_feedback_blatt1/__ahin_Emre_es_12"),
    ],
)
def test_the_page_lies_where_the_importer_looks(tmp_path, entry, folder):
    download = listed(tmp_path, [entry])
    assert feedback_entries(download) == [(f"{folder}/feedback.html", download.submissions[0].student)]
    assert "feedback.zip" in upload_advice(download, with_worksheet=False)[0]


def test_a_plain_folder_has_nothing_to_upload(tmp_path):
    download = listed(tmp_path, ["anna.ipynb"])
    assert feedback_entries(download) == []
    assert "feedback.zip" not in " ".join(upload_advice(download, with_worksheet=False))


def test_moodles_default_group_is_left_to_the_lecturer(tmp_path):
    download = listed(tmp_path, ["Standardgruppe_assignsubmission_file/b.ipynb"])
    advice = upload_advice(download, with_worksheet=True)
    assert feedback_entries(download) == []
    assert "worksheet.csv" in advice[0]
    assert "no id for Standardgruppe" in advice[-1]


def test_ilias_is_only_promised_what_it_offers(tmp_path):
    alone, team = (
        " ".join(upload_advice(listed(tmp_path, [f"B/Abgaben/{folder}{ERIKA}/b.ipynb"]), False))
        for folder in ("", "Team 12/")
    )
    assert "needs feedback by file" in alone
    assert "no multi feedback for teams" in team
    assert "feedback.zip" not in team
