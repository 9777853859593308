"""A result's methods, as a paragraph for a paper."""

from __future__ import annotations

from typing import TYPE_CHECKING

from lexperm import _core
from lexperm._base.wording import printable
from lexperm.results.methods.analyses import sentences
from lexperm.results.methods.citations import WORKS

if TYPE_CHECKING:
    from lexperm.results.result import Result


def methods(result: Result) -> str:
    """The paragraph on one line, and after a blank line each work that it cites."""
    closing = f"The analysis used lexperm {_core.__version__}."
    paragraph = printable(" ".join([*filter(None, sentences(result)), closing]))
    cited = [work for key, work in WORKS.items() if key in paragraph]
    return "\n".join([paragraph, "", *cited]).rstrip()
