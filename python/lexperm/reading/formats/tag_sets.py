"""Tells a column of tags from one of words, without knowing which tag set it is from."""

import re
from collections.abc import Iterable, Sequence

from lexperm import _core

#: Frequent tags of the Penn, Brown, CLAWS, Universal and Stuttgart sets that are no common words.
_KNOWN = re.compile(
    r"(?i:nn[ps12]?|nnps|np[s01]?|vb[dgnpz]?|vv[0bdginz]|jj[rs]?|prp\$?|pps[so]?|dt|rb|aj0|at[01])"
    r"|NOUN|PROPN|VERB|ADJ[AD]?|ADV|ADP|DET|PRON|AUX|PUNCT|SENT|APPR|PPER|V[VAM]FIN|[BI]-[A-Za-z]+"
)
_TAG = re.compile(r"[A-Za-z][!-~]{0,24}")
_SHORT_TAG = re.compile(r"[A-Za-z][A-Za-z0-9:+-]{0,7}")
_NUMBER = re.compile(r"\d+([-.]\d+)?")
_MOSTLY = 0.8
_MARKS = frozenset(".,。，।،")


def are_tags(tags: Sequence[str], forms: Sequence[str]) -> bool:
    """Whether these are the tags of those forms: partly of a known set, or few and repeated."""
    named = [tag for tag in tags if any(map(str.isalpha, tag))]
    if not named or sum(map(bool, map(_TAG.fullmatch, named))) < _MOSTLY * len(named):
        return False
    known = list(filter(_KNOWN.fullmatch, named))
    if len(set(known)) >= 2 and len(known) >= len(named) / 5:
        return True
    # Unlike the entries of a list, the words of a text have marks between them, or they repeat.
    has_marks = len(set(named)) >= 3 and not _MARKS.isdisjoint(forms)
    do_repeat = 4 <= len(set(named)) <= len(set(forms)) / 2 < len(forms) * _MOSTLY / 2
    is_text = has_marks or (do_repeat and "".join(named).isupper() and not "".join(forms).isupper())
    are_short = sum(map(bool, map(_SHORT_TAG.fullmatch, named))) >= _MOSTLY * len(named)
    return is_text and are_short


def column_names(rows: Sequence[Sequence[str]]) -> list[str]:
    """What the columns seem to hold, up to the last that is a "form", "tag" or "lemma"."""
    columns = list(zip(*rows, strict=False))
    worded = (place for place, cells in enumerate(columns) if not _are_numbers(cells))
    form = next(worded, 0)
    names = {form: "form"}
    for place, cells in enumerate(columns[form + 1 :], form + 1):
        alike = sum(
            a[:2].lower() == b[:2].lower() for a, b in zip(cells, columns[form], strict=True)
        )
        if alike > len(cells) / 2:
            names[place] = "other" if "lemma" in names.values() else "lemma"
        elif "tag" not in names.values() and are_tags(cells, columns[form]):
            names[place] = "tag"
    last = max(place for place, name in names.items() if name != "other")
    return [names.get(place, "other") for place in range(last + 1)]


def tagged_columns(lines: Iterable[str], width: int) -> list[str] | None:
    """What the parts of the tokens seem to hold, if most have so many and one is a tag."""
    tokens = [token for line in lines for token in _core.tagged_tokens(line)]
    rows = [parts for token in tokens if (parts := _core.tagged_parts(token, width))]
    if len(rows) >= max(3, _MOSTLY * len(tokens)) and "tag" in (columns := column_names(rows)):
        return columns + ["other"] * (width - len(columns))
    return None


def _are_numbers(cells: Sequence[str]) -> bool:
    return all(map(_NUMBER.fullmatch, cells))
