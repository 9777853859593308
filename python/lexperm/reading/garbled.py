"""Refuses text whose words are garbled, whatever garbled them.

Some signs are sure in a single word of any text. Weaker ones count only in a file whose encoding
was guessed, and only where they are many.
"""

import re
from collections.abc import Iterable, Iterator
from functools import cache

from lexperm import _core

#: The code pages in which programs most often misread UTF-8.
_CODE_PAGES = ("cp1252", "cp1250", "cp1251", "mac_roman")
#: The small letters of Greek, Cyrillic, Hebrew and Arabic in UTF-8, as patterns of bytes.
_ALPHABETS = (
    "<ce><b1-bf>|<cf><80-89>",
    "<d0><b0-bf>|<d1><80-8f>",
    "<d7><90-aa>",
    "<d8><a7-ba>|<d9><81-8a>",
)
#: UTF-8 that spells nothing in any of these code pages. One letter alone could: É® is U+026E.
_MISREAD = (
    "<e2><80><90-a6>",  # Dashes and quotation marks
    "<f0><9f><80-bf>{2}",  # Emoji
    "(?:<e0-ed><80-bf>{2}){3}",  # The scripts of Asia
    "[a-z]{2}<c3><9f-b8>",  # Latin letters with accents
    "<c3><a4,a8,a9,b6,bc>[a-z]{2}",
)
#: Windows-1252 shows the first byte of a Latin letter as a capital, which is rare inside a word.
_MISREAD_AS_WESTERN = (
    "[a-z]<c2-c5><80-b1,b4-bf>",
    "<c3><a1-aa,b1-b3,b5,b6,ba,bc>[a-z]",
    "(?:^|[^A-Z])<c2><a3,a7,a9,b0>",
)
_LOST_LETTER = "[A-Za-zÀ-ӿ]\ufffd+[A-Za-zÀ-ӿ]"

_ESCAPE = re.compile(r"\x1b\$(?:[@B]|\([DOPQ]|(\)C))")
_BEYOND_ASCII = re.compile(rb"[\x80-\xff]")
_WORD = re.compile(r"[^\0-@\[-`{-\x7f]+")
_WHOLE_CHARACTER = re.compile("(?<!\ufffd)[^\0-\x7f\ufffd](?!\ufffd)")
_ODD_WORD = re.compile(
    "^[À-ÿ]{4,}$"  # Another alphabet, read as Western European
    "|[a-z]{2}[Ά-ۿ]|[a-z][Ά-ۿก-๛][a-z]"  # The reverse
    "|[a-zß-ÿ][£¥±³¶¹¼¾¿─-▓][a-zß-ÿ]"  # A letter read as a symbol
    "|^[а-я][А-Я]{3,}$"  # KOI8 and Windows-1251 swap the cases
)
_STRETCH_BYTES = 1 << 12
_MOST_STRETCHES = 64
_MANY = 8


@cache
def signs() -> _core.Garbled:
    """What the encoder is to look out for, and to hand to `check_words`."""
    return _core.Garbled(_pattern())


@cache
def _pattern() -> str:
    """A pattern for what only a garbled word holds, in the syntax of both Python and the core."""
    anywhere = [*_MISREAD, *(f"(?:{letter}){{3}}" for letter in _ALPHABETS)]
    misread = [_as_read("|".join(anywhere), page) for page in _CODE_PAGES]
    # DOS shows the alphabets as lines and shades, which could be a drawing.
    misread.append(_as_read("|".join(_MISREAD), "cp437"))
    return "|".join([*misread, _as_read("|".join(_MISREAD_AS_WESTERN), "cp1252"), _LOST_LETTER])


