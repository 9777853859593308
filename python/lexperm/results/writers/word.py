"""Word documents, whose tables have three rules and no grid, as journals ask."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

import docx
from docx.document import Document
from docx.enum.section import WD_ORIENT
from docx.enum.style import WD_STYLE_TYPE
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.oxml import OxmlElement, parse_xml
from docx.oxml.ns import nsdecls, qn
from docx.shared import Cm, Emu, Length, Pt
from docx.text.paragraph import Paragraph

from lexperm._base.wording import printable
from lexperm.results.display import Display, Field
from lexperm.results.writers import Excerpt
from lexperm.results.writers.typeset import Number, is_short, lines, pieces, unbroken, widths

USUAL_TOP = 50
"""The rows of each block, unless the user chooses. Nobody edits thousands of rows in Word."""
_MOST_ROWS = 10_000
_PAGE = Cm(21), Cm(29.7)
_MARGIN = Cm(2)
_TYPE, _SMALL_TYPE = Pt(9), Pt(8)
_PADDING = Pt(3)
_RULE = 'w:val="single" w:sz="6" w:space="0" w:color="000000"'
_RULED = f"""<w:style {nsdecls("w")} w:type="table" w:customStyle="1" w:styleId="RuledTable">
<w:name w:val="Ruled Table"/><w:tblPr>
<w:tblBorders><w:top {_RULE}/><w:bottom {_RULE}/></w:tblBorders>
<w:tblCellMar><w:left w:w="{_PADDING.twips}" w:type="dxa"/>
<w:right w:w="{_PADDING.twips}" w:type="dxa"/></w:tblCellMar>
</w:tblPr></w:style>"""
_UNDERLINED = f"<w:{{0}} {nsdecls('w')}><w:bottom {_RULE}/></w:{{0}}>"
_REPEATED = f"<w:trPr {nsdecls('w')}><w:tblHeader/></w:trPr>"
_ALIGNMENTS = {
    "left": WD_ALIGN_PARAGRAPH.LEFT,
    "center": WD_ALIGN_PARAGRAPH.CENTER,
    "right": WD_ALIGN_PARAGRAPH.RIGHT,
}


def write_docx(excerpt: Excerpt, path: Path) -> None:
    displays = excerpt.tables(USUAL_TOP)
    if (rows := sum(map(len, displays))) > _MOST_ROWS:
        raise ValueError(
            f"a Word document takes at most {_MOST_ROWS:,} rows, and these tables have {rows:,}; "
            "choose fewer with top or head, or save them as .xlsx"
        )
    upright, sideways = (side - 2 * _MARGIN for side in _PAGE)
    fits = (own for own in (_TYPE, _SMALL_TYPE) if _widest(displays, own) <= upright)
    size = next(fits, _TYPE if _widest(displays, _TYPE) <= sideways else _SMALL_TYPE)
    is_upright = _widest(displays, size) <= upright
    document, room = _document(size, is_upright), upright if is_upright else sideways
    document.core_properties.title = printable(excerpt.result.title)[:255]
    for number, display in enumerate(displays, 1):
        title = document.add_paragraph(style="Table Title")
        title.add_run(f"Table {number}. ").bold = True
        title.add_run(printable(display.title))
        if sum(need := _needs(display, size, is_roomy=True)) > room:
            need = _needs(display, size)
        scale = min(room / sum(need), 1.5)
        _add_table(document, display, [int(scale * width) for width in need])
        if caption := display.caption:
            note = document.add_paragraph(style="Table Note")
            note.add_run("Note. ").italic = True
            _write_prose(note, caption)
    document.save(str(path))


def _needs(display: Display, size: Length, is_roomy: bool = False) -> list[float]:
    """The columns' widths in type of this size, whose digits are half as wide."""
    return [(own + 0.5) * size / 2 + 2 * _PADDING for own in widths(display, is_roomy=is_roomy)]


def _widest(displays: Sequence[Display], size: Length) -> float:
    return max((sum(_needs(display, size)) for display in displays), default=0)


