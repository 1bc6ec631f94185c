import pytest
from nbformat import v4

from coursekit.book.plain import plain_notebook
from coursekit.errors import CourseError
from tests.book.support import code, notebook

QUIZ = """```{quiz}
question: 'Was ist $1+1$?'
options:
  - {text: '3', why: Zu viel.}
  - {text: '2', correct: true, why: Genau.}
```"""


def glued(key, value):
    prefix = "application/papermill.record/"
    cell = code("glue(...)", "remove-cell")
    metadata = {"scrapbook": {"name": key, "mime_prefix": prefix}}
    cell.outputs = [v4.new_output("display_data", {f"{prefix}text/plain": repr(value)}, metadata=metadata)]
    return cell


def convert(*cells):
    book = {"page": notebook(*cells), "other": notebook("# Titel\n\n## Die vier Ausgänge")}
    return plain_notebook("page", book, {"sheet-list": "die Liste"}).cells


@pytest.mark.parametrize(
    ("myst", "plain"),
    [
        ("Es sind {glue:text}`share`.", "Es sind 87,5\xa0%."),
        ("{glue:text}`number:.2f`", "0.67"),
        ("[a](other.md)", "[a](other.ipynb)"),
        ("[a](other.ipynb#die-vier-ausgänge)", "[a](other.ipynb#Die-vier-Ausgänge)"),
        ("[a](https://example.org/other.md#b)", "[a](https://example.org/other.md#b)"),
        ("```{admonition} Merke\n:class: tip\n\nEins\n\nZwei\n```", "> **Merke**\n> \n> Eins\n> \n> Zwei"),
        (
            "```{figure} mein Bild.png\n:alt: Ein Netz\n:width: 50%\n\nUnten\n```",
            "![Ein Netz](<mein Bild.png>)\n\nUnten",
        ),
        (":::{note}\nEins\n:::", "> **Hinweis**\n> \n> Eins"),
        (
            "````{admonition} a < b\n:class: dropdown\n```python\nx\n```\n````",
            "<details>\n<summary><b>a &lt; b</b></summary>\n\n```python\nx\n```\n\n</details>",
        ),
        ("```{sheet-list}\n```", "die Liste"),
        ("```python\nx = {1}\n```", "```python\nx = {1}\n```"),
        (r"$\frac{a}{b}$ und `f'{x}'` oder `{y}` und `z`", r"$\frac{a}{b}$ und `f'{x}'` oder `{y}` und `z`"),
    ],
)
def test_myst_becomes_plain_markdown(myst, plain):
    [cell] = convert(glued("share", "87,5\xa0%"), glued("number", 2 / 3), myst)
    assert cell.source == plain


def test_a_quiz_keeps_its_answers_folded():
    shown, folded = convert(QUIZ, QUIZ)[1].source.split("<details>")
    assert shown == "**Frage 2**\n\nWas ist $1+1$?\n\n- **A:** 3\n- **B:** 2\n\n"
    assert "**A ist falsch.** Zu viel.\n\n**B ist richtig.** Genau." in folded


def test_drawing_code_is_folded_but_still_there():
    [cell] = convert(code("draw()", "hide-input"))
    assert (cell.source, cell.metadata) == ("draw()", {"jupyter": {"source_hidden": True}})


@pytest.mark.parametrize(
    ("cell", "cause"),
    [
        ("```{sidebar} a\n```", "directive {sidebar}"),
        ("{ref}`ziel`", "role {ref}"),
        ("{glue:text}`fehlt`", "no cell glues 'fehlt'"),
        (code("from myst_nb import glue"), "needs the tag `remove-cell`"),
    ],
)
def test_what_jupyter_cannot_show_is_refused(cell, cause):
    with pytest.raises(CourseError, match=cause):
        convert(cell)
