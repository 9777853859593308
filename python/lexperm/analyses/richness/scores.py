"""Scores each page of a corpus with a measure of lexical richness."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from numbers import Real

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.wording import Note, plural, quoted
from lexperm._base.workers import Workers
from lexperm.analyses.richness.options import RichnessOptions
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import roles
from lexperm.counting.units import TooShortError, filled_documents, page_spans
from lexperm.results.names import brief
from lexperm.stats.pvalues import Floats


@dataclass(frozen=True)
class Scores:
    """The pages of one corpus that have a score."""

    documents: NDArray[np.intp]
    """Each page's document."""
    numerators: Floats
    """Whole numbers for most measures, so that equal pages can be tested exactly."""
    denominators: Floats
    undefined: NDArray[np.intp]
    """The document of each page that has no score. One shorter than a page counts as a page."""

    @classmethod
    def of(cls, corpus: Corpus, options: RichnessOptions) -> Scores:
        filled, spans = filled_documents(corpus)
        spans, documents = page_spans(spans, filled, options.page_size)
        lengths = (spans[:, 1] - spans[:, 0]).astype(np.float64)
        numerators = _numerators(corpus, spans[:, :2].astype(np.uintp), options)
        denominators = options.formula.denominator(lengths, options.window)
        has = np.isfinite(numerators) & (denominators > 0)
        undefined = np.concatenate([np.setdiff1d(filled, documents), documents[~has]])
        scores = cls(documents[has], numerators[has], denominators[has], undefined)
        return scores.without_copies(corpus, options) if options.unit == "document" else scores

    @property
    def values(self) -> Floats:
        return self.numerators / self.denominators

    def without_copies(self, corpus: Corpus, options: RichnessOptions) -> Scores:
        """The pages of the documents that a test by document shuffles."""
        kept = np.isin(self.documents, filled_documents(corpus, options.keep_copies)[0])
        arrays = self.documents[kept], self.numerators[kept], self.denominators[kept]
        return Scores(*arrays, self.undefined)

    def by_document(self) -> Scores:
        """The mean score of each document's pages."""
        documents, starts = np.unique(self.documents, return_index=True)
        numerators, denominators = np.add.reduceat([self.numerators, self.denominators], starts, 1)
        return Scores(documents, numerators, denominators, self.undefined)


def _numerators(corpus: Corpus, spans: NDArray[np.uintp], options: RichnessOptions) -> Floats:
    with Workers("Measuring", options.threads) as workers:
        if callable(options.measure):
            return _apply(options.measure, corpus, spans, workers)
        tokens, words = np.ascontiguousarray(corpus.tokens), len(corpus.vocabulary)
        return _core.measure_spans(tokens, words, spans, options.measure, options.window, workers)


def _apply(
    measure: Callable[[list[str]], float | None],
    corpus: Corpus,
    spans: NDArray[np.uintp],
    workers: Workers,
) -> Floats:
    words, values = np.array(corpus.vocabulary, dtype=object), np.empty(len(spans))
    for unit, (start, end) in enumerate(spans.tolist()):
        value = measure(words[corpus.tokens[start:end]].tolist())
        if not (value is None or isinstance(value, Real | np.bool_)):
            raise ValueError(f"the measure must return a number or None, not {value!r:.40}")
        values[unit] = np.nan if value is None else value
        workers.report(unit / len(spans))
    return values


def score_all(
    corpora: Sequence[Corpus], options: RichnessOptions
) -> tuple[RichnessOptions, list[Scores]]:
    """The options with a page size that fits, and each corpus's scored pages."""
    options = options.fitted([np.diff(corpus.offsets).tolist() for corpus in corpora])
    scores = [Scores.of(corpus, options) for corpus in corpora]
    for role, corpus, scored in zip(roles(corpora), corpora, scores, strict=True):
        if scored.documents.size:
            continue
        if np.diff(corpus.offsets).max() < options.page_size:
            raise TooShortError(
                f"every document of the {role} corpus is shorter than one page of "
                f"{options.page_size:,} tokens, and for richness no page crosses a document; "
                "choose a smaller page_size"
            )
        raise TooShortError(
            f"{options.name} is undefined for every {options.unit} of the {role} corpus: it has "
            f"only pages {_why_undefined(options)}"
        )
    return options, scores


def on_scores(
    corpora: Sequence[Corpus], scores: Sequence[Scores], options: RichnessOptions
) -> Iterator[str]:
    """What has no score, and why."""
    least, ends = options.page_size, 0
    called = brief([corpus.name for corpus in corpora])
    for name, corpus, scored in zip(called, corpora, scores, strict=True):
        lengths = np.diff(corpus.offsets)
        is_short = lengths[scored.undefined] < least
        for documents, noun, reason in [
            (scored.undefined[is_short], "document", "shorter than one page"),
            (scored.undefined[~is_short], "page", _why_undefined(options)),
        ]:
            if documents.size:
                names = quoted(map(corpus.names.__getitem__, documents.tolist()), 5)
                source = "in " if noun == "page" else ""
                found = f"{documents.size:,} in {name} ({source}{names})"
                yield Note.of(f"There is no score for {noun}s {reason}", [found])
        ends += int((lengths[lengths >= least] % least).sum())
    if ends:
        yield (
            f"The documents' incomplete last pages have no score ({plural(ends, 'token')} in all)."
        )


def _why_undefined(options: RichnessOptions) -> str:
    return options.formula.undefined.format(window=options.window)