def _document(size: Length, is_upright: bool) -> Document:
    """An empty document, with the styles of tables in type of this size."""
    document = docx.Document()
    document.core_properties.author = document.core_properties.comments = ""
    section, (width, height) = document.sections[0], _PAGE
    if not is_upright:
        section.orientation, width, height = WD_ORIENT.LANDSCAPE, height, width
    section.page_width, section.page_height = width, height
    section.left_margin = section.right_margin = _MARGIN
    section.top_margin = section.bottom_margin = _MARGIN
    for name, points, before, after in [
        ("Table Title", Pt(10), 14, 6),
        ("Table Text", size, 1, 1),
        ("Table Note", size, 6, 6),
    ]:
        style: Any = document.styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH)
        style.font.name, style.font.size = "Times New Roman", points
        spacing = style.paragraph_format
        spacing.space_before, spacing.space_after, spacing.line_spacing = Pt(before), Pt(after), 1
        spacing.keep_with_next = name == "Table Title"
    document.styles.element.append(parse_xml(_RULED))
    return document


def _add_table(document: Document, display: Display, sizes: Sequence[int]) -> None:
    table, fields = document.add_table(0, len(sizes), "Ruled Table"), display.fields
    table.autofit = False
    for column, size in zip(table.columns, sizes, strict=True):
        column.width = Emu(size)
    if has_groups := any(name for name, _ in display.groups):
        cells = _add_row(table)
        for name, places in display.groups:
            _write_heading(cells[places[0]].merge(cells[places[-1]]), name, "center")
    for cell, field in zip(_add_row(table), fields, strict=True):
        _write_heading(cell, field.heading, field.align)
    # Word keeps a table on one page, and with its note, if each row holds on to the next.
    holds_on = is_short(display) or None
    indents = [_TYPE // 2 if _is_marked(display, field) else None for field in fields]
    for block in display.blocks:
        if block.heading:
            cells = _add_row(table)
            title = _write_heading(cells[0].merge(cells[-1]), block.heading, "left")
            title.paragraph_format.space_before = Pt(5)
            for run in title.runs:
                run.italic = True
        for line in lines(display, block):
            cells = _add_row(table)
            for cell, field, text, indent in zip(cells, fields, line, indents, strict=True):
                _fill(cell.paragraphs[0], field, text, indent)
            cells[0].paragraphs[0].paragraph_format.keep_with_next = holds_on
    _set(document, 1 + has_groups)


def _is_marked(display: Display, field: Field) -> bool:
    marks = [mark for mark in field.marks if mark.sign in field.trailing]
    return any(mark.is_on(block.rows).any() for mark in marks for block in display.blocks)


def _add_row(table: Any) -> Sequence[Any]:
    return list(table.add_row().cells)


def _write_heading(cell: Any, text: str, align: str) -> Paragraph:
    paragraph: Paragraph = cell.paragraphs[0]
    _write_prose(paragraph, text)
    paragraph.alignment, paragraph.paragraph_format.keep_with_next = _ALIGNMENTS[align], True
    return paragraph


def _write_prose(paragraph: Paragraph, text: str) -> None:
    for style, piece in pieces(printable(text)):
        font = paragraph.add_run(piece).font
        font.italic, font.superscript = style == "italic" or None, style == "raised" or None


def _fill(paragraph: Paragraph, field: Field, text: str, indent: int | None) -> None:
    """A number without a mark has an `indent`, to stand under those that have one."""
    paragraph.alignment = _ALIGNMENTS[field.align]
    if not field.keys:
        paragraph.add_run(printable(text))
        return
    digits, exponent, mark = Number.of(text, field)
    paragraph.add_run(unbroken(digits + (exponent and " × 10")))
    if exponent:
        paragraph.add_run(unbroken(exponent)).font.superscript = True
    if mark:
        paragraph.add_run(mark)
    elif indent:
        paragraph.paragraph_format.right_indent = Emu(indent)


def _set(document: Document, header_rows: int) -> None:
    """Finish the last table in its XML, for what python-docx lacks or does slowly cell by cell."""
    table = document.element.body.findall(qn("w:tbl"))[-1]
    style = {qn("w:val"): document.styles["Table Text"].style_id}
    for properties in table.iter(qn("w:pPr")):
        properties.insert(0, OxmlElement("w:pStyle", style))
    for number, row in enumerate(table.findall(qn("w:tr"))[:header_rows], 1):
        row.insert(0, parse_xml(_REPEATED))
        for cell in row.findall(qn("w:tc")):
            if number == header_rows:
                cell.find(qn("w:tcPr")).append(parse_xml(_UNDERLINED.format("tcBorders")))
            elif cell.find(f".//{qn('w:t')}") is not None:
                # A paragraph's rule stops short of the next group's, and a cell's would not.
                cell.find(f".//{qn('w:jc')}").addprevious(parse_xml(_UNDERLINED.format("pBdr")))
            cell.find(qn("w:tcPr")).append(OxmlElement("w:vAlign", {qn("w:val"): "bottom"}))
