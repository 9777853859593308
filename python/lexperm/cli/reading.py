"""The options and arguments with which every command names and reads its corpora."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING, Any, Literal, NoReturn, cast

import click

from lexperm._base.wording import printable
from lexperm.cli.options import option, take
from lexperm.reading.formats.registry import FORMATS
from lexperm.text.options import TOKEN_CHOICES

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus

Takes = Literal["one", "two", "groups"]
"""The corpora that a command takes, named as the method of `Corpora` that reads them."""

_FLAG: dict[str, Any] = {"is_flag": True, "default": None}
_LIST: dict[str, Any] = {"multiple": True, "metavar": "A,B"}
_OPTIONS: dict[str, dict[str, Any]] = {
    "where": {
        "multiple": True,
        "metavar": "COLUMN=VALUE",
        "help": "Use only such documents. Repeat a column to allow several values.",
    },
    "text": {"metavar": "COLUMN", "help": "The column of a table that holds the texts."},
    "metadata": {"metavar": "TABLE", "help": "A table with a row for each file or document."},
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook."},
    "format": {
        "type": click.Choice(list(FORMATS)),
        "help": "The format, if the extension misleads.",
    },
    "encoding": {"metavar": "NAME", "help": "The files' encoding, in place of a guess."},
    "drop_elements": _LIST | {"help": "XML or HTML elements to leave out, such as speaker,stage."},
    "columns": _LIST | {"help": "The columns of a vertical file, such as form,lemma,tag."},
    "layer": {
        "type": click.Choice(TOKEN_CHOICES["layer"]),
        "help": "What to count in annotated files; text tokenizes them anew.  [default: form]",
    },
    "pos": _LIST | {"help": "Count only these parts of speech, such as NOUN,ADJ or 'NN*'."},
    "lemmatize": {"metavar": "LANGUAGE", "help": "Count lemmas from simplemma, such as en."},
    "lemma_list": {"metavar": "FILE", "help": "Lines of a form and its lemma, which come first."},
    "stop_words": {"metavar": "FILE", "help": "Remove the words in this file."},
    "min_length": {"type": click.IntRange(1), "metavar": "N", "help": "Remove shorter words."},
    "keep_case": _FLAG | {"help": "Do not put words in lower case."},
    "keep_numbers": _FLAG | {"help": "Count numbers."},
    "keep_punctuation": _FLAG | {"help": "Count punctuation, symbols and emoji."},
    "keep_underscores": _FLAG | {"help": "Let underscores join words."},
    "apostrophes": {
        "type": click.Choice(TOKEN_CHOICES["apostrophes"]),
        "help": "Read curly apostrophes as straight, cut there, or neither.  [default: unify]",
    },
    "normalization": {
        "type": click.Choice(TOKEN_CHOICES["normalization"]),
        "help": "The Unicode normal form.  [default: nfc]",
    },
    "language": {"metavar": "CODE", "help": "Whose rules of letter case apply, such as tr."},
    "token_pattern": {"metavar": "REGEX", "help": "Count the matches of this pattern as tokens."},
}
OPTIONS = [option(name, **settings) for name, settings in _OPTIONS.items()]
_BY = option(
    "by", metavar="COLUMN", help="Split one source by this column; its values follow the source."
)


def arguments(takes: Takes) -> list[click.Parameter]:
    """How a command names its corpora."""
    metavar = "CORPUS" if takes == "one" else "TARGET REFERENCE"
    sources = click.Argument(["sources"], nargs=-1, required=True, metavar=metavar)
    return [sources] if takes == "one" else [sources, _BY]


class CorpusNeeded(Exception):
    """Ends a rehearsal."""


class _StandIn:
    """Passes for a corpus or its path until it is used."""

    def __getattr__(self, _name: str = "") -> NoReturn:
        raise CorpusNeeded

    __fspath__ = __getattr__


_STAND_IN: Any = _StandIn()


@dataclass(frozen=True)
class Corpora:
    """The sources of one command and its reading options, and the ways to read them."""

    sources: Sequence[str]
    by: str | None
    given: dict[str, Any]
    threads: int | None
    is_rehearsal: bool = False
    """Whether to give stand-ins and read nothing."""

    @classmethod
    def take(cls, values: dict[str, Any]) -> Corpora:
        """Remove what concerns only the reading from the values of a command."""
        given = {
            key: value for key, value in take(values, OPTIONS).items() if value not in (None, ())
        }
        return cls(values.pop("sources"), values.pop("by", None), given, values.get("threads"))

    def one(self, source: str | None = None) -> Corpus:
        """One corpus from all the sources, or from this one."""
        from lexperm.corpora.corpus import Corpus

        if self.is_rehearsal:
            return cast(Corpus, _STAND_IN)
        sources, metadata = self.sources if source is None else source, self.given.get("metadata")
        corpus = Corpus.read(sources, metadata=metadata, threads=self.threads, **self.options)
        return corpus.where(**self.conditions) if self.conditions else corpus

    def groups(self) -> list[Corpus]:
        """Two or more corpora: one for each source, or with `by` one for each value after a source.

        With `by` and no values, there is one for each value in that column, in sorted order.
        """
        by, (source, *values) = self.by, self.sources
        if by is None:
            if not values:
                raise click.UsageError(
                    "Name a target and a reference, or one source with --by COLUMN and its values."
                )
            return list(map(self.one, self.sources))
        if len(values) == 1:
            raise click.UsageError(f"With --by, name one source and two or more values of {by}.")
        if self.is_rehearsal:
            return [_STAND_IN] * (len(values) or 2)
        groups = self.one(source).split(by, values or None)
        if len(groups) < 2:
            raise click.UsageError(f"With --by, {by} needs two or more values, not {len(groups)}.")
        return groups

    def two(self) -> tuple[Corpus, Corpus]:
        """The target and the reference, named as for `groups`."""
        groups = self.groups()
        if len(groups) != 2:
            raise click.UsageError(f"This needs two corpora, not {len(groups)}.")
        return groups[0], groups[1]

    @property
    def conditions(self) -> dict[str, list[str]]:
        """The keywords for `Corpus.where`."""
        conditions: dict[str, list[str]] = {}
        for condition in self.given.get("where", ()):
            column, equals, value = condition.partition("=")
            if not equals:
                raise click.UsageError(f"--where takes COLUMN=VALUE, not {condition!r}.")
            conditions.setdefault(column.strip(), []).append(value)
        return conditions

    @cached_property
    def options(self) -> dict[str, Any]:
        """The keywords for `Corpus.read`, apart from the metadata."""
        from lexperm.reading.notes import Notes
        from lexperm.reading.word_lists.stop_words_and_lemmas import (
            read_lemma_list,
            read_stop_words,
        )

        notes = Notes()
        options = {name: self.given[name] for name in self.given.keys() - {"where", "metadata"}}
        for name in options.keys() & {"drop_elements", "columns", "pos"}:
            options[name] = [item.strip() for items in options[name] for item in items.split(",")]
        if "stop_words" in options:
            options["stop_words"] = read_stop_words(options["stop_words"], notes)
        if "lemma_list" in options:
            language = [options["lemmatize"]] if "lemmatize" in options else []
            options["lemmatize"] = [read_lemma_list(options.pop("lemma_list"), notes), *language]
        for note in notes.sentences():
            click.echo(f"Note: {printable(note)}", err=True)
        return options
