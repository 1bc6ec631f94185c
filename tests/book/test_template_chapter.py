"""Chapter 17 is a template: it must work on a reader's own file after one cell is changed."""

import re

import nbformat
import numpy as np
import pandas as pd
import pytest
from sklearn import metrics, model_selection

import evalkit
from coursekit.book.refresh import refresh_notebook
from tests.book.support import ROOT, code, write_notebook

CELLS = nbformat.read(ROOT / "chapters/17-von-der-tabelle-zum-bericht.ipynb", 4).cells


def cell_with(text):
    (cell,) = (cell for cell in CELLS if text in cell.source)
    return cell


@pytest.fixture(scope="module")
def read_table():
    names = {}
    exec("from pathlib import Path\nimport pandas as pd\n" + cell_with("def read_table").source, names)
    return names["read_table"]


GERMAN = "Größe, cm;Preis;Datum;Klasse;\r\n1,5;1.234,50 €;01.02.2024;1;\r\n;950 €;02.02.2024;0;\r\n;;;;\r\n"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        (GERMAN, "cp1252"),
        (GERMAN, "utf-8-sig"),
        ('"Größe, cm",Preis,Datum,Klasse\n1.5,1234.5,01.02.2024,1\n,950,02.02.2024,0\n', "utf-8"),
        ("Größe, cm;Preis ;Datum;Klasse\n1.5;1234.5;01.02.2024;1\n ;950;02.02.2024; 0\n", "utf-8"),
    ],
)
def test_german_and_english_files_give_the_same_table(read_table, tmp_path, text, encoding):
    (tmp_path / "t.csv").write_bytes(text.encode(encoding))
    table = read_table(tmp_path / "t.csv", "Klasse")
    assert table.fillna({"Größe, cm": -1}).to_dict("list") == {
        "Größe, cm": [1.5, -1],
        "Preis": [1234.5, 950],
        "Datum": ["01.02.2024", "02.02.2024"],
        "Klasse": ["1", "0"],
    }


def test_a_point_groups_thousands_only_where_it_can(read_table, tmp_path):
    (tmp_path / "t.csv").write_text("a;b;c;y\n1.200;0.270;1,5E-03;x\n950;1.200;-2;x\n")
    assert read_table(tmp_path / "t.csv", "y").iloc[:, :3].to_numpy().tolist() == [
        [1200, 0.27, 0.0015],
        [950, 1.2, -2],
    ]


def test_the_chapter_runs_on_a_file_from_a_german_excel(tmp_path, monkeypatch):
    generator = np.random.default_rng(0)
    ill = generator.random(300) < 0.3
    table = pd.DataFrame(
        {
            "Nr": range(300),
            "Größe": np.where(generator.random(300) < 0.1, np.nan, generator.normal(4 * ill).round(2)),
            "Ort": generator.choice(["Köln", "Gießen", None], 300),
            "Befund": np.where(ill, "auffällig", generator.choice(["gesund", "unklar", None], 300)),
        }
    )
    settings = code(
        'FILE, LABEL, POSITIVE, IGNORE, GROUP = "daten.csv", "Befund", "auffällig", ["Nr"], "Ort"\n'
        "PERSON, COST_FP, COST_FN = None, 1, 2.5"
    )
    shown = [cell for cell in CELLS if "remove-cell" not in cell.metadata.get("tags", [])]
    cells = [settings if cell is cell_with("COST_FP, COST_FN =") else cell for cell in shown]
    path = write_notebook(tmp_path / "chapters/own.ipynb", *cells)
    table.to_csv(path.with_name("daten.csv"), sep=";", decimal=",", encoding="cp1252", index=False)
    monkeypatch.setenv("PYTHONPATH", str(ROOT))

    refresh_notebook(path)
    outputs = str([cell.get("outputs") for cell in nbformat.read(path, 4).cells])
    assert "Merkmale mit Zahlen: 1" in outputs
    assert all(f">{group}</th>" in outputs for group in ["Gießen", "Köln", "ohne Angabe"])
    assert f"Von 300 Beispielen blieben nach dem Bereinigen {table['Befund'].count()}." in outputs


def prepared(table, folder, **settings):
    """The template's names after it has read and split this table."""
    table.to_csv(folder / "t.csv", index=False)
    names = {}
    for cell in CELLS[: CELLS.index(cell_with("in_train, in_test =")) + 1]:
        if cell.cell_type == "code" and not re.search(r"plt\.show", cell.source):
            exec(cell.source.replace("style.use()", ""), names)
        if cell is cell_with("COST_FP, COST_FN ="):
            names |= {"FILE": folder / "t.csv", "LABEL": "y", "POSITIVE": 1, **settings}
    return names


def test_a_person_stays_in_one_part_and_is_no_feature(tmp_path):
    person = np.arange(300) // 10
    names = prepared(pd.DataFrame({"x": range(300), "wer": person, "y": person % 2}), tmp_path, PERSON="wer")
    parts = [
        (names["train"], names["test"]),
        *([names["train"].iloc[rows] for rows in fold] for fold in names["folds"]),
    ]
    assert all(set(one["wer"]).isdisjoint(other["wer"]) for one, other in parts)
    assert list(names["features"]) == ["x"]


@pytest.mark.parametrize(("answers", "clusters"), [(150, 150), (3, 200)])
def test_equal_answers_are_never_dropped(tmp_path, answers, clusters):
    names = prepared(pd.DataFrame({"x": np.arange(200) % answers, "y": np.arange(200) % 2}), tmp_path)
    assert (len(names["train"]) + len(names["test"]), len(set(names["clusters"]))) == (200, clusters)


def test_the_template_needs_no_tensorflow():
    assert not [
        cell for cell in CELLS if cell.cell_type == "code" and re.search("keras|tensorflow", cell.source)
    ]


def test_the_table_of_counterparts_is_complete_and_names_what_exists():
    text = cell_with("| evalkit | scikit-learn | Keras |").source
    assert [name for name in evalkit.__all__ if f"`{name}`" not in text] == ["datasets"]
    peers = re.findall(r"^\| `\w+` \| `(\w+)", text, flags=re.MULTILINE)
    assert peers and all(hasattr(metrics, name) or hasattr(model_selection, name) for name in peers)
