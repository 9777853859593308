"""A corpus: numbered tokens in documents, with the documents' names and metadata."""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any, Unpack, cast

import numpy as np

from lexperm import _core
from lexperm._base.checks import check_threads
from lexperm._base.signatures import options_of
from lexperm._base.wording import plural, printable, some_of
from lexperm._base.workers import Workers
from lexperm.corpora import spool
from lexperm.corpora.annotation import Annotation
from lexperm.corpora.inputs import Inputs
from lexperm.reading.batches import Batch, Reader
from lexperm.reading.columns import as_series, cells_of, is_frame
from lexperm.reading.conditions import Choice, parse
from lexperm.reading.files.file import File
from lexperm.reading.files.listing import Listing, PathLike, Source, list_files, no_texts
from lexperm.reading.formats.memory import spacy_sections, text_sections
from lexperm.reading.labels import Labels, find_column
from lexperm.reading.locating import Located, Locator, locate_words
from lexperm.reading.metadata.catalog import Catalog, Describe
from lexperm.reading.metadata.given import from_beside, from_columns, from_table, set_apart
from lexperm.reading.notes import Notes
from lexperm.reading.options import FileOptions, Reading
from lexperm.reading.word_lists.given import Lists
from lexperm.text.tokenizer import Tokenizer, TokenOptions

if TYPE_CHECKING:
    import polars as pl
    from numpy.typing import NDArray


SENTENCE = _core.SENTENCE
REMOVED = _core.REMOVED
PUNCTUATION = _core.PUNCTUATION


class ReadOptions(FileOptions, TokenOptions, total=False):
    """The keywords of `Corpus.read`; `Reading` and `Tokenizer` explain them."""


