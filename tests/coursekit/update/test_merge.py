"""The merges of cells, tables, lines and settings."""

import json
import random
import re
import tomllib

import pytest
import yaml

from coursekit.course.update.answers import merge_answers
from coursekit.course.update.merge import Merge
from coursekit.course.update.notebooks import merge_notebook
from coursekit.course.update.settings import merge_config, merge_toc
from coursekit.course.update.shipped import early_releases
from tests.coursekit.grading import code, markdown, notebook_of

FIRST, SECOND = early_releases()


def chapter(stamp="", **cells):
    """Ids from `c` on are code, whose output names the stamp."""
    ran = {"outputs": [{"output_type": "stream", "name": "stdout", "text": stamp}]}
    made = [(markdown(text) if key < "c" else code(text) | ran) | {"id": key} for key, text in cells.items()]
    return json.dumps(notebook_of(made) | {"metadata": {"stamp": stamp}})


def merged(*versions, accept=False):
    merge = Merge(accept)
    notebook = json.loads(merge_notebook(merge, *versions))
    return ["".join(cell["source"]) for cell in notebook["cells"]], merge, notebook


def test_edits_of_both_sides_meet_in_one_cell_and_around_it():
    before = chapter(a1="eins\n\nzwei", a2="weg", a3="alt", a4="x", a5="Ende")
    yours = chapter(a1="EINS\n\nzwei", b="ihre", a3="alt", a5="Ende", a4="x")
    ours = chapter(a1="eins\n\nZWEI", a2="weg!", a6="neu", a4="X", a5="Ende")
    sources, merge, _ = merged(before, yours, ours)
    assert (sources, merge.conflicts) == (["EINS\n\nZWEI", "neu", "ihre", "Ende", "X"], [])


@pytest.mark.parametrize(
    ("ours", "accepted"), [({"a": "unser", "b": "B"}, ["unser", "B"]), ({"b": "B"}, ["B"])]
)
def test_a_conflict_keeps_the_lecturers_cell_until_ours_is_accepted(ours, accepted):
    versions = chapter(a="alt", b="b"), chapter(a="ihr", b="b"), chapter(**ours)
    sources, merge, _ = merged(*versions)
    assert (sources, len(merge.conflicts), merge.must_wait) == (["ihr", "B"], 1, False)
    assert merged(*versions, accept=True)[0] == accepted


def test_half_of_a_move_is_not_made():
    versions = (chapter(a=text) for text in ("1\n2\n3\n4", "1!\n2\n3\n4", "2\n3\n4\n1"))
    assert merged(*versions)[0] == ["1!\n2\n3\n4"]
    assert Merge().text("", "1\n2\n3\n4", "1\n2!\n3\n4", "4\n1\n2\n3") == "4\n1\n2!\n3"


@pytest.mark.parametrize(
    "versions",
    [
        [{"c": "x = 1"}, {"c": "x = 2"}, {"c": "y = 1"}],
        [{"a": f"{{glue:text}}`{x}` {t}", "c": f"glue('{x}')"} for x, t in ("x.", "x!", "y.")],
    ],
)
def test_a_conflict_that_touches_code_holds_the_chapter_back(versions):
    assert merged(*(chapter(**cells) for cells in versions))[1].must_wait


def test_outputs_and_their_stamp_come_from_the_side_whose_code_it_is():
    def origin(yours, ours):
        notebook = merged(chapter(a="a", c="1"), chapter("yours", **yours), chapter("ours", **ours))[2]
        return notebook["metadata"]["stamp"], notebook["cells"][1]["outputs"][0]["text"]

    assert origin({"a": "A", "c": "1"}, {"a": "a", "c": "2"}) == ("ours", "ours")
    assert origin({"a": "a", "c": "3"}, {"a": "A", "c": "1"}) == ("yours", "yours")


def test_cells_are_found_without_their_ids():
    before = chapter(a="ein Satz mit einem Feler\n\nund noch ein Satz", b="gleich")
    yours = json.loads(before.replace("noch", "sogar"))
    yours["cells"] = [{k: v for k, v in cell.items() if k != "id"} for cell in [*yours["cells"], code("neu")]]
    sources, merge, notebook = merged(before, json.dumps(yours), before.replace("Feler", "Fehler"))
    assert sources == ["ein Satz mit einem Fehler\n\nund sogar ein Satz", "gleich", "neu"]
    assert not merge.conflicts and len({cell["id"] for cell in notebook["cells"]}) == 3


