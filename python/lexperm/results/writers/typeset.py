"""Markdown and LaTeX tables, rounded for a paper."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path

from lexperm._base.wording import printable
from lexperm.results.cells import alignment, cells
from lexperm.results.columns import heading
from lexperm.results.writers import Excerpt, open_text

_MARKDOWN_SPECIAL = re.compile(r"[\\`*_\[\]<>|&~$^@:{}]|(?<=www)\.")
_LATEX_TEXT = str.maketrans(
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
        # At the start of a row, these would be read as options of the line break before it.
        "[": "{[}",
        "*": "{*}",
    }
)
_LATEX_LIGATURE = re.compile(r"([-',])(?=\1)")
_LATEX_NUMBER = str.maketrans({",": "{,}", "≤": r"\leq ", "∞": r"\infty"})


def write_markdown(excerpt: Excerpt, path: Path) -> None:
    rules = [":--" if side == "l" else "--:" for side in _alignments(excerpt)]
    lines = _lines(excerpt, _markdown_text, str)
    with open_text(path) as file:
        for group in ([next(lines), rules], lines):
            file.writelines(f"| {' | '.join(line)} |\n" for line in group)


def write_latex(excerpt: Excerpt, path: Path) -> None:
    lines = (f"{' & '.join(line)} \\\\\n" for line in _lines(excerpt, _latex_text, _latex_number))
    with open_text(path) as file:
        file.write("% Needs \\usepackage[T1]{fontenc} and \\usepackage{booktabs,longtable}.\n")
        file.write(f"\\begin{{longtable}}{{{_alignments(excerpt)}}}\n\\toprule\n{next(lines)}")
        file.write("\\midrule\n\\endhead\n\\bottomrule\n\\endfoot\n")
        file.writelines(lines)
        file.write("\\end{longtable}\n")


def _lines(
    excerpt: Excerpt, text: Callable[[str], str], number: Callable[[str], str]
) -> Iterator[Sequence[str]]:
    """The headings, and then each row, with every cell in the format's own spelling."""
    columns, names = excerpt.columns, excerpt.main_names
    yield [text(heading(name)) for name in names]
    for rows in excerpt.batches():
        spelled = [
            map(
                text if columns[name].dtype.kind in "Ob" else cache(number),
                cells(columns, name, rows),
            )
            for name in names
        ]
        yield from zip(*spelled, strict=True)


def _alignments(excerpt: Excerpt) -> str:
    return "".join(alignment(excerpt.columns, name)[0] for name in excerpt.main_names)


def _markdown_text(text: str) -> str:
    return _MARKDOWN_SPECIAL.sub(r"\\\g<0>", printable(text))


def _latex_text(text: str) -> str:
    return _LATEX_LIGATURE.sub(r"\1{}", printable(text).translate(_LATEX_TEXT))


def _latex_number(text: str) -> str:
    digits, is_scientific, exponent = text.partition("e")
    power = rf" \times 10^{{{int(exponent)}}}" if is_scientific else ""
    return text and f"${digits.translate(_LATEX_NUMBER)}{power}$"
