"""The result of comparing two corpora word by word."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Unpack

import numpy as np
from numpy.typing import NDArray

from lexperm.results.result import Result
from lexperm.stats.options import Options

if TYPE_CHECKING:
    from lexperm.analyses.concordance import Concordance, LineOptions
    from lexperm.corpora.corpus import Corpus
    from lexperm.text.tokenizer import Tokenizer


@dataclass(frozen=True)
class Side:
    """The target or the reference, in numbers."""

    name: str
    tokens: int
    documents: int | None = None
    """None for a matrix of counts or a word list."""
    units: int | None = None
    """The pages or documents in the test, if it has any."""

    @classmethod
    def of(cls, corpus: Corpus, units: int | None = None) -> Side:
        return cls(corpus.name, corpus.n_tokens, corpus.n_documents, units)


@dataclass(frozen=True, eq=False, repr=False)
class Comparison(Result):
    """A row for each word, with the strongest evidence first."""

    options: Options
    target: Side
    reference: Side
    unit: str
    """The noun for a row of counts: "page", "document", or "unit" where that is not known."""
    notes: tuple[str, ...]
    """Sentences on what was left out or changed, and on what the test cannot show."""
    corpora: tuple[Corpus, Corpus] | None = None
    """The target and the reference, where they are in memory."""
    tokenizer: Tokenizer | None = None
    """What made the tokens of corpora that are not in memory."""

    @property
    def is_significant(self) -> NDArray[np.bool_]:
        """Which rows have an adjusted p of at most alpha."""
        return self.columns["p_adjusted"] <= self.options.alpha

    @property
    def fails_by_document(self) -> NDArray[np.bool_]:
        """Which rows are significant by page, but by document are not or favour the other side."""
        columns = self.columns
        if not self.has_p_documents:
            return np.zeros(len(self), bool)
        is_reversed = columns["direction_documents"] != columns["direction"]
        return np.asarray(
            self.is_significant & (is_reversed | (columns["p_documents"] > self.options.alpha))
        )

    @property
    def has_p_documents(self) -> bool:
        """Whether pages were shuffled, and whole documents as a check."""
        return self.unit == "page" and not np.isnan(self.columns.get("p_documents", np.nan)).all()

    @property
    def main_columns(self) -> list[str]:
        hidden = {"direction"} if self.has_p_documents else {"direction", "p_documents"}
        return [name for name in super().main_columns if name not in hidden]

    def leading_rows(self, role: str, top: int) -> NDArray[np.intp]:
        """The first rows that favour the "target" or the "reference", if that side was tested."""
        if role == {"greater": "reference", "less": "target"}.get(self.options.alternative):
            top = 0
        return np.flatnonzero(self.columns["direction"] == role)[:top]

    def concordance(self, word: str | int, **options: Unpack[LineOptions]) -> Concordance:
        """The lines of a word, or of the row with this number, in both corpora."""
        from lexperm.analyses.concordance import Concordance

        return Concordance.of(self, word, **options)

    def summary(self, top: int = 10) -> str:
        from lexperm.analyses.keywords.summary import summarize

        return summarize(self, top)
