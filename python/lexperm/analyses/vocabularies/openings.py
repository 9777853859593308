"""The equally long stretches of a test: how they are shuffled, and what to say of them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from lexperm._base.wording import plural, quoted
from lexperm.analyses.pairs import brief_names
from lexperm.corpora.corpus import Corpus
from lexperm.counting.stretches import Stretches
from lexperm.counting.units import group_labels
from lexperm.results.names import brief
from lexperm.stats.design import Design
from lexperm.stats.options import Options

_MOST_NAMED = 4
"""The corpora whose documents a note names."""


@dataclass(frozen=True)
class Openings:
    """Named corpora and their stretches."""

    corpora: Sequence[Corpus]
    stretches: Stretches
    options: Options
    noun: str = "tokens"
    """What the length of a stretch counts."""

    @cached_property
    def names(self) -> list[str]:
        return brief_names(self.corpora)

    def design(self, pair: Sequence[int]) -> Design:
        """The design of two of the corpora, with the units numbered as in their spans."""
        documents = [self.stretches.documents[side] for side in pair]
        is_target = np.repeat([True, False], [*map(len, documents)])
        labels = group_labels([self.corpora[side] for side in pair], documents, self.options)
        design, step = Design.of(is_target, *labels), self.stretches.per_unit
        if design.cluster_of is None:
            return design
        return replace(
            design,
            is_target=is_target[::step].copy(),
            stratum_of=design.by_row(design.stratum_of)[::step].copy(),
            cluster_of=np.arange(len(is_target), dtype=np.uint32) // step,
        )

    def describe(self) -> str:
        """Such as "the first 2,000 tokens of each of 40 documents"."""
        stretches, cluster = self.stretches, self.options.cluster
        documents = plural(sum(map(len, stretches.documents)), "document")
        each = f" ({stretches.per_unit:,} for each {cluster})" if cluster else ""
        if stretches.length == 1:
            return f"the first of the {self.noun} in each of {documents}{each}"
        return f"the first {stretches.length:,} {self.noun} of each of {documents}{each}"

    def used(self, total: int) -> str:
        """What was compared, as a sentence for the summary. The corpora have `total` of it."""
        share = self.stretches.length * sum(map(len, self.stretches.documents)) / total
        part = f"{share:.0%}" if share >= 0.01 else "less than 1%"
        return (
            f"So that length cannot pass for a difference, only {self.describe()} count. "
            f"That is {part} of all {self.noun}."
        )

    def sentence(self) -> str:
        """The same for a methods paragraph."""
        short = sum(map(len, self.stretches.too_short))
        left_out = f", and left out {plural(short, 'document')} with fewer" if short else ""
        return f"To give every text the same size, we used {self.describe()}{left_out}."

    def notes(self) -> Iterator[str]:
        """What gave no stretch."""
        stretches = self.stretches
        short = [
            f"{quoted((corpus.names[document] for document in too_short.tolist()), 3)} in {name}"
            for corpus, name, too_short in zip(
                self.corpora, brief(self.names), stretches.too_short, strict=True
            )
            if too_short.size
        ]
        if short:
            documents = plural(sum(map(len, stretches.too_short)), "document")
            others = ["others"] * (len(short) > _MOST_NAMED)
            yield (
                f"Left out: {documents} with fewer than {stretches.length:,} {self.noun} "
                f"({'; '.join(short[:_MOST_NAMED] + others)}). A shorter stretch would keep more."
            )
        if small := stretches.small_clusters:
            yield (
                f"Left out: {plural(len(small), 'cluster')} with fewer than "
                f"{stretches.per_unit:,} documents that are long enough ({quoted(small, 5)})."
            )
