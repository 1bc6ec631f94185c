"""Sets a document as a Word file, with Word's own headings, tables and formulas, for the lecturer to edit."""

from io import BytesIO
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

import docx
from docx.document import Document as WordFile
from docx.enum.table import WD_CELL_VERTICAL_ALIGNMENT, WD_ROW_HEIGHT_RULE
from docx.enum.text import WD_ALIGN_PARAGRAPH, WD_TAB_ALIGNMENT, WD_TAB_LEADER
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Mm, Pt, RGBColor
from docx.text.paragraph import Paragraph as WordParagraph

from coursekit.exams.paper.document import (
    Blank,
    Block,
    Document,
    Field,
    Formula,
    Heading,
    Line,
    Listing,
    Paragraph,
    Picture,
    Table,
    Text,
)
from coursekit.exams.paper.omml import omml
from coursekit.exams.paper.pdf import as_png

TEXT_WIDTH, BOX_WIDTH, BOX_HEIGHT, PICTURE_WIDTH = 170, 38, 10, 90  # in mm
BOX_BORDERS = "".join(f'<w:{side} w:val="single" w:sz="4"/>' for side in ("top", "left", "bottom", "right"))


def as_docx(document: Document) -> bytes:
    file = docx.Document()
    _set_styles(file)
    _set_page(file, document)
    for block in document.cover:
        _add(file, block)
    for place, section in enumerate(document.sections):
        start = len(file.element.body) - 1  # the body ends in the page's settings
        for block in section.blocks:
            _add(file, block)
        added = [each for element in file.element.body[start:] for each in element.iter(qn("w:p"))]
        for element in added[:-1]:
            WordParagraph(element, file).paragraph_format.keep_with_next = True
        if place == 0:
            WordParagraph(added[0], file).paragraph_format.page_break_before = True
        file.add_paragraph()
    saved = BytesIO()
    file.save(saved)
    return _without_dates(saved)


