"""What Jupyter shows of a result."""

from __future__ import annotations

from html import escape
from typing import TYPE_CHECKING

import numpy as np

from lexperm._base.wording import shorten
from lexperm.report import text_of

if TYPE_CHECKING:
    from lexperm.results.result import Result

_ROWS = 20
# Notebooks typeset whatever stands between dollar signs, except in elements of these classes.
_NO_MATH = "tex2jax_ignore mathjax_ignore"


def preview(result: Result) -> str:
    """The summary, and the first rows as a table."""
    result = result.for_people()
    display = result.display()

    def row(tag: str, texts: list[str]) -> str:
        spelled = (
            f'<{tag} style="text-align: {field.align}">{text_of(shorten(text, 200))}</{tag}>'
            for field, text in zip(display.fields, texts, strict=True)
        )
        return f"<tr>{''.join(spelled)}</tr>"

    body = display.lines(np.arange(min(_ROWS, len(result))))
    rest = f"<p>The first {_ROWS} of {len(result):,} rows.</p>" if len(result) > _ROWS else ""
    return (
        f'<div class="{_NO_MATH}"><pre>{escape(result.summary(0))}</pre>'
        f"<table><thead>{row('th', [field.full_heading for field in display.fields])}</thead>"
        f"<tbody>{''.join(row('td', list(texts)) for texts in body)}</tbody></table>{rest}</div>"
    )
