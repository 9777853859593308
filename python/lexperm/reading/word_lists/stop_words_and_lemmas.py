"""Files of stop words and of lemmas."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain

from lexperm.reading.notes import Notes
from lexperm.reading.word_lists.rows import ListFile, is_named, shown

_STOP_HEADINGS = ("stopword", "stoplist")
_FORM_HEADINGS = ("form", "wordform", "word", "token", "type", "term")
_WORD_HEADINGS = _STOP_HEADINGS + _FORM_HEADINGS
_LEMMA_HEADINGS = ("lemma", "headword", "base", "baseform")
_LONGEST_PHRASE = 4
# What stands in quotation marks is one entry, and so is what has no more than spaces in it.
_ENTRY = re.compile(r'"([^\t,;|"]+)"(?![^\s,;|])|([^\s,;|][^\t,;|]*)')
_WORD = re.compile(r'"([^\t,;|"]+)"(?![^\s,;|])|([^\s,;|]+)')
_ADVICE = "; if the list has a title or more columns, head the right ones 'form' and 'lemma'"


def read_stop_words(path: str, notes: Notes) -> list[str]:
    """The column headed `word`, or else all words between white space, commas or semicolons."""
    words = _stop_words(_without_comments(path, notes), notes)
    _note_phrases(words, path, notes)
    return words


def _stop_words(file: ListFile, notes: Notes) -> list[str]:
    if is_named(["".join(file.rows[0][1])], _STOP_HEADINGS):
        return _listed(file.path, file.lines[1:])
    # In plain text, "word" may well be a stop word.
    found = (file.heading(_WORD_HEADINGS) or _vector_heading(file)) if file.is_table else None
    if found and _is_above_data(file, found[0]):
        start, (place,) = found
        _note_heading(file, start, notes)
        if len(file.rows[start - 1][1]) == 1 and not place:
            # With one column there is no separator, and a space does not end a cell.
            return [entry for _, line in file.lines[start:] for entry in _entries(line)[:1]]
        return [word for _, cells in file.below(start) for word in cells[place : place + 1] if word]
    return _listed(file.path, file.lines)


def _listed(path: str, lines: list[tuple[int, str]]) -> list[str]:
    """The entries of a list. Spaces part them only where neither marks nor line ends do."""
    entries = [_entries(line) for _, line in lines]
    lengths = [len(_words(line)) for _, line in lines]
    longest = max(lengths, default=0)
    is_one_a_line = lengths.count(1) >= len(lines) / 2 + (longest > _LONGEST_PHRASE)
    if is_one_a_line or any(len(found) > 1 for found in entries):
        return list(chain.from_iterable(entries))
    if 1 in lengths and longest <= _LONGEST_PHRASE:
        number, line = lines[lengths.index(longest)]
        raise _word_or_phrase(path, number, line)
    return [word for _, line in lines for word in _words(line)]


def read_lemma_list(path: str, notes: Notes) -> dict[str, str]:
    """The lemma of each form, from lines such as `went go`, or `go -> goes, went` as in AntConc."""
    file = _without_comments(path, notes)
    lemmas: dict[str, str] = {}
    for form, lemma in _pairs(file, notes):
        if lemmas.setdefault(form, lemma) != lemma:
            notes.add(f"Forms with several lemmas in {path}, of which the first counts", form)
    _note_phrases(lemmas, path, notes)
    return lemmas


def _pairs(file: ListFile, notes: Notes) -> Iterator[tuple[str, str]]:
    if any("->" in line for _, line in file.lines):
        has_marks = any(len(_entries(line.partition("->")[2])) > 1 for _, line in file.lines)
        for number, line in file.lines:
            lemma, arrow, forms = line.partition("->")
            if not has_marks and _words(forms) != _entries(forms):
                raise _word_or_phrase(file.path, number, forms)
            if arrow:
                yield from ((form, " ".join(_words(lemma))) for form in _entries(forms))
            else:
                yield from _two_columns(replace(file, lines=[(number, line)]), notes)
    else:
        yield from _two_columns(file, notes)


def _two_columns(file: ListFile, notes: Notes) -> list[tuple[str, str]]:
    start, places = file.heading(_FORM_HEADINGS, _LEMMA_HEADINGS) or (0, [0, 1])
    _note_heading(file, start, notes)
    pairs = []
    for row in file.below(start):
        cells = row[1] if start or len(row[1]) > 1 else _words("".join(row[1]))
        is_whole = len(cells) > max(places) and all(cells[place] for place in places)
        if not is_whole or (len(cells) > 2 and not start):
            raise file.error(row, "a form and its lemma", _ADVICE)
        pairs.append((cells[places[0]], cells[places[1]]))
    # A lemma has many forms, and a form seldom has two lemmas.
    forms, lemmas = ({pair[side] for pair in pairs} for side in (0, 1))
    if not start and len(forms) < len(lemmas):
        raise ValueError(
            f"{file.path} seems to have each lemma before its form; give it a first line that "
            "names its columns 'lemma' and 'form', in their order"
        )
    return pairs


def _vector_heading(file: ListFile) -> tuple[int, list[int]] | None:
    """R and pandas save a vector under any heading, beside an index that has none."""
    filled = [list(map(bool, cells)) for _, cells in file.rows[:2]]
    is_vector = filled == [[False, True], [True, True]] and file.rows[1][1][0].isdecimal()
    return (1, [1]) if is_vector else None


def _is_above_data(file: ListFile, start: int) -> bool:
    """Whether a heading has rows below it, and above it only titles, which are no single words."""
    *titles, heading = (line.strip() for _, line in file.lines[:start])
    is_among_words = len(_words(heading)) == 1 and any(len(_words(t)) == 1 for t in titles)
    return start < len(file.lines) and not is_among_words


def _note_heading(file: ListFile, start: int, notes: Notes) -> None:
    for row in file.rows[:start]:
        notes.add(f"Taken as a heading in {file.path}", shown(row))


def _without_comments(path: str, notes: Notes) -> ListFile:
    """Comments start at `# ` or, in Snowball's lists, at a `|` that follows no word directly."""
    file = ListFile.read(path, _WORD_HEADINGS, None, notes)
    bare = ((n, re.sub(r"(#\s|#$|(?<!\S)\|).*", "", line)) for n, line in file.lines)
    if not (lines := [(number, line) for number, line in bare if line.strip()]):
        raise ValueError(f"{path} has no words")
    return replace(file, lines=lines)


def _note_phrases(entries: Iterable[str], path: str, notes: Notes) -> None:
    for phrase in (entry for entry in entries if " " in entry):
        notes.add(
            f"Phrases in {path}, which match only a token that has spaces in it", repr(phrase)
        )


def _word_or_phrase(path: str, line: int, text: str) -> ValueError:
    return ValueError(
        f"{path}, line {line}: {text.strip()!r:.60} could be several words or one phrase; put "
        "commas between words, or quotation marks around a phrase"
    )


def _entries(line: str, pattern: re.Pattern[str] = _ENTRY) -> list[str]:
    found = (quoted or bare.strip().strip('"') for quoted, bare in pattern.findall(line))
    return [" ".join(words) for entry in found if (words := entry.split())]


def _words(line: str) -> list[str]:
    return _entries(line, _WORD)
