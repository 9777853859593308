"""LaTeX tables in the style of booktabs, which may run over several pages."""

import re
import textwrap
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from pathlib import Path

from lexperm._base.wording import printable
from lexperm.results.display import Display, Field
from lexperm.results.writers import Excerpt, open_text
from lexperm.results.writers.typeset import Number, lines, pieces, widths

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
_SIZES = [(75, "small", 6), (100, "footnotesize", 5), (115, "footnotesize", 3)]
"""The characters that fit between margins of an inch, by the type and the points of padding."""


def write_latex(excerpt: Excerpt, path: Path) -> None:
    with open_text(path) as file:
        file.write("% Needs \\usepackage[T1]{fontenc} and \\usepackage{booktabs,longtable}.\n")
        file.write(
            "% Letters of other scripts need XeLaTeX or LuaLaTeX and a font that has them.\n"
        )
        for display in excerpt.tables():
            file.writelines(f"{line}\n" for line in _table(display))


def _table(display: Display) -> Iterator[str]:
    fields, sizes = display.fields, widths(display)
    across = sum(sizes) + len(sizes)
    size, padding = next((own[1:] for own in _SIZES if across <= own[0]), ("scriptsize", 3))
    columns = "".join(r"p{0.6\linewidth}" if field.wraps else field.align[0] for field in fields)
    header = [r"\toprule", *_header(display, sizes), r"\midrule"]
    yield rf"\begingroup\{size}\setlength{{\tabcolsep}}{{{padding}pt}}"
    # A table that is wider than the text juts out equally on both sides.
    yield r"\setlength{\LTleft}{0pt plus 1fill minus 1fill}\setlength{\LTright}{\LTleft}"
    yield r"\setlength{\LTcapwidth}{\linewidth}"
    yield rf"\begin{{longtable}}{{{columns}}}"
    yield from [rf"\caption{{{_text(display.title)}}} \\", *header, r"\endfirsthead"]
    yield from [*header, r"\endhead", r"\bottomrule", r"\endfoot", r"\bottomrule"]
    if caption := display.caption:
        # In the foot it stays on the table's page, and without a width it stretches no column.
        note = rf"\parbox[t]{{\linewidth}}{{\smallskip\textit{{Note.}} {_prose(caption)}}}"
        yield rf"\multicolumn{{{len(fields)}}}{{c}}{{\makebox[0pt]{{{note}}}}} \\"
    yield r"\endlastfoot"
    spellings: list[Callable[[str], str]] = [
        cache(partial(_number, field)) if field.keys else _text for field in fields
    ]
    for number, block in enumerate(display.blocks):
        yield from [r"\addlinespace"] * bool(number)
        if block.heading:
            yield rf"\multicolumn{{{len(fields)}}}{{l}}{{\textit{{{_text(block.heading)}}}}} \\*"
        for line in lines(display, block):
            yield _row(spell(cell) for spell, cell in zip(spellings, line, strict=True))
    yield from [r"\end{longtable}", r"\endgroup"]


def _header(display: Display, sizes: list[int]) -> Iterator[str]:
    if named := [places for name, places in display.groups if name]:
        yield _row(
            rf"\multicolumn{{{len(places)}}}{{c}}{{{_stacked(name, room, 'c')}}}" if name else ""
            for name, places in display.groups
            for room in [sum(sizes[place] + 2 for place in places)]
        )
        yield "".join(rf"\cmidrule(lr){{{places.start + 1}-{places.stop}}}" for places in named)
    pairs = zip(display.fields, sizes, strict=True)
    yield _row(_stacked(field.heading, size + 2, field.align[0]) for field, size in pairs)


def _stacked(text: str, width: int, align: str) -> str:
    """A heading in lines of about this many characters."""
    parts = list(map(_prose, textwrap.wrap(text, width, break_long_words=False)))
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


def _prose(text: str) -> str:
    return "".join(_STYLES[style].format(_text(piece)) for style, piece in pieces(text))


def _number(field: Field, text: str) -> str:
    if text.isalpha() or not text:
        return text
    digits, exponent, mark = Number.of(text, field)
    power = exponent and rf" \times 10^{{{exponent}}}"
    hanging = mark and rf"\rlap{{{_text(mark)}}}"
    return f"${digits.translate(_NUMBER)}{power}${hanging}"
