"""Keep users' text from becoming a formula in Excel or LibreOffice, and their errors from becoming data."""

import re

from coursekit.errors import CourseError

# Error values of our own, for the cells of a workbook whose value cannot be told.
UNCOMPUTED, MERGED = "#UNCOMPUTED!", "#MERGED!"
_CAUSES = {
    UNCOMPUTED: "is a formula without a stored value; let Excel or LibreOffice recalculate and save the file",
    MERGED: "is merged with another cell, so its value is unclear; unmerge them",
}
# A CSV file has them in the spreadsheet's language. All but #N/A end in ! or ?, or are LibreOffice's numbers.
_NOT_AVAILABLE = re.compile(r"#([^\W\d]/[^\W\d]!?|NV|YOK|HIÁNYZIK|NENÍ_K_DISPOZICI|NEDOSTUPNÝ)")
_ERROR = re.compile(r"#[¡¿]?[^\W\da-z][^a-z]*[!?]|#GETTING_DATA|#{3,}|(Err|Fehler) ?: ?[57][0-9]{2}")

_NUMBER_OR_DASH = re.compile(r"[-+]?[0-9.,]*")
# A German Excel splits a comma-separated file at semicolons, so a cell can also begin after one.
_FORMULA_START = re.compile(r"(^|[;\t\r\n])(?=[ \"]*[-+=@＝＋－＠])")


def as_text(cell: str) -> str:
    """The cell with an apostrophe before whatever a spreadsheet would compute."""
    if _NUMBER_OR_DASH.fullmatch(cell):
        return cell
    return re.sub(r"^(?=[\t\r\n])", "'", _FORMULA_START.sub(r"\1'", cell))


def is_not_available(cell: str) -> bool:
    """Return whether the cell is #N/A in some language, which a lookup gives if it finds nothing."""
    return bool(_NOT_AVAILABLE.fullmatch(cell.strip()))


def is_error(cell: str) -> bool:
    """Return whether the cell is an error value, such as #NV, #REF! or Err:502."""
    return is_not_available(cell) or bool(_ERROR.fullmatch(cell.strip()))


def refuse_error(where: str, title: str, cell: str) -> None:
    """Raise a `CourseError` that names the cause if this cell of the column `title` is an error value."""
    if is_error(cell):
        cause = _CAUSES.get(cell, f"is the spreadsheet's error {cell.strip()}; correct or empty that cell")
        raise CourseError(f"{where}: `{title.strip()}` {cause}")
