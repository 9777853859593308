"""The command line's spelling of a dictionary: queries, named categories and files."""

from __future__ import annotations

import re
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from lexperm.cli.options import names

if TYPE_CHECKING:
    from lexperm.reading.word_lists.dictionaries import Dictionary

_FILE = re.compile(r"(?i).+\.(dicx?|txt|csv|tsv|xlsx|jsonl?|parquet)(\.gz)?")
#: A query's own = follows a space, a comma, a bar or a parenthesis, or stands within slashes.
_NAMED = re.compile(r"([^=,|/]*[^=,|/(\s\\])=(.*)")


def _read(
    context: click.Context, option: click.Parameter, given: tuple[str, ...]
) -> Dictionary | None:
    if not given:
        return None
    from lexperm.reading.word_lists.dictionaries import Dictionary

    def part(text: str) -> Dictionary:
        if _FILE.fullmatch(text) or (("." in text or "/" in text) and _is_file(text)):
            return Dictionary.of(text, str(option.name))
        named = _NAMED.fullmatch(text)
        queries = names(context, option, (named[2] if named else text,))
        return Dictionary.of({named[1]: queries} if named else queries, str(option.name))

    return Dictionary.joined(list(map(part, given)))


def _is_file(text: str) -> bool:
    try:
        return Path(text).is_file()
    except OSError:  # A long list of queries is too long for a file's name.
        return False


DICTIONARY: dict[str, Any] = {"multiple": True, "callback": _read, "metavar": "A,B|NAME=A,B|FILE"}
