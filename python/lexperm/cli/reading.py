"""The options and arguments with which every command names and reads its corpora."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NoReturn

import click

from lexperm._base.wording import some_of
from lexperm.cli.options import option, take
from lexperm.reading.formats.registry import FORMATS
from lexperm.text.options import TOKEN_CHOICES

if TYPE_CHECKING:
    from distributed import Client

    from lexperm.corpora.corpus import Corpus
    from lexperm.corpora.inputs import Inputs
    from lexperm.corpora.scan import Scan
    from lexperm.reading.word_lists.given import Lists
    from lexperm.stats.options import Options

Takes = Literal["one", "two", "groups"]
"""The corpora that a command takes, named as the method of `Corpora` that reads them."""

_FLAG: dict[str, Any] = {"is_flag": True, "default": None}
_LIST: dict[str, Any] = {"multiple": True, "metavar": "A,B"}
_FOR_EACH = "Or one for each corpus, as in"
_OPTIONS: dict[str, dict[str, Any]] = {
    "where": {
        "multiple": True,
        "metavar": "COLUMN=VALUE",
        "help": "Use only such documents: party=Whig,Tory or year=1900..1950 or 'year>=1900'.",
    },
    "text": {"metavar": "COLUMN", "help": "The column of a table that holds the texts."},
    "metadata": {"metavar": "TABLE", "help": "A table with a row for each file or document."},
    "name_pattern": {
        "metavar": "PATTERN",
        "help": "The metadata in each file's path, such as '{genre}/{year}-{author}'.",
    },
    "sheet": {"metavar": "NAME", "help": "The sheet of a workbook."},
    "format": {
        "metavar": "NAME",
        "help": f"The format, if the extension misleads: {', '.join(FORMATS)}. {_FOR_EACH} "
        "tagged,auto.",
    },
    "encoding": {
        "metavar": "NAME",
        "help": f"The files' encoding, in place of a guess. {_FOR_EACH} auto,cp1252.",
    },
    "drop_elements": _LIST | {"help": "XML or HTML elements to leave out, such as speaker,stage."},
    "columns": _LIST | {"help": "The columns of a vertical file, such as form,lemma,tag."},
    "layer": {
        "type": click.Choice(TOKEN_CHOICES["layer"]),
        "help": "What to count in annotated files; text ignores the annotation.  [default: form]",
    },
    "pos": _LIST | {"help": "Count only these parts of speech, such as NOUN,ADJ or 'NN*'."},
    "lemmatize": {"metavar": "LANGUAGE", "help": "Count lemmas from simplemma, such as en."},
    "lemma_list": {
        "metavar": "FILE",
        "help": "A file of forms with their lemmas, which overrule --lemmatize.",
    },
    "stop_words": {"metavar": "FILE", "help": "Remove the words in this file."},
    "min_length": {
        "type": click.IntRange(1),
        "metavar": "N",
        "help": "Remove words with fewer characters.",
    },
    "keep_case": _FLAG | {"help": "Do not put words in lower case."},
    "keep_numbers": _FLAG | {"help": "Count numbers."},
    "keep_punctuation": _FLAG | {"help": "Count punctuation, symbols and emoji."},
    "keep_emoji": _FLAG | {"help": "Count emoji and emoticons, but no other marks."},
    "keep_urls": _FLAG | {"help": "Count each URL and e-mail address as a word."},
    "keep_underscores": _FLAG | {"help": "Let underscores join words."},
    "keep_garbled": _FLAG | {"help": "Count garbled words as they are, and do not refuse them."},
    "join_hyphens": _FLAG | {"help": "Join the words that a hyphen breaks at the end of a line."},
    "word_rules": {
        "type": click.Choice(TOKEN_CHOICES["word_rules"]),
        "help": "With unicode, HTML, URLs and #tags are cut like other text.  [default: extended]",
    },
    "apostrophes": {
        "type": click.Choice(TOKEN_CHOICES["apostrophes"]),
        "help": "Make curly apostrophes straight, split words at apostrophes, or keep them as they "
        "are.  [default: unify]",
    },
    "normalization": {
        "type": click.Choice(TOKEN_CHOICES["normalization"]),
        "help": "The Unicode normal form.  [default: nfc]",
    },
    "language": {
        "metavar": "CODE",
        "help": "Follow this language's rules for upper and lower case, such as tr.",
    },
    "token_pattern": {"metavar": "REGEX", "help": "Count the matches of this pattern as tokens."},
}
OPTIONS = [option(name, **settings) for name, settings in _OPTIONS.items()]
_BY = option(
    "by",
    metavar="COLUMN",
    help="Split one source by this column. Its values follow the source, and each side may pool "
    "several: Whig,Tory or 1900..1950.",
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


@dataclass
class Corpora:
    """The sources of one command and its reading options, and the ways to read them."""

    takes: Takes
    sources: Sequence[str]
    by: str | None
    given: dict[str, Any]
    threads: int | None
    stand_ins: Sequence[Any] = ()
    """What a rehearsal gets in place of the corpora."""
    is_streamed: bool = False
    client: Client | None = None
    """The cluster whose workers read what is streamed."""

    @classmethod
    def take(cls, takes: Takes, values: dict[str, Any]) -> Corpora:
        """Remove what concerns only the reading from the values of a command."""
        given = {
            key: value for key, value in take(values, OPTIONS).items() if value not in (None, ())
        }
        by = None if takes == "one" else values.pop("by")
        return cls(takes, values.pop("sources"), by, given, values.get("threads"))

    def __post_init__(self) -> None:
        if self.by is not None and len(self.sources) == 2:
            raise click.UsageError(
                f"With --by, name one source and two or more values of {self.by}."
            )
        if self.takes != "one" and self.by is None and len(self.sources) < 2:
            raise click.UsageError(
                "Name a target and a reference, or one source with --by COLUMN and its values."
            )
        self._check_number(self._named)

    def one(self) -> Corpus:
        """One corpus from all the sources."""
        return self.groups()[0]

    def two(self) -> tuple[Corpus, Corpus]:
        """The target and the reference."""
        target, reference = self.groups()
        return target, reference

    def groups(self) -> list[Corpus]:
        """A corpus for each source, or with `by` one for each value after a source.

        With `by` and no values, there is one for each value in that column, in sorted order.
        """
        return list(self.stand_ins or self._groups)

    def number(self) -> int:
        """How many corpora there are, which only the reading shows for `by` without values."""
        is_open = self.takes == "groups" and len(self.sources) == 1
        return len(self.groups()) if is_open else self._named

    def unread(self) -> Corpora:
        """The same for a rehearsal that ends where a corpus is first used."""
        return replace(self, stand_ins=[_StandIn()] * self._named)

    def choose_streaming(
        self, stream: bool | None, options: Options, client: Client | None
    ) -> None:
        """Have the corpora streamed if `stream` says so, or if it is None and they are large."""
        from lexperm.analyses import streaming
        from lexperm.stats import rules

        if stream is None and not self.stand_ins:
            stream = streaming.is_worth_streaming(self.scans, options)
        if stream:
            rules.check_for_streams(options)
            self.is_streamed, self.client = True, client

    def read(self, scan: Scan, threads: int | None) -> Corpus:
        """One of the `scans`, with its metadata and only the documents that were asked for."""
        from lexperm.analyses.streaming import on_cluster
        from lexperm.reading.conditions import parse

        conditions = self.given.get("where", ())
        parse(conditions)
        scan = replace(scan, metadata=self.given.get("metadata"))
        if self.client is not None:
            corpus = on_cluster(scan, self.client)
        else:
            corpus = scan.stream(threads) if self.is_streamed else scan.read(threads)
        return corpus.where(*conditions) if conditions else corpus

    @cached_property
    def scans(self) -> list[Scan]:
        """The files of all sources, so that a missing one is noticed before any is read."""
        if self.takes != "one":
            sources = self.sources if self.by is None else self.sources[:1]
            return [self._scan(source, place) for place, source in enumerate(sources)]
        pooled = self._scan(self.sources, 0)
        if len(self.sources) > 1:
            names = [Path(source).name for source in pooled.listing.sources]
            pooled.listing.name = (
                " + ".join(names) if len(names) <= 3 else f"{len(names):,} pooled sources"
            )
            pooled.listing.notes.add("Pooled and read as one corpus", some_of(names))
        return [pooled]

    @property
    def inputs(self) -> Inputs:
        """All the files that will be read."""
        from lexperm.corpora.inputs import Inputs
        from lexperm.reading.files.listing import one_file

        tables = [one_file(self.given["metadata"]).path] if "metadata" in self.given else []
        return Inputs.join([Inputs(tables), *(scan.inputs for scan in self.scans)])

    @cached_property
    def _groups(self) -> list[Corpus]:
        from lexperm.corpora.scan import read_each

        corpora = read_each(self.scans, self.read, 1 if self.client else self.threads)
        if self.by is not None:
            corpora = corpora[0].split(self.by, self.sources[1:] or None)
            self._check_number(len(corpora))
        return corpora

    @property
    def _named(self) -> int:
        """The number of corpora, as far as the arguments show it."""
        if self.takes == "one":
            return 1
        return len(self.sources) if self.by is None else len(self.sources) - 1 or 2

    def _check_number(self, corpora: int) -> None:
        if self.by is not None and corpora < 2:
            raise click.UsageError(f"With --by, {self.by} needs two or more values, not {corpora}.")
        if self.takes == "two" and corpora != 2:
            advice = "" if self.by is None else f" Name two values of {self.by} after the source."
            raise click.UsageError(f"This needs two corpora, not {corpora}.{advice}")

    def own(self, name: str, place: int) -> str | None:
        """A source's format or encoding, from the one for all or from one for each."""
        values = [value.strip() for value in self.given.get(name, "auto").split(",")]
        expected = len(self.sources) if self.takes != "one" and self.by is None else 1
        if len(values) not in (1, expected):
            each = f", or one for each of the {expected} corpora" if expected > 1 else " here"
            raise click.UsageError(f"--{name} takes one value{each}.")
        value: str = values[place % len(values)]
        return None if value == "auto" else value

    def _scan(self, source: str | Sequence[str], place: int) -> Scan:
        from lexperm.corpora.scan import scan

        per_source: dict[str, Any] = {
            name: self.own(name, place) for name in ("format", "encoding")
        }
        found = scan(source, threads=self.threads, **self._lists.options | per_source)
        self._lists.set_apart(found.listing)
        return found

    @cached_property
    def _lists(self) -> Lists:
        """The keywords for `Corpus.read`. Lists are read once, because they may be pipes."""
        from lexperm.reading.word_lists.given import Lists

        options = {name: self.given[name] for name in self.given.keys() - {"where", "metadata"}}
        for name in options.keys() & {"drop_elements", "columns", "pos"}:
            options[name] = [item.strip() for items in options[name] for item in items.split(",")]
        return Lists.read(options, options.pop("lemma_list", None))