def check_words(text: str, name: str) -> None:
    """Refuse a text that has a garbled word."""
    if text.isascii() or not (found := re.search(_pattern(), text)):
        return
    start = re.split("[\0- ]", text[max(found.start() - 12, 0) : found.start() + 1])[-1]
    word = start + re.split("[\0- ]", text[found.start() + 1 : found.end() + 12])[0]
    if "\ufffd" in found[0]:
        cause = "letters were lost when it was converted. Go back to the original text"
    else:
        cause = (
            "UTF-8 was read in another encoding. If you gave that encoding, leave it out. "
            "Otherwise repair the text, for example with fix_text from the Python package ftfy"
        )
    name = f"text {name}" if name.isdigit() else name or "a text"
    raise ValueError(
        f"{name} has garbled words, such as {word!r}, because {cause}. To count such words as "
        "they are, give the option keep_garbled (--keep-garbled)"
    )


def check_escapes(text: str, name: str) -> None:
    """Refuse ISO 2022, which passes for ASCII."""
    if "\x1b" in text and (found := _ESCAPE.search(text)):
        encoding = "iso-2022-kr" if found[1] else "iso-2022-jp"
        raise ValueError(
            f"{name} has garbled words, because it spells them with escape codes. "
            f"Give the encoding {encoding!r}"
        )


def check_code_page(block: bytes, encoding: str, name: str) -> None:
    """Refuse bytes whose words are garbled in the code page that was guessed for them."""
    stretches = list(_stretches(block))
    as_utf8 = [stretch.decode("utf-8", "replace") for stretch in stretches]
    whole = [len(_WHOLE_CHARACTER.findall(text)) for text in as_utf8]
    broken = [text.count("\ufffd") for text in as_utf8]
    if sum(whole) >= max(sum(broken), 1):
        raise ValueError(
            f"{name} would have garbled words, because it is in UTF-8 but for some stray bytes. "
            "Give the encoding 'utf-8' to find their line, and correct it. If the file is really "
            "in another encoding, give that"
        )
    for stretch, good, bad in zip(stretches, whole, broken, strict=True):
        if good >= _MANY and good > 2 * bad:
            raise _mixed(name, encoding, _words(stretch, encoding), "utf-8")
        words = _words(stretch, encoding)
        odd = list(filter(_ODD_WORD.search, words))
        if len(odd) >= max(len(words) / 10, 3):
            from chardet import detect

            raise _mixed(name, encoding, odd, detect(stretch)["encoding"])


def _mixed(name: str, encoding: str, words: Iterable[str], other: str | None) -> ValueError:
    return ValueError(
        f"{name} has garbled words when it is read as {encoding}, such as "
        f"{max(words, key=len)[:30]!r}; that part may be in {other or 'another encoding'}. If the "
        "whole file is in one encoding, give it. Otherwise save each part as a file of its own"
    )


def _stretches(block: bytes) -> Iterator[bytes]:
    """Samples from all over the block that have more than ASCII. They cover a short file."""
    step, at = max(len(block) // _MOST_STRETCHES, _STRETCH_BYTES), 0
    while found := _BEYOND_ASCII.search(block, at):
        # After a space, a character starts in every encoding.
        start = block.rfind(b" ", max(found.start() - 64, 0), found.start()) + 1 or found.start()
        yield block[start : start + _STRETCH_BYTES]
        at = start + step


def _words(stretch: bytes, encoding: str) -> list[str]:
    """The distinct words that depend on the encoding."""
    words = dict.fromkeys(_WORD.findall(stretch.decode(encoding, "replace")))
    return [word for word in words if not word.isascii()]


def _as_read(pattern: str, code_page: str) -> str:
    """The pattern with each set of bytes, such as <80-8f,a0>, as the code page shows them."""

    def characters(found: re.Match[str]) -> str:
        ranges = [bytes.fromhex(item.replace("-", "")) for item in found[1].split(",")]
        codes = [code for ends in ranges for code in range(ends[0], ends[-1] + 1)]
        shown = bytes(codes).decode(code_page, "ignore")
        # Latin-1 shows these bytes as control characters, as does Windows where it has no letter.
        return f"[{shown}{''.join(chr(code) for code in codes if code < 0xA0)}]"

    return re.sub("<(.+?)>", characters, pattern)
