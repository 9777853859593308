"""What is said in SubRip and WebVTT subtitles.

Libraries for playing or editing subtitles pass over damaged cues in silence, and know nothing of
captions that repeat each line as they scroll.
"""

import re
from collections.abc import Iterator

from lexperm.reading.documents import Text
from lexperm.reading.files.input import Input
from lexperm.reading.formats.elements import unescape

_TIME = r"(?:\d+:)?\d\d?:\d\d(?:[.,:]\d{1,3})?"
TIMING = re.compile(rf"[ \t]*{_TIME}[ \t]*-->[ \t]*{_TIME}")
_WORD_TIME = re.compile(rf"<{_TIME}>")
_STYLE = re.compile(
    rf"<rt\b[^<>]*+>[^<>]*+|</?[A-Za-z][^<>]*+>|<{_TIME}>|\{{(?:\\|[A-Za-z]:)[^{{}}]*+\}}"
)
_BROKEN_TIMING = re.compile(r"\s*+(\d+:\d\d:\d\d[.,]\d|\d[\w:.,]*+\s*--+>|-->\s*\d)")
_CODED_SPACE = re.compile(r"\\[Nh]")
_ASIDE = re.compile(r"(WEBVTT|NOTE|STYLE|REGION)(\s|$)")


def read_subtitles(source: Input) -> Iterator[Text]:
    """The file as one document. A sentence goes on from one cue to the next."""
    text = source.whole_text()
    # Only automatic captions time each word, and they show each line again above the next.
    scrolls = bool(_WORD_TIME.search(text))
    said: list[str] = []
    for cue in _cues(source, text.split("\n")):
        for place, line in enumerate(filter(str.strip, cue)):
            shown = " ".join(_CODED_SPACE.sub(" ", unescape(_STYLE.sub("", line))).split())
            is_repeated = scrolls and not place and said[-1:] == [shown] and "<" not in line
            if shown and not is_repeated:
                said.append(shown)
    yield Text(source.file.name, ["\n".join(said)])


def _cues(source: Input, lines: list[str]) -> Iterator[list[str]]:
    """The lines of text below each timing."""
    is_vtt = next(filter(str.strip, lines), "").startswith("WEBVTT")
    cue: list[str] | None = None
    is_aside = False
    for at, line in enumerate(lines):
        is_above_timing = at + 1 < len(lines) and "-->" in lines[at + 1]
        if TIMING.match(line):
            yield cue or []
            cue, is_aside = [], False
        elif not line.strip():
            is_aside = False
        elif is_aside or (is_vtt and (not at or not lines[at - 1]) and _ASIDE.match(line)):
            is_aside = True
        elif is_above_timing and (line.strip().isdecimal() or (is_vtt and not lines[at - 1])):
            continue
        elif cue is None or _BROKEN_TIMING.match(line):
            expected = "a timing such as 00:00:01,000 --> 00:00:02,000"
            raise source.error(at + 1, f"expected {expected}, not {line.strip()!r:.60}")
        else:
            cue.append(line)
    yield cue or []
