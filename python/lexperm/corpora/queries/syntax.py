"""Reads a query, in a notation after CQPweb's simple syntax. `docs/queries.md` is its manual.

phrases = phrase { "|" phrase }         outside parentheses, this bar has a space beside it
phrase  = item { " " item }
item    = choice { "|" choice }         only outside parentheses
choice  = "(" phrases ")" [ "?" | "{2}" | "{0,3}" ]  |  token
token   = [ pattern | "{" pattern "}" | "=" pattern ] [ "_" pattern ]
pattern = "/" regular expression "/"  |  letters, "?", "*", "+", "[a,b]" and escapes
"""

import re
from collections.abc import Sequence
from typing import NoReturn

from lexperm import _core
from lexperm._base.wording import shorten
from lexperm.corpora.queries.index import Index
from lexperm.corpora.queries.lexicon import Lexicon
from lexperm.corpora.queries.query import Condition, Layer, Phrase, Query, escape

#: Alternatives are spelled out as phrases of fixed lengths, with at most so many slots in all.
_MOST_SLOTS = 100_000
_LONGEST = 200
_MOST_SPELLINGS = 10_000
_DEEPEST = 30

_SPACE = re.compile(r"\s*")
_PIECE = re.compile(r"\S+")
_TIGHT_BAR = re.compile(r"\|(?=\S)")
_END_OF_CHOICE = re.compile(r"(?=[\s|)]|\Z)")
_REPEAT = re.compile(r"\?|\{(\d{1,9})(?:,(\d{1,9}))?\}")
_FORM = re.compile(r"=(?=[^\s|)])")
_LEMMA_AND_TAG = re.compile(r"\{[^/\\]+/[A-Z]+")
_REGEX = re.compile(r"(?s)/((?:[^/\\]|\\.)*)/")
_LETTERS = re.compile(r"(?s)(?:[^\s|(){}\[\]?*+\\_,]|\\.)+")
_LETTERS_OR_COMMAS = re.compile(r"(?s)(?:[^\s|(){}\[\]?*+\\_]|\\.)+")
_ESCAPE = re.compile(r"(?s)\\(.)")
_WILDCARDS = {"?": "?", "*": "*", "+": "?*"}
_OPERATOR = re.compile(r"[?*+|]")


def parse_query(text: str, indexes: Sequence[Index]) -> Query:
    """The query that a text is in these corpora. A word that they have is taken as it stands.

    A malformed query is a ValueError that points at the place. One that names a word which the
    corpora do not count is an `UncountedError`.
    """
    if not isinstance(text, str):
        raise ValueError(f"a query must be some text, not {text!r}")
    return _Parser(text, Lexicon(indexes)).query()


