"""Chapter 17 is a template: it must work on a reader's own file after one cell is changed."""

import re
import tomllib

import docx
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
    assert f"300 Beispiele. Davon haben wir {table['Befund'].isna().sum()} ohne Label entfernt." in outputs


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


@pytest.mark.parametrize(("decimal", "recall"), [(",", "0,500 (0,4"), (".", "0.500 (0.4")])
def test_the_recipes_give_a_word_table_and_a_csv_file_with_even_digits(
    tmp_path, monkeypatch, decimal, recall
):
    monkeypatch.chdir(tmp_path)
    report = evalkit.report([1] * 200 + [0] * 300, scores=np.repeat([0.9, 0.3, 0.1], [100, 100, 300]))
    names = {"np": np, "pd": pd, "report": report}
    exec(cell_with("def with_interval").source.replace('DECIMAL = ","', f"DECIMAL = {decimal!r}"), names)
    recipes = cell_with("| Ziel | So geht es |").source
    for recipe in re.findall(r"(?<=```python)[^`]+|(?<=`)\w+\.to_[^`]+", recipes):
        exec(recipe, names)

    (table,) = docx.Document("tabelle.docx").tables
    rows = {row.cells[0].text: [cell.text for cell in row.cells[1:]] for row in table.rows}
    assert rows["Recall"][0].startswith(recall) and rows["Precision"][1] == "–"
    assert recall in (tmp_path / "tabelle.tex").read_text("utf-8")
    assert "recall;0,500;" in (tmp_path / "tabelle.csv").read_text("utf-8")
    assert "recall,0.500," in (tmp_path / "table.csv").read_text("utf-8")


def test_chapter_18_makes_a_narrow_table_of_a_comparison():
    cells = nbformat.read(ROOT / "chapters/18-modelle-vergleichen.ipynb", 4).cells
    (recipe,) = (cell.source for cell in cells if "def with_interval" in cell.source)
    y = np.arange(200) % 2
    comparison = evalkit.compare(y, scores={"A": 0.1 + 0.8 * y, "B": 0.1 + 0.2 * y, "C": 0.4 + 0.2 * y})
    names = {"np": np, "pd": pd, "comparison": comparison}
    exec(recipe, names)
    table = names["thesis_table"]
    assert (list(table.index), list(table)) == (["A", "B", "C", "A minus B"], ["Recall", "AUC"])
    assert re.fullmatch(r"0,000 \(0,000–0,0\d\d\)", table.loc["B", "Recall"])
    assert re.fullmatch(r"0,000 \(-0,0\d\d; 0,0\d\d\)", table.loc["A minus B", "AUC"])


def test_the_extra_all_brings_what_the_template_imports():
    project = tomllib.loads((ROOT / "coursekit/book/students/package.toml").read_text("utf-8"))["project"]
    brought = {line.partition(">")[0] for line in project["optional-dependencies"]["all"]}
    sources = "\n".join(cell.source for cell in CELLS if "remove-cell" not in cell.metadata.get("tags", []))
    imported = set(re.findall(r"^(?:from|import) (\w+)", sources, flags=re.MULTILINE))
    packages = {"sklearn": "scikit-learn", "docx": "python-docx", "IPython": "ipython"}
    assert {packages.get(name, name) for name in imported} - brought == {"evalkit", "io", "numpy", "pathlib"}


def test_the_template_needs_no_tensorflow():
    assert not [
        cell for cell in CELLS if cell.cell_type == "code" and re.search("keras|tensorflow", cell.source)
    ]


def test_the_table_of_counterparts_is_complete_and_names_what_exists():
    text = cell_with("| evalkit | scikit-learn | Keras |").source
    assert [name for name in evalkit.__all__ if f"`{name}`" not in text] == ["datasets"]
    peers = re.findall(r"^\| `\w+` \| `(\w+)", text, flags=re.MULTILINE)
    assert peers and all(hasattr(metrics, name) or hasattr(model_selection, name) for name in peers)
