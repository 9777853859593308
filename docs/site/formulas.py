"""Sets the formulas between dollar signs as MathML, which a browser shows without any script."""

import re
from html import unescape

from latex2mathml.converter import convert

# What the extension arithmatex leaves for a script to find.
FORMULA = re.compile(r'<(span|div) class="arithmatex">\\[(\[](.*?)\\[)\]]</\1>', re.DOTALL)


def on_page_content(html, **_):
    return FORMULA.sub(as_mathml, html)


def as_mathml(match):
    return convert(unescape(match[2]), display="block" if match[1] == "div" else "inline")