@pytest.mark.parametrize("path", ["chapters/quellen.md", "chapters/start.md", "chapters/glossar.md"])
def test_no_line_of_the_lecturers_is_lost_and_none_of_ours_comes_twice(path):
    rng = random.Random(0)
    for _ in range(40):
        lines = FIRST[path].split("\n")
        for number in range(3):
            at = rng.randrange(len(lines))
            lines[at : at + rng.randrange(3)] = rng.choice(
                [[f"Ihre {number}"], ["", f"Ihre {number}", ""], []]
            )
        yours = "\n".join(lines)
        once = Merge().text("", FIRST[path], yours, SECOND[path])
        assert re.findall(r"Ihre \d", once) == re.findall(r"Ihre \d", yours)
        assert Merge().text("", FIRST[path], once, SECOND[path]) == once


def test_the_lecturers_table_stays_last_and_a_dropped_task_gets_no_answers():
    path = "solutions/blatt1/answers.toml"
    without = re.sub(r"^\[accuracy\].*?(?=^\[to_labels\])", "", FIRST[path], flags=re.M | re.S)
    yours = without + '\n[[two_tests.wrong]]\nname = "percent"\ncredit = 0.25\n'
    tables = tomllib.loads(merge_answers(merge := Merge(), FIRST[path], yours, SECOND[path]))
    expected = tomllib.loads(SECOND[path])
    expected["two_tests"]["wrong"].append({"name": "percent", "credit": 0.25})
    del expected["accuracy"]
    assert (tables, merge.conflicts) == (expected, [])


def test_settings_keep_the_lecturers_values_and_comments():
    yours = FIRST["_config.yml"].replace("timeout: 900 ", "timeout: 60 ").replace("title:", "# Mein\ntitle:")
    ours = (
        SECOND["_config.yml"].replace("show_tb: true", "show_tb: false").replace("seconds: 5", "seconds: 2")
    )
    ours = re.sub("  practice:.*", "  practice: [blatt0, blatt1]  # never count", ours)
    text = merge_config(Merge(), FIRST["_config.yml"], yours, ours, {"blatt0", "blatt7"})
    expected = yaml.safe_load(yours)
    expected["execute"]["show_tb"], expected["course"]["practice"] = False, ["blatt0"]
    expected["course"]["credit"] = "all-or-nothing"
    assert yaml.safe_load(text) == expected
    added = {"# never count", "# or: tutor, for partial credit"}
    assert set(re.findall("#.*", text)) == {*re.findall("#.*", yours), *added}
    assert merge_config(Merge(), ours, text, ours, {"blatt7"}) == text


def pages(toc):
    return re.findall(r"^[ -]*file: chapters/(\d+|\w)", toc, re.M)


@pytest.mark.parametrize("layout", [str, lambda toc: yaml.safe_dump(yaml.safe_load(toc), sort_keys=False)])
def test_new_pages_are_listed_and_those_taken_out_stay_out(layout):
    before = FIRST["_toc.yml"]
    yours = re.sub(r'  - caption: "Teil II.*fallstricke\n', "", before, flags=re.S)
    yours = layout(yours.replace("- file: chapters/glossar", "- file: chapters/meins.md")) + "# bleibt\n"
    ours = SECOND["_toc.yml"].replace("13-fallstricke", "13-fallstricke\n      - file: chapters/99-neu")
    toc = merge_toc(Merge(), before, yours, ours, ["chapters/16-gruppen", "chapters/quellen"])
    assert pages(toc) == ["e", *(f"0{n}" for n in range(1, 10)), "14", "15", "17", "u", "k", "m", "f"]
    assert yaml.safe_load(toc)["parts"][2]["caption"].startswith("Teil III")
    assert merge_toc(Merge(), before, toc, ours, ["chapters/16-gruppen"]) == toc
    assert "# bleibt" in merge_toc(Merge(), before, yours, ours, [])
