"""A corpus's words with their counts, and an overview of what was read."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from lexperm import _core
from lexperm._base.wording import plural, quoted, shorten, some_of, times
from lexperm.corpora.copies import notes_on_copies
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import as_corpus
from lexperm.counting.counts import Side
from lexperm.reading.columns import cells_of
from lexperm.reading.files.listing import Source
from lexperm.results import fields, in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.display import Display, Field, all_rows
from lexperm.results.result import Result
from lexperm.stats.options import Options

_VALUES_SHOWN = 4
_DATE = re.compile(r"\d{4}-\d\d-\d\d")


@dataclass(frozen=True)
class FrequencyOptions:
    """Which words are listed."""

    min_count: int = 1


@dataclass(frozen=True, eq=False, repr=False)
class Frequencies(Result):
    """A row for each word, with the most frequent first."""

    options: FrequencyOptions
    corpora: tuple[Corpus]
    types: int
    """The number of different words in the corpus, listed or not."""
    notes: tuple[str, ...]

    figures: ClassVar = {
        "frequencies": "The most frequent words.",
        "ranks": "Each word's count against its rank. Each step on an axis is a factor of ten.",
    }

    def leading_words(self, most: int) -> list[str]:
        return list(self.columns["word"][:most])

    @property
    def noun(self) -> str:
        return phrases.noun(Options(), self.corpora[0].tokenizer)

    @property
    def title(self) -> str:
        return f"The {self.noun}s of {self.names[0]}"

    def findings(self) -> list[str]:
        (corpus,), least = self.corpora, self.options.min_count
        size = (
            f"There {in_brief.are(corpus.n_tokens)} {phrases.size(Side.of(corpus))} in "
            f"{self.names[0]}, and {plural(self.types, f'different {self.noun}')}."
        )
        listed = f"The list has the {len(self):,} found at least {times(least)}." * (least > 1)
        lengths = np.diff(corpus.offsets)
        spread = (
            f"The documents have from {lengths.min():,} to {plural(lengths.max(), 'token')}, with "
            f"a median of {np.median(lengths):,.0f}."
        )
        return [in_brief.joined(size, listed, spread * (len(lengths) > 1))]

    def description(self) -> list[str]:
        (corpus,) = self.corpora
        lacking = ["There is no metadata."] * (not corpus.metadata.width)
        return [phrases.tokenization(corpus.tokenizer), *lacking]

    def fields(self) -> list[Field]:
        rank = fields.of_numbers("Rank", np.arange(1, len(self) + 1), shown="with room")
        word, *figures = super().fields()
        return [word, rank, *figures]

    def field(self, name: str, /, **settings: object) -> Field:
        usual = {"heading": self.noun.capitalize()} if name == "word" else {}
        return super().field(name, **usual | settings)

    @property
    def meanings(self) -> dict[str, str]:
        documents = self.corpora[0].n_documents
        return {
            "range": f"Range is the number of documents that have the {self.noun}, out of "
            f"{documents:,}."
        }

    def tables(self, top: int | None = None) -> list[Display]:
        (corpus,) = self.corpora
        columns = [
            fields.of_texts("Document", list(corpus.names)),
            fields.of_numbers("Tokens", np.diff(corpus.offsets)),
        ]
        documents = Display(
            f"The documents of {self.names[0]}", columns, all_rows(corpus.n_documents)
        )
        return [*super().tables(top), documents.printed(top), *_metadata(corpus, self.names[0])]

    def sentences(self, cite: Citations) -> Iterator[str]:
        yield f"We counted the {self.noun}s of {phrases.corpus(*self.labelled())}."
        yield phrases.tokenization(self.corpora[0].tokenizer)
        if self.options.min_count > 1:
            yield f"We listed those that occurred at least {times(self.options.min_count)}."


def frequencies(
    corpus: Corpus | Source, *, min_count: int = 1, threads: int | None = None
) -> Frequencies:
    """List a corpus's words with their counts, rates and ranges.

    The summary also shows what was read: the documents, their metadata, and the reader's notes.

    Args:
        corpus: A corpus or a path.
        min_count: List only the words that occur this often.
        threads: By default, one for each core.

    >>> frequencies(speeches).table.columns
    ['word', 'count', 'per_million', 'range']
    """
    options = FrequencyOptions(Options(min_count=min_count, threads=threads).min_count)
    corpus = as_corpus(corpus, threads=threads)
    words, counts, ranges = _core.word_list(corpus.tokens, corpus.offsets, corpus.vocabulary)
    listed = slice(np.count_nonzero(counts >= options.min_count))
    columns = {
        "word": np.array(words[listed], object),
        "count": counts[listed],
        "per_million": 1e6 * counts[listed] / max(corpus.n_tokens, 1),
        "range": ranges[listed],
    }
    notes = [*corpus.notes, *notes_on_copies([corpus], ["given"], keep_copies=True)]
    if empty := np.flatnonzero(np.diff(corpus.offsets) == 0).tolist():
        notes.append(f"Documents without any token: {quoted(corpus.names[n] for n in empty)}.")
    return Frequencies(columns, options, (corpus,), len(words), tuple(notes))


def _metadata(corpus: Corpus, name: str) -> list[Display]:
    """A table with a row for each column of the metadata, if there are any."""
    rows = []
    for series in corpus.metadata:
        values = Counter(cell for cell in cells_of(series) if cell not in (None, ""))
        is_dated = all(_DATE.fullmatch(str(value)) for value in values)
        if values and (series.dtype.is_numeric() or series.dtype.is_temporal() or is_dated):
            shown = " to ".join(dict.fromkeys(map(str, (min(values), max(values)))))
        else:
            counted = (
                shorten(str(value), 30) + f" ({count:,})" * (count > 1)
                for value, count in values.most_common()
            )
            shown = some_of(counted, _VALUES_SHOWN)
        # The reader adds this column, which is blank where no file is in a subfolder.
        if values or series.name != "folder":
            rows.append((series.name, len(values), len(series) - values.total(), shown))
    if not rows:
        return []
    names, distinct, missing, examples = zip(*rows, strict=True)
    meaning = "Missing is the number of documents without a value."
    brackets = "A number in brackets is how many documents have that value."
    columns = [
        fields.of_texts("Column", names),
        fields.of_numbers("Values", distinct),
        fields.of_numbers("Missing", missing, meaning=meaning),
        fields.of_texts("Span, or commonest values", examples, meaning=brackets, wraps=True),
    ]
    return [Display(f"The metadata of {name}", columns, all_rows(len(rows)))]
