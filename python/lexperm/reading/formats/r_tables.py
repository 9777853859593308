"""Where R's `write.table` and `write.csv` depart from plain CSV: escapes, NA and row names."""

import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, islice

from lexperm.reading.files.input import Input
from lexperm.reading.formats.grid import Clues, Rows, has_column, is_filled, unnamed
from lexperm.reading.labels import key

#: A header of several names in R's quotes, with its separator as the group.
QUOTED_NAMES = re.compile(r'"[^"]*"([\t ,;|])"[^"]*"(?:\1"[^"]*")*\s*')
#: The heading of the rows' names. Left empty, it would make a short header look like a title.
ROW_NAMES = unnamed(1)

_MISSING = "NA"
# Only the row below tells a single name from a title.
_QUOTED_NAME = re.compile(r'"[^"\n]*"\n(?:NA\n|"(?:[^"\\]*"([\t ,;|]))?)')
_NUMBER = re.compile(r"-?[\d.]+")
_SAMPLE = 200


def quoted_header(head: Sequence[str]) -> tuple[bool, str | None]:
    """Whether the lines start with a header in R's quotes, and any separator that they show."""
    found = QUOTED_NAMES.fullmatch("".join(head[:1])) or _QUOTED_NAME.match("".join(head[:2]))
    return (True, found[1]) if found else (False, None)


def as_plain_csv(lines: Iterable[str], separator: str) -> Iterator[str]:
    """The lines with a bare NA made empty, and with escaped quotation marks doubled instead.

    The `escapechar` of `csv` would drop every other backslash, which R writes as it is.
    """
    mark = re.escape(separator)
    bare_missing = re.compile(rf"(?<![^{mark}]){_MISSING}(?=[{mark}\n])")
    is_in_quotes = False
    for line in unescaped(iter(lines), separator):
        if _MISSING in line:
            pieces, outside = line.split('"'), slice(is_in_quotes, None, 2)
            pieces[outside] = [bare_missing.sub('""', piece) for piece in pieces[outside]]
            line = '"'.join(pieces)
        is_in_quotes ^= line.count('"') % 2 == 1
        yield line


def name_rows(
    source: Input,
    head: Sequence[str],
    rows: Rows,
    separator: str,
    wanted: str | None,
    clues: Clues,
) -> None:
    """Add a heading for any names that R gave the rows. `head` has the lines as written."""
    sample = list(islice(filter(is_filled, rows), _SAMPLE))
    table = [cells for _, cells in sample]
    # R quotes these names whenever it quotes the header.
    is_quoted = all(head[line - 1].startswith('"') for line, _ in sample if line <= len(head))
    if (
        is_quoted
        and is_one_short(table)
        and (separator == " " or not _is_title(table, wanted, clues))
    ):
        is_open_ended = any(line.endswith(f"{separator}\n") for line in head)
        if is_open_ended and not any(cells[-1] for cells in table[1:]):
            raise ValueError(
                f"the header of {source.file.name} is one cell short, and the rows could start "
                "with a name or end with an empty cell; add a name for that column"
            )
        topic = "The header is one cell short, so each row starts with a name"
        source.notes.add(topic, source.file.name)
        table[0].insert(0, ROW_NAMES)
    elif is_quoted and len(table) > 1 and not table[0][0] and len(table[0]) == len(table[1]):
        table[0][0] = ROW_NAMES
    rows.waiting.extendleft(reversed(sample))


def is_one_short(table: Sequence[list[str]]) -> bool:
    """The rule by which `read.table` finds row names. It looks at five rows."""
    body = table[1:5]
    names = {cells[0] for cells in body if len(cells) == len(table[0]) + 1}
    return len(names) == len(body) > 0


def unescaped(lines: Iterator[str], separator: str) -> Iterator[str]:
    """The lines with `\\"` as `""`, unless those around the first one are plain CSV."""
    row: list[str] = []
    is_in_quotes = False
    for line in lines:
        if '\\"' in line:
            ahead = [line, *islice(lines, _SAMPLE)]
            text, is_cut = "".join(row + ahead), len(ahead) > _SAMPLE
            # Only `write.table` separates by spaces, and it escapes.
            is_escaped = separator == " " or (
                not _is_csv(text, separator, is_cut)
                and _is_csv(text.replace('\\"', '""'), separator, is_cut)
            )
            for rest in chain(ahead, lines):
                yield rest.replace('\\"', '""') if is_escaped else rest
            return
        is_in_quotes ^= line.count('"') % 2 == 1
        if is_in_quotes:
            row.append(line)
        else:
            row.clear()
        yield line


def _is_title(table: list[list[str]], wanted: str | None, clues: Clues) -> bool:
    """Whether the second row is the header, below a title that is one cell shorter."""
    first, second, *_ = table
    is_data = (
        not all(second[1:])
        or any(map(_NUMBER.fullmatch, second))
        or key(second[0]).rpartition("/")[2] in clues.rows
    )
    is_lone_name = len(first) == 1 and not has_column(first, wanted)
    return not is_data and (is_lone_name or has_column(second, wanted))


def _is_csv(text: str, separator: str, is_cut: bool) -> bool:
    """Whether each quotation mark starts a cell, ends it or is doubled inside it."""
    mark, opened = re.escape(separator), r' *"(?:[^"]++|"")*+'
    cells = rf'(?:(?:{opened}"|[^"{mark}\n]*+)(?:[{mark}\n]|\Z))*+'
    return bool(re.fullmatch(rf"{cells}(?:{opened})?" if is_cut else cells, text))
