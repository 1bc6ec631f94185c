import pytest

from coursekit.lms.upload import Addresses, feedback_entries, upload_advice
from coursekit.lms.worksheet_table import read_table
from tests.coursekit.lms.downloads.made_up import listed

ERIKA = "Mustermann_Erika_emuster_4711"


def addressed(folder, entry):
    download = listed(folder, [entry])
    (submission,) = download.submissions
    folders = {submission.student: submission.lms_folder}
    return Addresses(download.system, download.sheet, folders, bool(submission.group))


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
    to = addressed(tmp_path, entry)
    assert feedback_entries(to) == [(f"{folder}/feedback.html", *to.folders)]
    assert "feedback.zip" in upload_advice(to, None)[0]


def test_a_plain_folder_has_nothing_to_upload(tmp_path):
    to = addressed(tmp_path, "anna.ipynb")
    assert feedback_entries(to) == []
    assert "feedback.zip" not in " ".join(upload_advice(to, None))


def test_moodles_default_group_is_left_to_the_lecturer(tmp_path):
    to = addressed(tmp_path, "Standard-Gruppe_assignsubmission_file/b.ipynb")
    assert feedback_entries(to) == []
    assert "no id for Standard-Gruppe" in upload_advice(to, None)[-1]


@pytest.mark.parametrize(
    ("title", "state", "is_hidden"),
    [
        ("Status des Bewertungsworkflows", "Unbewertet", True),
        ("Marking workflow state", "Ready for release", True),
        ("Status des Bewertungsworkflows", "Freigegeben", False),
        ("Marking workflow state", "Released", False),
        ("Status", "Zur Bewertung abgegeben", False),
    ],
)
def test_the_advice_tells_what_moodle_skips_and_hides(tmp_path, title, state, is_hidden):
    header = f"ID,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),{title}"
    (tmp_path / "w.csv").write_bytes(f"{header}\nTeilnehmer/in1,,20,-,{state}\n".encode())
    advice = " ".join(upload_advice(Addresses("moodle", "blatt1", {}), read_table(tmp_path / "w.csv")))
    assert advice.index("worksheet.csv") < advice.index("feedback.zip") < advice.index("Keine Änderungen")
    assert ("Freigegeben" in advice) == is_hidden


@pytest.mark.parametrize(("title", "is_blind"), [("Vollständiger Name", False), ("Gruppe", True)])
def test_the_advice_tells_that_blind_marking_hides_the_grade(tmp_path, title, is_blind):
    header = f"ID,Bewertung,Bestwertung,Zuletzt geändert (Bewertung),{title}"
    (tmp_path / "w.csv").write_bytes(f"{header}\nTeilnehmer/in1,,20,-,A\n".encode())
    advice = upload_advice(Addresses("moodle", "blatt1", {}), read_table(tmp_path / "w.csv"))
    assert ("reveal the identities" in advice[-1]) == is_blind


def test_ilias_is_only_promised_what_it_offers(tmp_path):
    alone, team = (
        " ".join(upload_advice(addressed(tmp_path, f"B/Abgaben/{folder}{ERIKA}/b.ipynb"), None))
        for folder in ("", "Team 12/")
    )
    assert "needs feedback by file" in alone
    assert "no multi feedback for teams" in team
    assert "feedback.zip" not in team