@dataclass(frozen=True, eq=False, repr=False)
class Corpus:
    """Tokenized documents. Make one with `read`, `from_texts`, `from_tokens` or `from_spacy`.

    Attributes:
        vocabulary: The word for each number in `tokens`. A sub-corpus may not use them all.
        tokens: All documents, joined in order.
        gaps: For each token, the bit `SENTENCE` if a sentence ended just before it, `REMOVED` if
            a word or number was left out there, and `PUNCTUATION` if a mark was.
        offsets: Document `i` is `tokens[offsets[i]:offsets[i + 1]]`, and may be empty.
        tokenizer: The settings that made the tokens.
        name: A short label, or "".
        notes: Sentences on what was skipped, guessed or missing.
        annotation: Each token's form, lemma and tags, if all documents were annotated.
        inputs: The files that it was read from.
    """

    vocabulary: list[str]
    tokens: NDArray[np.uint32]
    gaps: NDArray[np.uint8]
    offsets: NDArray[np.int64]
    tokenizer: Tokenizer
    name: str
    notes: tuple[str, ...]
    _catalog: Catalog
    #: For a sub-corpus, the number of each document in the catalog.
    _chosen: NDArray[np.intp] | None = field(default=None)
    annotation: Annotation | None = None
    inputs: Inputs = field(default_factory=Inputs)

    @classmethod
    @options_of(Reading, Tokenizer)
    def read(
        cls,
        source: Source | pl.DataFrame,
        *,
        metadata: Any = None,
        threads: int | None = None,
        lemma_list: PathLike | None = None,
        **options: Unpack[ReadOptions],
    ) -> Corpus:
        """Read a file, a folder, a zip archive, a glob, a list of these, or a data frame.

        >>> import polars as pl
        >>> table = pl.DataFrame({"body": ["A fine film.", "Too long."], "stars": [5, 2]})
        >>> Corpus.read(table, text="body").n_tokens
        5

        Args:
            source: What to read. Files come in sorted path order.
            metadata: A table, or the path of one, with a column of file names or ids. By default
                it is any such table among the files.
            threads: By default, one for each core. The corpus is the same on any number.
            lemma_list: A file of forms with their lemmas, which come before those of `lemmatize`.
        """
        lists = Lists.read(options, lemma_list)
        reading, tokenizer = split_options(lists.options)
        if not is_frame(source):
            listing = lists.set_apart(
                list_files(cast(Source, source), reading, check_threads(threads))
            )
            return cls.from_listing(listing, reading, Reader(tokenizer, threads), metadata)
        if reading.name_pattern is not None:
            raise ValueError("name_pattern needs files, and a data frame has none")
        from lexperm.reading.formats.tables import frame_rows

        reader = Reader(tokenizer, threads)
        batches = reader.read_sections(frame_rows(source, reading.text, reader.notes))
        return cls._fold(reader, batches)._with_lists(lists)._with_columns(metadata, source)

    @classmethod
    def from_listing(
        cls,
        listing: Listing,
        reading: Reading,
        reader: Reader,
        metadata: Any,
        *,
        on_disk: bool = False,
    ) -> Corpus:
        """The second half of `read`, for files that are already listed."""
        table = set_apart(metadata, listing)
        reader.notes.merge(listing.notes)
        batches = reader.read_files(listing.files, reading)
        corpus = cls._fold(reader, batches, reading, listing.name, on_disk=on_disk)
        if not corpus.n_documents:
            raise no_texts(some_of(file.name for file in listing.files), reader.notes)
        tables = [table.path] if isinstance(table, File) else []
        corpus, notes = replace(corpus, inputs=Inputs.of(listing, *tables)), Notes()
        if table is not None:
            return corpus._described(from_table(table, listing, corpus._catalog, notes), notes)
        if listing.tables:
            return corpus._described(from_beside(listing, corpus._catalog, notes), notes)
        return corpus

    @classmethod
    @options_of(Tokenizer)
    def from_texts(
        cls,
        texts: Iterable[str | None],
        *,
        metadata: Any = None,
        threads: int | None = None,
        lemma_list: PathLike | None = None,
        **options: Unpack[TokenOptions],
    ) -> Corpus:
        """Tokenize texts.

        >>> Corpus.from_texts(["A fine film.", "Too long."], metadata={"stars": [5, 2]})
        <Corpus: 5 tokens in 2 documents>

        Args:
            texts: One string for each document.
            metadata: A dict of columns or a data frame, with a row for each text.
            threads: By default, one for each core. The corpus is the same on any number.
            lemma_list: A file of forms with their lemmas, which come before those of `lemmatize`.
        """
        lists = Lists.read(options, lemma_list)
        reader = Reader(Tokenizer.from_options(lists.options), threads)
        batches = reader.read_sections(text_sections(texts, reader.notes))
        return cls._fold(reader, batches)._with_lists(lists)._with_columns(metadata, texts)

    @classmethod
    def from_tokens(cls, documents: Iterable[Iterable[str]], *, metadata: Any = None) -> Corpus:
        """Take each document's tokens as they are."""
        reader = Reader(Tokenizer(origin="given"))
        return cls._fold(reader, reader.read_tokens(documents))._with_columns(metadata, documents)

    @classmethod
    @options_of(Tokenizer)
    def from_spacy(
        cls,
        documents: Iterable[Any],
        *,
        metadata: Any = None,
        lemma_list: PathLike | None = None,
        **options: Unpack[TokenOptions],
    ) -> Corpus:
        """Take the tokens and sentences of spaCy documents; `layer` and `pos` choose among them.

        Args:
            documents: The documents, as a spaCy pipeline gives them.
            metadata: A dict of columns or a data frame, with a row for each document.
            lemma_list: A file of forms with their lemmas, which come before those of `lemmatize`.
        """
        lists = Lists.read(options, lemma_list)
        reader = Reader(Tokenizer.from_options(lists.options))
        batches = reader.read_sections(spacy_sections(documents))
        return cls._fold(reader, batches)._with_lists(lists)._with_columns(metadata, documents)

    @property
    def n_tokens(self) -> int:
        """The number of tokens in all documents."""
        return len(self.tokens)

    @property
    def n_documents(self) -> int:
        """The number of documents, empty ones included."""
        return len(self.offsets) - 1

    @property
    def is_streamed(self) -> bool:
        """Whether the tokens are kept in a temporary file, and not in memory."""
        return spool.is_spooled(self.tokens)

    @cached_property
    def names(self) -> Sequence[str]:
        """Each document's file, with its row or id if the file has several; or else its number."""
        names = self._catalog.names
        return names if self._chosen is None else [names[i] for i in self._chosen.tolist()]

    @cached_property
    def metadata(self) -> pl.DataFrame:
        """One row for each document, if there are any columns."""
        import polars as pl

        return pl.DataFrame([self._series(name) for name in self._catalog.column_names])

    def column(self, name: str) -> NDArray[Any]:
        """One column of the metadata. Labels that differ only in case or spacing are made one."""
        return as_series(name, self._labels(name).cells()).to_numpy()

    def frequencies(self) -> pl.DataFrame:
        """Each word's count and range (the documents that hold it), most frequent first."""
        import polars as pl

        words, counts, ranges = _core.word_list(self.tokens, self.offsets, self.vocabulary)
        return pl.DataFrame(
            {"word": pl.Series(words, dtype=pl.String), "count": counts, "range": ranges}
        )

    def where(self, /, *conditions: str, **columns: object) -> Corpus:
        """The documents whose metadata meets all these conditions.

        A column's value may be a list or a range, which allows any of several. A condition is
        written as on the command line: "year>=1900", "year=1900..1950" or "party!=Whig".

        >>> speeches.where(party="Democratic").n_documents
        14
        >>> speeches.where(president=["Clinton", "Obama"], year=range(1999, 2011)).n_documents
        3
        >>> speeches.where("year>=1999", "year<2011", party="Democratic").n_documents
        3
        """
        asked = [*parse(conditions), *columns.items()]
        choices = [Choice.of(self._labels(name), wanted) for name, wanted in asked]
        is_chosen, notes = np.ones(self.n_documents, bool), Notes()
        # Labels come first, so that they can leave out values that are no numbers.
        for choice in sorted(choices, key=lambda choice: choice.compares):
            is_chosen &= np.isin(choice.labels.codes, choice.codes(is_chosen))
            _note_labels(choice.labels, notes)
        names = [choice.name for choice in choices]
        if not is_chosen.any():
            raise ValueError(f"no document has {' and '.join(names)}")
        return self.select(is_chosen, self._name_of_part(names), notes.sentences())

    def split(self, column: str, values: Sequence[object] | None = None) -> list[Corpus]:
        """One sub-corpus for each of these values in a column, or for all that it has, sorted.

        A list, a range or a comparison in the place of a value pools the values that it has.

        >>> [part.name for part in speeches.split("year", ["<2000", range(2000, 2010), "2010.."])]
        ['year<2000', 'year=2000..2009', 'year=2010..']
        """
        labels = self._labels(column)
        choices = [
            Choice.of(labels, side) for side in (labels.values if values is None else values)
        ]
        side_of = np.full(len(labels.values) + 1, -1)
        for side, choice in enumerate(choices):
            if not (codes := choice.codes()):
                raise ValueError(f"no document has {choice.name}")
            if taken := [labels.values[code] for code in codes if side_of[code] >= 0]:
                raise ValueError(
                    f"the values of {column} must differ, but two sides have {some_of(taken)}"
                )
            side_of[codes] = side
        notes = Notes()
        for code in np.flatnonzero(side_of[:-1] < 0):
            notes.add(f"Other values of {labels.name}, left out", repr(labels.values[code]))
        _note_labels(labels, notes)
        said, sides = notes.sentences(), side_of[labels.codes]
        order = np.argsort(sides, kind="stable")
        parts = np.split(order, np.searchsorted(sides[order], np.arange(len(choices))))[1:]
        return [
            self._part(documents, self._name_of_part([choice.name]), said)
            for choice, documents in zip(choices, parts, strict=True)
        ]

    def locate(self, document: int) -> Located:
        """A document's text as it was written, and each token's span of characters in it.

        Files are read again, and must not have changed.
        """
        document = range(self.n_documents)[document]
        tokens = self.tokens[self.offsets[document] : self.offsets[document + 1]]
        if self.tokenizer.origin == "given":
            return locate_words([self.vocabulary[token] for token in tokens.tolist()])
        original = document if self._chosen is None else int(self._chosen[document])
        text, spans = self._locator.locate(original)
        if len(spans) != len(tokens):
            raise ValueError(f"{self.names[document]} no longer gives the tokens that it gave")
        return text, spans

    def __repr__(self) -> str:
        name = self.name and f" {printable(self.name)}"
        sizes = plural(self.n_tokens, "token"), plural(self.n_documents, "document")
        return f"<Corpus{name}: {' in '.join(sizes)}>"

    @classmethod
    def _fold(
        cls,
        reader: Reader,
        batches: Iterable[Batch],
        reading: Reading | None = None,
        name: str = "",
        *,
        on_disk: bool = False,
    ) -> Corpus:
        if not on_disk:
            reader.hold()
        store = spool.Spool if on_disk else spool.Growing
        tokens, gaps, analyses = store(np.uint32), store(np.uint8), store(np.uint32)
        ends, entries, length = [np.zeros(1, np.int64)], [], 0

        def keep(batch: Batch) -> None:
            tokens.append(batch.tokens)
            gaps.append(batch.gaps)
            analyses.append(batch.analyses)

        with Workers("Reading", reader.threads if on_disk else 1) as workers:
            for batch in workers.behind(keep, batches):
                ends.append(batch.ends + length)
                length += len(batch.tokens)
                entries += batch.entries
                workers.report(batch.done)
        tokenizer, annotation, numbers = reader.tokenizer(), None, analyses.finish()
        if tokenizer.origin == "annotation" and len(numbers) == length:
            annotation = Annotation.of(numbers, reader.layers)
        return cls(
            reader.vocabulary(),
            tokens.finish(),
            gaps.finish(),
            np.concatenate(ends),
            tokenizer,
            name,
            reader.notes.sentences() + reader.layers.tags.check(tokenizer.pos, name),
            Catalog(entries, reading or Reading(), None),
            annotation=annotation,
        )

    def _with_lists(self, lists: Lists) -> Corpus:
        inputs = Inputs([file.path for file in lists.files])
        return replace(self, inputs=inputs, notes=lists.notes.sentences() + self.notes)

    def _with_columns(self, metadata: Any, texts: object) -> Corpus:
        if metadata is None:
            return self
        notes = Notes()
        return self._described(from_columns(metadata, texts, self._catalog, notes), notes)

    def _described(self, describe: Describe, notes: Notes) -> Corpus:
        catalog = Catalog(self._catalog.listed, self._catalog.reading, describe)
        return replace(self, _catalog=catalog, notes=self.notes + notes.sentences())

    def _series(self, name: str) -> pl.Series:
        column = self._catalog.column(name)
        return column if self._chosen is None else column.gather(self._chosen)

    def _labels(self, name: str) -> Labels:
        owner = f"the metadata of {self.name or 'the corpus'}"
        name = find_column(self._catalog.column_names, name, owner)
        return Labels(name, cells_of(self._series(name)))

    def _name_of_part(self, conditions: list[str]) -> str:
        earlier = [] if self._chosen is None else [self.name]
        return ", ".join(earlier + conditions) or self.name

    def select(
        self, is_chosen: NDArray[np.bool_], name: str = "", notes: tuple[str, ...] = ()
    ) -> Corpus:
        """The documents for which `is_chosen` is true."""
        return self._part(np.arange(self.n_documents)[is_chosen], name, notes)

    def _part(self, documents: NDArray[np.intp], name: str, notes: tuple[str, ...]) -> Corpus:
        starts, ends = self.offsets[documents], self.offsets[documents + 1]
        pick, annotation = partial(spool.join, starts=starts, ends=ends), self.annotation
        return replace(
            self,
            tokens=pick(self.tokens),
            gaps=pick(self.gaps),
            offsets=np.concatenate([[0], np.cumsum(ends - starts)]),
            name=name,
            notes=self.notes + notes,
            _chosen=documents if self._chosen is None else self._chosen[documents],
            annotation=annotation and replace(annotation, tokens=pick(annotation.tokens)),
        )

    @cached_property
    def _locator(self) -> Locator:
        return Locator(self._catalog, self.tokenizer)


def _note_labels(labels: Labels, notes: Notes) -> None:
    labels.note_spellings(notes)
    if missing := np.count_nonzero(labels.codes < 0):
        notes.add(f"Documents left out for having no {labels.name}", f"{missing:,}")


def phrase_breaks(cross_sentences: bool, cross_punctuation: bool) -> int:
    """The bits of `gaps` that no phrase crosses. Crossing sentences means crossing their marks."""
    if cross_sentences:
        return REMOVED
    return REMOVED | SENTENCE | (0 if cross_punctuation else PUNCTUATION)


def split_options(options: Mapping[str, Any]) -> tuple[Reading, Tokenizer]:
    """The two sets of settings in the keywords of `Corpus.read`. Both can be pickled."""
    if unknown := options.keys() - ReadOptions.__optional_keys__:
        known = ", ".join(sorted(ReadOptions.__optional_keys__))
        raise TypeError(f"unknown option {some_of(sorted(unknown))}; the options are {known}")
    of_files = {name: options[name] for name in options.keys() & FileOptions.__optional_keys__}
    of_tokens = {name: options[name] for name in options.keys() - of_files.keys()}
    return Reading(**of_files), Tokenizer.from_options(of_tokens)
