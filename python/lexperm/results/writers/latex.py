"""LaTeX tables in the style of booktabs. A short one floats, and a long one runs over pages."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from lexperm._base.wording import printable
from lexperm.results.display import Display, Field
from lexperm.results.writers import Excerpt, open_text
from lexperm.results.writers.typeset import Number, is_short, lines, pieces, widths

_TEXT = str.maketrans(
    {char: f"\\{char}" for char in "#$%&_{}"}
    | {
        "\\": r"\textbackslash{}",
        "~": r"\textasciitilde{}",
        "^": r"\textasciicircum{}",
        "<": r"\textless{}",
        ">": r"\textgreater{}",
        "|": r"\textbar{}",
        "`": r"\textasciigrave{}",
        '"': r"\textquotedbl{}",
        "\N{NO-BREAK SPACE}": "~",
        "χ": r"$\chi$",
        "²": r"\textsuperscript{2}",
        "≤": r"$\leq$",
        "∞": r"$\infty$",
        "−": "$-$",
        "×": r"$\times$",
        "†": r"\dag{}",
        "‡": r"\ddag{}",
        # At the start of a row, these would be read as options of the line break before it.
        "[": "{[}",
        "*": "{*}",
    }
)
_LIGATURE = re.compile(r"([-',])(?=\1)")
_STYLES = {"plain": "{}", "italic": r"\textit{{{}}}", "raised": r"\textsuperscript{{{}}}"}
_NUMBER = str.maketrans(
    {",": "{,}", "-": "{-}", " ": r"\ ", "%": r"\%", "≤": r"{\leq}", "∞": r"\infty"}
)
_SIZES = [("small", 4.6, 6), *(("footnotesize", 4.25, padding) for padding in (6, 4, 3))]
"""Each size of type, with the points of a digit's width and of the padding beside a cell."""
_SMALLEST = "scriptsize", 3
_LINE = 455
"""The points between margins of an inch."""


def write_latex(excerpt: Excerpt, path: Path) -> None:
    with open_text(path) as file:
        file.write("% Needs \\usepackage[T1]{fontenc} and \\usepackage{booktabs,longtable}.\n")
        file.write(
            "% Letters of other scripts need XeLaTeX or LuaLaTeX and a font that has them.\n"
        )
        displays = excerpt.tables()
        # A float could land in the middle of a long table beside it.
        floats = all(map(is_short, displays))
        for display in displays:
            file.writelines(f"{line}\n" for line in _table(display, floats))


def _table(display: Display, floats: bool) -> Iterator[str]:
    size, padding, sizes = _fitted(display)
    style = rf"\{size}\setlength{{\tabcolsep}}{{{padding}pt}}"
    columns = "".join(r"p{0.6\linewidth}" if own.wraps else own.align[0] for own in display.fields)
    header = [r"\toprule", *_header(display, sizes), r"\midrule"]
    note = display.caption and rf"\smallskip\textit{{Note.}} {_prose(display.caption)}"
    return (_floating if floats else _running)(display, style, columns, header, note)


def _fitted(display: Display) -> tuple[str, int, list[float]]:
    """The largest type and padding in which the table fits a line, and its columns' widths."""
    roomy, narrow = widths(display, is_roomy=True), widths(display)
    for size, digit, padding in _SIZES:
        for sizes in (roomy, narrow):
            if digit * sum(sizes) + 2 * padding * len(sizes) <= _LINE:
                return size, padding, sizes
    return *_SMALLEST, narrow


def _floating(
    display: Display, style: str, columns: str, header: list[str], note: str
) -> Iterator[str]:
    """Unlike a longtable, it works in a paper of two columns, and spans both."""
    yield from [r"\begin{table*}", r"\centering", rf"\caption{{{_text(display.title)}}}"]
    yield rf"\smallskip{style}"
    yield rf"\sbox0{{\begin{{tabular}}{{{columns}}}"
    yield from [*header, *_body(display), r"\bottomrule", r"\end{tabular}}"]
    # A table that is wider than the text juts out equally on both sides.
    yield r"\makebox[\linewidth]{\usebox0}"
    if note:
        yield rf"\makebox[\linewidth]{{\parbox{{\wd0}}{{{note}}}}}"
    yield r"\end{table*}"


