"""A result as HTML: the report, and the preview in a notebook."""

import json
from collections.abc import Iterable
from html import escape

from lexperm._base.wording import printable, shorten


def text_of(text: str) -> str:
    """HTML that shows the text as it is."""
    return escape(printable(text))


def paragraphs(texts: Iterable[str]) -> str:
    return "".join(f"<p>{text_of(text)}</p>" for text in texts if text)


def plain(text: str, most: int = 200) -> str:
    """A user's text as the report's script gets it."""
    return shorten(printable(text), most)


def embed(data: object) -> str:
    """JSON in which nothing can end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