class _Parser:
    """Each method reads one rule of the grammar, and gives the phrases that it allows."""

    def __init__(self, text: str, lexicon: Lexicon) -> None:
        self._text = text
        self._lexicon = lexicon
        self._at = 0
        self._as_they_stand: list[str] = []

    def query(self) -> Query:
        # An annotation's token may hold a space.
        phrases = self._known(self._text) or self._phrases(depth=0)
        if self._at < len(self._text):
            self._fail("this parenthesis was never opened")
        if not any(phrases):
            self._fail("it asks for no word", 0)
        return Query(self._text, tuple(filter(None, phrases)), tuple(self._as_they_stand))

    def _known(self, piece: str) -> list[Phrase]:
        if (word := self._lexicon.as_it_stands(piece)) is None:
            return []
        self._at += len(piece)
        if _OPERATOR.search(piece):
            self._as_they_stand.append(piece)
        return _one(Condition("counted", (escape(word),), piece))

    def _phrases(self, depth: int) -> list[Phrase]:
        phrases = self._phrase(depth)
        while self._skip("|"):
            phrases += self._phrase(depth)
        return _merged(phrases)

    def _phrase(self, depth: int) -> list[Phrase]:
        phrases: list[Phrase] = []
        while self._take(_SPACE) and (piece := _PIECE.match(self._text, self._at)):
            start = self._at
            known = [] if depth else self._known(piece[0])
            if not known and piece[0][0] in "|)":
                break
            phrases = self._joined(phrases or [()], known or self._item(depth), start)
        if not phrases:
            self._fail("a word is missing here")
        return phrases

    def _item(self, depth: int) -> list[Phrase]:
        phrases = self._choice(depth)
        while not depth and self._take(_TIGHT_BAR):
            phrases += self._choice(depth)
        return _merged(phrases)

    def _choice(self, depth: int) -> list[Phrase]:
        phrases = self._group(depth) if self._next == "(" else self._token()
        if not self._take(_END_OF_CHOICE):
            self._fail(
                "a space is missing here; within a word, write alternatives as in colo[u,]r, "
                "and put a backslash before a sign that is part of the word"
            )
        return phrases

    def _group(self, depth: int) -> list[Phrase]:
        start = self._at
        if depth == _DEEPEST:
            self._fail(f"parentheses nest more than {_DEEPEST} deep")
        self._skip("(")
        phrases = self._phrases(depth + 1)
        if not self._skip(")"):
            self._fail("this parenthesis is never closed", start)
        if (repeat := self._take(_REPEAT)) is None:
            if self._next in ("*", "+", "{"):
                self._fail("give the least and the most repeats, such as {0,3}")
            return phrases
        least, most = (int(repeat[1]), int(repeat[2] or repeat[1])) if repeat[1] else (0, 1)
        if least > most:
            self._fail("the least number of repeats must come first", repeat.start())
        if not any(phrases):
            self._fail("these parentheses ask for no word", start)
        repeated: list[Phrase] = [()]
        for number in range(most):
            more = phrases if number < least else [(), *phrases]
            repeated = self._joined(repeated, more, repeat.start())
        return repeated

    def _token(self) -> list[Phrase]:
        start, lexicon = self._at, self._lexicon
        if self._skip("{"):
            words = self._pattern(lexicon.layer_for("lemma"), until_tag=False)
            if _LEMMA_AND_TAG.fullmatch(self._text, start, self._at):
                self._fail("a tag follows the lemma's braces, as in {light}_VERB", start)
            if not self._skip("}"):
                self._fail("this brace is not closed after one lemma", start)
        elif self._take(_FORM):
            words = self._pattern(lexicon.layer_for("form"))
        elif self._next == "_" and not lexicon.underscore_is_letter:
            words = []
        else:
            words = self._pattern("word")
            if self._next == "_" and lexicon.counts_tags:
                self._at = start
                words = self._pattern("form")
        if not self._skip("_"):
            return [tuple(((word,),) for word in words)]
        return _one(*words, *self._pattern(lexicon.layer_for("tag"), until_tag=False))

    def _pattern(self, layer: Layer, until_tag: bool = True) -> list[Condition]:
        """A condition on one token, or one on each if the corpus cuts these letters in several."""
        start = self._at
        if self._next == "/":
            return [Condition(layer, self._regex(layer), self._text[start : self._at])]
        has_underscores = not until_tag or self._lexicon.underscore_is_letter
        globs, is_plain = self._wildcards(layer, has_underscores)
        if not (written := self._text[start : self._at]):
            self._fail(f"a {'tag' if layer == 'tag' else 'word'} is missing here")
        if is_plain and layer == "word":
            words = self._lexicon.read(_ESCAPE.sub(r"\1", written))
            return [Condition(layer, (escape(word),), word) for word in words]
        return [Condition(layer, tuple(globs), written)]

    def _regex(self, layer: Layer) -> str:
        if (found := self._take(_REGEX)) is None:
            self._fail("this regular expression has no closing slash")
        if fault := _core.regex_fault(found[1]):
            place, why = fault
            self._fail(f"the regular expression has a fault: {why}", found.start(1) + place)
        return f"(?i){found[1]}" if self._lexicon.ignores_case(layer) else found[1]

    def _wildcards(
        self, layer: Layer, has_underscores: bool, in_brackets: bool = False
    ) -> tuple[list[str], bool]:
        """The spellings that the square brackets allow, and whether there are only letters."""
        globs, is_plain = [""], True
        while True:
            start, sign = self._at, self._next
            if letters := self._take(_LETTERS if in_brackets else _LETTERS_OR_COMMAS):
                endings = [escape(self._lexicon.spell(_ESCAPE.sub(r"\1", letters[0]), layer))]
            elif has_underscores and self._skip("_"):
                endings = ["_"]
            elif sign in _WILDCARDS and self._skip(sign):
                endings, is_plain = [_WILDCARDS[sign]], False
            elif not in_brackets and self._skip("["):
                endings, is_plain = self._brackets(layer, start), False
            elif sign == "\\":
                self._fail("a backslash must be followed by the sign that it stands for")
            elif sign == "]" and not in_brackets:
                self._fail("this bracket was never opened")
            else:
                return globs, is_plain
            if len(globs) * len(endings) > _MOST_SPELLINGS:
                self._fail(f"the brackets allow more than {_MOST_SPELLINGS:,} spellings", start)
            globs = [glob + ending for glob in globs for ending in endings]

    def _brackets(self, layer: Layer, start: int) -> list[str]:
        endings = []
        while True:
            self._take(_SPACE)
            endings += self._wildcards(layer, has_underscores=True, in_brackets=True)[0]
            self._take(_SPACE)
            if not (self._skip(",") or self._skip("|")):
                break
        if not self._skip("]"):
            self._fail("this bracket is not closed after its alternatives, as in [ise,ize]", start)
        if len(endings) == 1:
            self._fail("square brackets hold alternatives between commas, as in [a,e]", start)
        return endings

    def _joined(self, firsts: list[Phrase], seconds: list[Phrase], at: int) -> list[Phrase]:
        slots = sum(map(len, firsts)) * len(seconds) + sum(map(len, seconds)) * len(firsts)
        if slots > _MOST_SLOTS or max(map(len, firsts)) + max(map(len, seconds)) > _LONGEST:
            self._fail("it is too long or has too many combinations; allow fewer repeats", at)
        return list(dict.fromkeys(first + second for first in firsts for second in seconds))

    @property
    def _next(self) -> str:
        return self._text[self._at : self._at + 1]

    def _skip(self, sign: str) -> bool:
        is_next = self._next == sign
        self._at += is_next
        return is_next

    def _take(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        if found := pattern.match(self._text, self._at):
            self._at = found.end()
        return found

    def _fail(self, why: str, at: int | None = None) -> NoReturn:
        at = self._at if at is None else at
        rest = self._text[at:]
        place = f"character {at + 1}, {shorten(rest, 20)!r}" if rest else "its end"
        raise ValueError(f"the query {shorten(self._text, 80)!r} is malformed at {place}: {why}")


def _one(*conditions: Condition) -> list[Phrase]:
    return [((conditions,),)]


def _merged(phrases: list[Phrase]) -> list[Phrase]:
    """The same alternatives, with all those of one token in one slot."""
    slot = tuple(together for phrase in phrases if len(phrase) == 1 for together in phrase[0])
    longer = [phrase for phrase in phrases if len(phrase) != 1]
    return [(slot,), *longer] if slot else longer
