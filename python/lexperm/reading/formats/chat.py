"""The CHAT transcripts of CHILDES and TalkBank.

Only the main tiers are read. PyLangAcq takes a damaged line for speech, and loses the words of an
utterance that its %mor tier does not match.
"""

import re
from collections.abc import Iterator
from functools import cache

from lexperm.reading.documents import Text
from lexperm.reading.files.input import Input
from lexperm.reading.formats.speakers import by_speaker

_TIER = re.compile(r"([*%@])([^:]*):?(.*)", re.DOTALL)
_ID_FIELDS = ("language", "corpus", "speaker", "age", "sex", "group", "ses", "role", "education")
#: Codes in brackets, links to the recording, and pauses.
_CODE = re.compile(r"\[[^\[\]]*+\]|\x15[^\x15]*+\x15|\([\d:]*+\.+\d*\)|[<>]")
#: Events, fragments, omitted words, links between utterances, and speech that was not made out.
_NO_WORD = re.compile(r"(?:&[=+*~{}]|&(?!-)|0|\+).*|(?:xxx?|yyy?|www)(?:@.*)?|[‡„]")
#: A word's special form, and the marks of omitted sounds, length, stress, pitch and overlap.
_IN_WORD = re.compile(r"^&-|[@$].*|↫[^↫]*↫|[():^ˈˌ↑↓⌈⌉⌊⌋≠°∆∇⁎☺∬Ϋ∮§⁇◉▁▔\x01-\x04]")


def read_transcript(source: Input) -> Iterator[Text]:
    """A document for each speaker, with what the headers say about them."""
    turns: list[tuple[str, str]] = []
    about: dict[str, dict[str, str]] = {}
    spoken = cache(_spoken)
    for number, kind, label, content in _tiers(source):
        if kind == "*":
            bare = _CODE.sub(" ", content)
            if not label or label != "".join(label.split()) or "[" in bare or "]" in bare:
                problem = "expected *SPEAKER: and an utterance in which each bracket is closed"
                raise source.error(number, problem)
            turns.append((label, " ".join(filter(None, map(spoken, bare.split())))))
        elif (kind, label) == ("@", "Participants"):
            for code, *names in filter(None, map(str.split, content.split(","))):
                about.setdefault(code, {}).update(zip(["role"], names[-1:], strict=False))
        elif (kind, label) == ("@", "ID"):
            cells = zip(_ID_FIELDS, map(str.strip, content.split("|")), strict=False)
            fields = {name: cell for name, cell in cells if cell}
            about.setdefault(fields.get("speaker", ""), {}).update(fields)
    return by_speaker(source.file.name, turns, about)


def _tiers(source: Input) -> Iterator[tuple[int, str, str, str]]:
    """Each tier's line, first sign, label and content. An indented line goes on with the last."""
    number = 1
    for tier in re.split(r"\n(?![ \t])", source.whole_text()):
        if found := _TIER.match(tier):
            yield number, found[1], found[2].strip(), found[3]
        elif tier.strip():
            problem = f"a line of CHAT starts with *, %, @ or a tab, unlike {tier!r:.40}"
            raise source.error(number, problem)
        number += tier.count("\n") + 1


def _spoken(token: str) -> str:
    if token.startswith("+") and token[-1] in ".?!":
        return token[-1]
    return "" if _NO_WORD.fullmatch(token) else re.sub("[+_]", " ", _IN_WORD.sub("", token))
