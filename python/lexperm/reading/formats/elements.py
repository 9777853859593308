"""The attributes and entities of markup that no XML parser would take."""

import html
import re

_ATTRIBUTE = re.compile(r"""(?<![\w:.-])([\w:.-]++)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&#?\w{1,32};")


def attributes_of(tag: str) -> dict[str, str]:
    """The attributes in a tag, with or without quotation marks."""
    return {name: unescape("".join(value)) for name, *value in _ATTRIBUTE.findall(tag)}


def unescape(text: str) -> str:
    """Only with its semicolon is `&copy` an entity."""
    return _ENTITY.sub(lambda entity: html.unescape(entity[0]), text)
