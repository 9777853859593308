"""Numbers, words and small tables as plain text for people."""

import math
import sys
import textwrap
import unicodedata
from collections.abc import Callable, Iterable, Sequence

WIDTH = 96
_IN_ASCII = {"≤": "<=", "χ": "chi", "²": "2", "∞": "inf", "…": "...", "–": "-", "“": '"', "”": '"'}
_IN_ASCII |= {"†": "+", "×": "x"}


class Prose(str):
    """Text that can be printed whatever the encoding of standard output.

    On Windows, that is a code page such as cp1252 once the output is redirected.
    """

    def __str__(self) -> str:
        encoding = getattr(sys.stdout, "encoding", None) or "utf-8"
        lacking = {
            sign: plain for sign, plain in _IN_ASCII.items() if not sign.encode(encoding, "ignore")
        }
        return (
            self.translate(str.maketrans(lacking))
            .encode(encoding, "backslashreplace")
            .decode(encoding)
        )


class Note(str):
    """A sentence that `merged` can join with others on its topic."""

    topic: str
    items: Sequence[str]

    @classmethod
    def of(cls, topic: str, items: Sequence[str], alone: str | None = None) -> "Note":
        """Such as "Skipped as hidden: a, b." It may have a fuller wording while it is `alone`."""
        note = cls(alone or f"{topic}{': ' * bool(items)}{some_of(items)}.")
        note.topic, note.items = topic, items
        return note


def merged(notes: Iterable[str]) -> tuple[str, ...]:
    """The notes without repeats, and with one for each topic."""
    alike: dict[str, list[str]] = {}
    for note in notes:
        alike.setdefault(getattr(note, "topic", note), []).append(note)
    return tuple(
        Note.of(topic, [item for note in group for item in getattr(note, "items", ())])
        if len(set(group)) > 1
        else group[0]
        for topic, group in alike.items()
    )


def left_out(what: str) -> Note:
    return Note.of("Left out of the test", [what])


def plural(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def times(number: int) -> str:
    return {1: "once", 2: "twice"}.get(number, f"{number:,} times")


def some_of(items: Iterable[object], most: int = 10) -> str:
    """The first few items, and how many others there are."""
    distinct = list(dict.fromkeys(map(str, items)))
    others = f" and {len(distinct) - most:,} more" if len(distinct) > most else ""
    return ", ".join(distinct[:most]) + others


def quoted(items: Iterable[object], most: int = 10) -> str:
    """The same in quotation marks, for words or names that could pass for part of a sentence."""
    return some_of((f"“{item}”" for item in items), most)


def format_p(log10_p: float, power: Callable[[int], str] = "e{}".format) -> str:
    """A p-value from its logarithm, so that it may be smaller than any float. NaN is blank."""
    if math.isnan(log10_p):
        return ""
    if log10_p >= -4 or math.isinf(log10_p):
        return f"{10**log10_p:.3g}"
    exponent = math.floor(log10_p)
    digits, carry = f"{10 ** (log10_p - exponent):.1e}".split("e")
    return digits + power(exponent + int(carry))


def score(value: float) -> str:
    """A measurement of any size, with three digits that matter or all those before the point."""
    if not 1e-5 <= abs(value) < 1e12:
        return f"{value:z.3g}"
    return f"{value:,.{max(2 - math.floor(math.log10(abs(value))), 0)}f}"


def capitalized(text: str) -> str:
    """Unlike `str.capitalize`, this leaves the capitals of "MTLD" and of names alone."""
    return text[:1].upper() + text[1:]


def state_p(log10_p: float, is_bound: bool) -> str:
    """Such as "p = 0.03" or "p ≤ 2.0e-5"."""
    return f"p {'≤' if is_bound else '='} {format_p(log10_p)}"


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def printable(text: str) -> str:
    """The text with control characters spelled out, which a terminal obeys and XML forbids."""
    if text.isprintable():
        return text
    return "".join(ascii(char)[1:-1] if _is_control(char) else char for char in text)


def shorten(text: str, most: int) -> str:
    """The text, or its start and an ellipsis, in at most `most` characters."""
    return text if len(text) <= most else f"{text[: most - 1]}…"


def paragraphs(texts: Iterable[str]) -> str:
    """Each text wrapped, on lines of its own."""
    wrapper = textwrap.TextWrapper(WIDTH, break_on_hyphens=False, break_long_words=False)
    return "\n".join(wrapper.fill(printable(text)) for text in texts)


def _is_control(char: str) -> bool:
    reorders_text = "\u202a" <= char <= "\u202e" or "\u2066" <= char <= "\u2069"
    is_not_xml = char in "\ufffe\uffff"
    return reorders_text or is_not_xml or unicodedata.category(char) in ("Cc", "Cs", "Zl", "Zp")


def cell_width(text: str) -> int:
    """The cells that a terminal gives the text."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
