"""Metadata in the names of files and folders. This module imports nothing heavy."""

import re
import unicodedata
from functools import cache
from typing import NamedTuple

_PLACE = re.compile(r"(\{[^{}/]+\}|\*)")
# A name may have an extension and a compression that the pattern leaves out.
_EXTENSIONS = r"(?:\.[A-Za-z][A-Za-z0-9]*)?(?i:\.gz|\.bz2|\.xz)?"


class NamePattern(NamedTuple):
    """Such as `{genre}/{year}-{author}`, which fits the end of a path."""

    columns: list[str]
    expression: re.Pattern[str]

    def fields(self, path: str) -> dict[str, str]:
        """The value of each column, or nothing if the path does not fit."""
        path = unicodedata.normalize("NFC", path.replace("\\", "/"))
        found = self.expression.search("/" + path.encode(errors="backslashreplace").decode())
        return dict(zip(self.columns, found.groups(), strict=True)) if found else {}


@cache
def name_pattern(pattern: str) -> NamePattern:
    """Each column takes as little as it can, so the last gets what is left of the name."""
    pieces = _PLACE.split(unicodedata.normalize("NFC", pattern))
    columns = [place[1:-1].strip() for place in pieces[1::2] if place != "*"]
    is_parted = all(pieces[2:-1:2]) and not re.search("[{}]", "".join(pieces[::2]))
    if not columns or len(set(columns)) < len(columns) or not is_parted:
        raise ValueError(
            "name_pattern needs different columns in braces with something between them, as in "
            f"'{{year}}-{{author}}', not {pattern!r:.60}"
        )
    pieces[::2] = map(re.escape, pieces[::2])
    pieces[1::2] = ("[^/]*?" if place == "*" else "([^/]+?)" for place in pieces[1::2])
    return NamePattern(columns, re.compile(f"/{''.join(pieces)}{_EXTENSIONS}$"))