def _running(
    display: Display, style: str, columns: str, header: list[str], note: str
) -> Iterator[str]:
    yield rf"\begingroup{style}"
    yield r"\setlength{\LTleft}{0pt plus 1fill minus 1fill}\setlength{\LTright}{\LTleft}"
    yield r"\setlength{\LTcapwidth}{\linewidth}"
    yield rf"\begin{{longtable}}{{{columns}}}"
    yield from [rf"\caption{{{_text(display.title)}}} \\", *header, r"\endfirsthead"]
    yield from [r"\caption[]{(continued)} \\", *header, r"\endhead"]
    yield from [r"\bottomrule", r"\endfoot", r"\bottomrule"]
    if note:
        # In the foot it stays on the table's page, and without a width it stretches no column.
        box = rf"\makebox[0pt]{{\parbox[t]{{\linewidth}}{{{note}}}}}"
        yield rf"\multicolumn{{{len(display.fields)}}}{{c}}{{{box}}} \\"
    yield r"\endlastfoot"
    yield from _body(display)
    yield from [r"\end{longtable}", r"\endgroup"]


def _body(display: Display) -> Iterator[str]:
    fields = display.fields
    spellings: list[Callable[[str], str]] = [
        cache(partial(_number, field)) if field.keys else _ragged if field.wraps else _text
        for field in fields
    ]
    for number, block in enumerate(display.blocks):
        yield from [r"\addlinespace"] * bool(number)
        if block.heading:
            yield rf"\multicolumn{{{len(fields)}}}{{l}}{{\textit{{{_text(block.heading)}}}}} \\*"
        for line in lines(display, block):
            yield _row(spell(cell) for spell, cell in zip(spellings, line, strict=True))


def _header(display: Display, sizes: list[float]) -> Iterator[str]:
    if named := [places for name, places in display.groups if name]:
        yield _row(
            rf"\multicolumn{{{len(places)}}}{{c}}{{{_stacked(name, room, 'c')}}}" if name else ""
            for name, places in display.groups
            for room in [sum(sizes[place] + 2 for place in places)]
        )
        yield "".join(rf"\cmidrule(lr){{{places.start + 1}-{places.stop}}}" for places in named)
    pairs = zip(display.fields, sizes, strict=True)
    yield _row(_stacked(field.heading, 1.1 * size + 1, field.align[0]) for field, size in pairs)


def _stacked(text: str, width: float, align: str) -> str:
    """A heading in lines of about this many characters."""
    parts = list(map(_prose, textwrap.wrap(text, round(width), break_long_words=False)))
    body = r" \\ ".join(parts)
    return (
        body
        if len(parts) < 2
        else rf"\begin{{tabular}}[b]{{@{{}}{align}@{{}}}}{body}\end{{tabular}}"
    )


def _row(cells: Iterable[str]) -> str:
    return rf"{' & '.join(cells)} \\"


def _text(text: str) -> str:
    return _LIGATURE.sub(r"\1{}", printable(text).translate(_TEXT))


def _ragged(text: str) -> str:
    r"""In a last column, \raggedright would take over the command that ends the row."""
    return rf"\setlength{{\rightskip}}{{0pt plus 1fil}}{_text(text)}"


def _prose(text: str) -> str:
    return "".join(_STYLES[style].format(_text(piece)) for style, piece in pieces(text))


def _number(field: Field, text: str) -> str:
    if text.isalpha() or not text:
        return text
    digits, exponent, mark = Number.of(text, field)
    power = exponent and rf" \times 10^{{{exponent}}}"
    hanging = mark and rf"\rlap{{{_text(mark)}}}"
    return f"${digits.translate(_NUMBER)}{power}${hanging}"
