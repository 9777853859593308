"""A result as HTML: the report, and the preview in a notebook."""

from html import escape

from lexperm._base.wording import printable


def text_of(text: str) -> str:
    """HTML that shows the text as it is."""
    return escape(printable(text))