def _set_styles(file: WordFile) -> None:
    styles: Any = file.styles
    styles.element.xpath("w:docDefaults//w:lang")[0].set(qn("w:val"), "de-DE")
    styles["Normal"].paragraph_format.space_after = Pt(5)
    styles["Normal"].paragraph_format.line_spacing = 1
    for name in ("Title", "Heading 1", "Heading 2"):
        styles[name].font.color.rgb = RGBColor(0, 0, 0)
    styles["Heading 1"].paragraph_format.space_before = Pt(10)
    styles["Heading 1"].paragraph_format.space_after = Pt(4)
    for name in ("Heading 1", "Heading 2", "Footer"):
        styles[name].paragraph_format.tab_stops.clear_all()
        styles[name].paragraph_format.tab_stops.add_tab_stop(Mm(TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT)
    # Word would open python-docx's template as a file of 2010, in compatibility mode.
    for mode in file.settings.element.xpath("//w:compatSetting[@w:name='compatibilityMode']"):
        mode.set(qn("w:val"), "15")


def _set_page(file: WordFile, document: Document) -> None:
    properties = file.core_properties
    properties.title, properties.author, properties.comments = document.title[:255], "", ""
    page = file.sections[0]
    page.page_width, page.page_height = Mm(210), Mm(297)
    page.left_margin = page.right_margin = page.bottom_margin = Mm(20)
    page.top_margin, page.footer_distance = Mm(24), Mm(10)
    page.different_first_page_header_footer = True
    header = page.header.paragraphs[0]
    header.text, header.alignment = document.header, WD_ALIGN_PARAGRAPH.RIGHT
    for footer in (page.first_page_footer.paragraphs[0], page.footer.paragraphs[0]):
        for text, field in ((f"{document.footer}\tSeite ", "PAGE"), (" von ", "NUMPAGES")):
            footer.add_run(text)
            footer._p.append(parse_xml(f'<w:fldSimple {nsdecls("w")} w:instr="{field}"><w:r/></w:fldSimple>'))


def _add(file: WordFile, block: Block) -> None:
    match block:
        case Paragraph(line):
            _write(file.add_paragraph(), line)
        case Heading(text, level, points):
            heading = file.add_heading(text, level)
            if points:
                heading.add_run(f"\t{points}").bold = False
        case Listing(items, is_numbered):
            for item in items:
                _write(file.add_paragraph(style="List Number" if is_numbered else "List Bullet"), item)
        case Table():
            _add_table(file, block)
        case Picture(svg, description):
            picture = file.add_picture(BytesIO(as_png(svg)), width=Mm(PICTURE_WIDTH))
            picture._inline.docPr.set("descr", description)
        case Field(label):
            layout = file.add_paragraph(f"{label}\t\t").paragraph_format
            layout.space_before = layout.space_after = Mm(6)
            layout.tab_stops.add_tab_stop(Mm(35))
            layout.tab_stops.add_tab_stop(Mm(TEXT_WIDTH), WD_TAB_ALIGNMENT.RIGHT, WD_TAB_LEADER.LINES)
        case Blank():
            _add_blank(file, block)


def _write(paragraph: WordParagraph, line: Line) -> None:
    for piece in line:
        match piece:
            case Text(text, is_bold):
                paragraph.add_run(text).bold = is_bold or None
            case Formula(parts):
                paragraph._p.append(parse_xml(omml(parts)))


def _new_table(file: WordFile, rows: int, widths: list[int], style: str | None = None) -> Any:
    table = file.add_table(rows, len(widths), style)
    table.autofit = False
    for column, width in zip(table.columns, widths, strict=True):
        column.width = Mm(width)  # LibreOffice reads this, and Word the cells' own
        for cell in column.cells:
            cell.width = Mm(width)
    return table


def _add_table(file: WordFile, block: Table) -> None:
    widths = block.widths or [_width(column) for column in zip(*block.rows, strict=True)]
    table = _new_table(file, len(block.rows), widths, "Table Grid")
    for row, lines in zip(table.rows, block.rows, strict=True):
        for cell, line, side in zip(row.cells, lines, block.alignment, strict=True):
            cell.vertical_alignment = WD_CELL_VERTICAL_ALIGNMENT.CENTER
            paragraph = cell.paragraphs[0]
            paragraph.alignment = WD_ALIGN_PARAGRAPH.LEFT if side == "left" else WD_ALIGN_PARAGRAPH.RIGHT
            paragraph.paragraph_format.space_before = paragraph.paragraph_format.space_after = Pt(1.5)
            _write(paragraph, line)
    file.add_paragraph().paragraph_format.space_after = 0


def _width(column: tuple[Line, ...]) -> int:
    """Return the millimetres that a column's longest text needs."""
    lengths = [len(piece.text) for line in column for piece in line if isinstance(piece, Text)]
    return 7 + 2 * max([3, *lengths])


def _add_blank(file: WordFile, blank: Blank) -> None:
    label = f"{blank.label} ({blank.points})"
    if blank.options:
        file.add_paragraph(label).paragraph_format.space_before = Pt(5)
        for option in blank.options:
            file.add_paragraph(f"\N{BALLOT BOX} {option}").paragraph_format.left_indent = Mm(5)
        if blank.room:
            file.add_paragraph(blank.prompt).paragraph_format.space_after = Mm(blank.room - 5)
        return
    table = _new_table(file, 2, [TEXT_WIDTH - BOX_WIDTH, BOX_WIDTH])
    table.cell(0, 0).text = label
    for row, height in zip(table.rows, (blank.room - BOX_HEIGHT + 2, BOX_HEIGHT), strict=True):
        row.height, row.height_rule = Mm(height), WD_ROW_HEIGHT_RULE.AT_LEAST
    table.cell(1, 1)._tc.tcPr.append(parse_xml(f"<w:tcBorders {nsdecls('w')}>{BOX_BORDERS}</w:tcBorders>"))


def _without_dates(saved: BytesIO) -> bytes:
    """Return the ZIP without its time of writing, so that the same exam is the same file."""
    undated = BytesIO()
    with ZipFile(saved) as source, ZipFile(undated, "w") as target:
        for name in source.namelist():
            target.writestr(ZipInfo(name), source.read(name), ZIP_DEFLATED)
    return undated.getvalue()
