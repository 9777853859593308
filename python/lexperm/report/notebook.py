"""What Jupyter shows of a result."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

from lexperm._base.wording import shorten
from lexperm.report import text_of
from lexperm.results.cells import alignment, cells
from lexperm.results.columns import heading

if TYPE_CHECKING:
    from lexperm.results.result import Result

_ROWS = 20
# Notebooks typeset whatever stands between dollar signs, except in elements of these classes.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def preview(result: Result) -> str:
    """The summary, and the first rows as a table."""
    result = result.for_people()
    names = result.main_columns

    def row(tag: str, texts: list[str]) -> str:
        spelled = (
            f'<{tag} style="text-align: {alignment(result.columns, name)}">'
            f"{text_of(shorten(text, 200))}</{tag}>"
            for name, text in zip(names, texts, strict=True)
        )
        return f"<tr>{''.join(spelled)}</tr>"

    body = zip(*(cells(result.columns, name, slice(_ROWS)) for name in names), strict=True)
    rest = f"<p>The first {_ROWS} of {len(result):,} rows.</p>" if len(result) > _ROWS else ""
    return (
        f'<div class="{_NO_MATH}"><pre>{escape(result.summary(0))}</pre>'
        f"<table><thead>{row('th', [heading(name) for name in names])}</thead>"
        f"<tbody>{''.join(row('td', list(texts)) for texts in body)}</tbody></table>{rest}</div>"
    )
