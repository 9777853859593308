"""Reads files of words and their counts: AntConc's lists, or any two columns."""

import re
import unicodedata
from collections import Counter
from dataclasses import replace
from itertools import takewhile
from math import inf
from pathlib import Path

from lexperm.reading.files.listing import PathLike
from lexperm.reading.formats.grid import Row
from lexperm.reading.notes import Notes
from lexperm.reading.word_lists.rows import MOST_TITLE_LINES, SAMPLE_ROWS, ListFile, is_named, shown

# R's `table` heads its words "Var1".
_WORD_HEADINGS = ("word", "type", "item", "form", "token", "term", "lemma", "headword", "var1")
_COUNT_HEADINGS = ("freq", "frequency", "count", "occurrence", "token", "n")
_OTHER_HEADINGS = re.compile(r"(?i)fr[eé][qck]|häufigkeit|anzahl|aantal|antal|częstość|частота")
_DECLARATION = re.compile(r'"?#\s*(word types|word tokens|search \w+)\s*:\s*([\d,. ]*\d)', re.I)
# Counts are whole, so a mark before three digits can only group thousands.
_COUNT = re.compile(r"\+?(?:([1-9]\d{0,2}(?:[,.'’\s]\d{3})+)|(\d+)(?:[.,]0+)?)")
# R writes a round count as 1e+05.
_SCIENTIFIC = re.compile(r"\d(\.\d+)?[eE]\+\d\d")
_BROKEN_COUNT = re.compile(r"\d|^(nan|inf|n/?a|null|#.+[!?A])$", re.I)
_RATE = re.compile(r"(\d{1,7}|\d{1,3}(?:[,.\s]\d{3})+(?=[.,]))(?:[.,](\d{1,20}))?")
_GIVE_SIZE = "; give the size of the corpus with tokens= or --list-tokens"
_EXPECTED = "a word and its count, a whole number"


def read_frequencies(
    path: PathLike, encoding: str | None, notes: Notes, tokens: int | None = None
) -> tuple[Counter[str], int | None]:
    """Each word's count, and the size of the corpus if `tokens` or the file gives it."""
    file = ListFile.read(path, _WORD_HEADINGS, encoding, notes)
    declared, lines = None, []
    for number, line in file.lines:
        if found := _DECLARATION.match(line):
            declared = _count(found[2]) if found[1].lower() == "word tokens" else declared
        elif not re.match(r"# \D", line):
            lines.append((number, line))
    if not lines:
        raise ValueError(f"{path} is empty: a word list has a word and its count on each line")
    file = replace(file, lines=lines)
    heading = file.heading(_WORD_HEADINGS, _COUNT_HEADINGS)
    start, (word_at, count_at) = heading or _layout(file, notes)

    counts: Counter[str] = Counter()
    width = max(len(cells) for _, cells in file.rows[start : start + 1] or file.rows)
    for number, cells in file.below(start):
        count = _count(cells[count_at]) if len(cells) > max(word_at, count_at) else None
        if count is None or (len(cells) > width == 2) or not cells[word_at]:
            raise file.error((number, cells), _EXPECTED)
        is_total = cells[word_at].lower().rstrip(":") in ("total", "sum") and len(counts) > 2
        if is_total and number == lines[-1][0] and count == counts.total():
            notes.add("Taken as the total of a word list", f"{path}, line {number}")
        else:
            counts[unicodedata.normalize("NFC", cells[word_at])] += count
    size = declared if tokens is None else tokens
    if size is None and counts and (normed := file.heading(["type"], ["freq"], ["normfreq"])):
        size = _size_from_rates(file, normed[0], normed[1][1:], counts.total())
        notes.add(
            "Size of the corpus, as NormFreq gives it", f"{size:,} tokens for {Path(path).name}"
        )
    return counts, size


def _size_from_rates(file: ListFile, start: int, places: list[int], listed: int) -> int:
    """The size that AntConc 4's rounded rates per million words all allow."""
    least, most = float(listed), inf
    for row in file.below(start):
        cell = "".join(row[1][places[1] : places[1] + 1])
        if not (found := _RATE.fullmatch(cell)):
            raise file.error(row, "a number in the column NormFreq", _GIVE_SIZE)
        count = (_count(row[1][places[0]]) or 0) * 1e6
        rate = float(re.sub(r"\D", "", found[1]) + "." + (found[2] or "0"))
        # Spreadsheets drop zeros at the end, so the true rate is at least as close as this.
        error = 0.501 * 10.0 ** -len(found[2] or "")
        least = max(least, count / (rate + error))
        most = min(most, count / (rate - error) if rate > error else inf)
        if least > most:
            raise file.error(row, "a NormFreq per million words that fits the others", _GIVE_SIZE)
    if most == inf:
        raise file.error(file.rows[start], "a NormFreq above 0", _GIVE_SIZE)
    return round((least + most) / 2)


def _layout(file: ListFile, notes: Notes) -> tuple[int, list[int]]:
    """The first row of data and the columns of the word and its count, by what the cells hold."""
    shapes = ["".join(map(_kind, cells)) for _, cells in file.rows[:SAMPLE_ROWS]]
    usual = Counter(shape for shape in shapes if "9" in shape and "a" in shape).most_common(1)
    if not usual:
        raise file.error(file.rows[0], _EXPECTED)
    shape = usual[0][0]
    # A word and its count in either order; or a rank and then both, as in AntConc and CQPweb.
    if shape.replace(" ", "") not in ("a9", "9a", "99a", "9a9"):
        raise ValueError(
            f"{file.path} has several columns that may hold the words or their counts; head the "
            "right ones 'word' and 'count'"
        )
    titles = list(takewhile(_has_no_count, file.rows[:MOST_TITLE_LINES]))
    if titles and len(titles[-1][1]) == len(shape) and not _names_columns(titles[-1][1]):
        raise file.error(titles[-1], _EXPECTED, "; a heading must say 'word' or 'count'")
    for row in titles:
        notes.add("Taken as a heading of a word list", f"{shown(row)} in {file.path}")
    return len(titles), [shape.index("a"), shape.rindex("9")]


def _has_no_count(row: Row) -> bool:
    return len(row[1]) == 1 or not any(map(_BROKEN_COUNT.search, row[1]))


def _names_columns(cells: list[str]) -> bool:
    is_usual = is_named(cells, _WORD_HEADINGS + _COUNT_HEADINGS)
    return is_usual or any(map(_OTHER_HEADINGS.match, cells))


def _kind(cell: str) -> str:
    return " " if not cell else "a" if _count(cell) is None else "9"


def _count(cell: str) -> int | None:
    if _SCIENTIFIC.fullmatch(cell):
        return int(float(cell)) if float(cell).is_integer() else None
    if not (found := _COUNT.fullmatch(cell)):
        return None
    return int(found[2] or re.sub(r"\D", "", found[1]))
