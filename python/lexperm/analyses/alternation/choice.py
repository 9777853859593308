"""What an alternation between two corpora and one over time share."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import listing, plural, state_p
from lexperm.analyses.concordance.result import Searchable
from lexperm.analyses.pipeline import Trial
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.queries import Index
from lexperm.counting.counts import Side
from lexperm.counting.features import index_all
from lexperm.counting.opportunities import Choices, Variants
from lexperm.counting.units import Units
from lexperm.reading.word_lists.dictionaries import Categories, Dictionary
from lexperm.results import features, fields, in_brief, phrases
from lexperm.results.cells import p_at
from lexperm.results.citations import Citations
from lexperm.results.columns import Table
from lexperm.results.display import Field
from lexperm.results.notes import caveat
from lexperm.stats.options import Options
from lexperm.stats.shares import shares
from lexperm.stats.testing import Tested
from lexperm.stats.variation import CONFIDENCE


@dataclass(frozen=True, eq=False, repr=False)
class Choice(Searchable):
    """A row for each variant, in the order given, with its share in two parts of the texts."""

    corpora: tuple[Corpus, ...]
    notes: tuple[str, ...]

    def change(self, direction: str) -> str:
        """Such as "more often in austen than in eliot"."""
        raise NotImplementedError

    @property
    def no_change(self) -> str:
        """Such as "does not differ significantly between austen and eliot"."""
        raise NotImplementedError

    @property
    def choices(self) -> Choices:
        assert isinstance(self.counted, Choices)
        return self.counted

    def indexes(self) -> list[Index]:
        return list(self.choices.search.indexes)

    def findings(self) -> list[str]:
        names, ways = [f"“{word}”" for word in self.columns["word"]], self.columns["direction"]
        rows = np.flatnonzero(self.is_significant).tolist()
        within = f", {phrases.held_fixed(self.options)}" if self.options.held_fixed else ""
        too_few = caveat(self.notes)
        if len(self) == 2:
            found = f"The choice between {listing(names)} {self.no_change}"
            if rows:
                found = f"{names[0]} is chosen over {names[1]} {self.change(ways[0])}"
            return [in_brief.joined(f"{found}{within}. {self._shares(0)}.", too_few * (not rows))]
        each = [
            f"{names[n]} is chosen {self.change(ways[n])}{within}. {self._shares(n)}." for n in rows
        ]
        return each or [
            in_brief.joined(f"The choice among {listing(names)} {self.no_change}{within}.", too_few)
        ]

    def _shares(self, row: int) -> str:
        values = [self.columns[f"share_{part}"][row] for part in self.parts]
        each = (f"{x:.1%} in {name}" for x, name in zip(values, self.parts.values(), strict=True))
        p = "adjusted " * (len(self) > 2) + state_p(*p_at(self.columns, "p_adjusted", row))
        overall = "overall " * bool(self.options.held_fixed)
        text = f"The {overall}share of “{self.columns['word'][row]}” is {listing(each)} ({p})"
        is_first_higher = self.columns["direction"][row] in ("target", "falling")
        if self.is_significant[row] and is_first_higher != (values[0] > values[1]):
            within = f", and compares them {phrases.held_fixed(self.options)}"
            text += (
                ". These shares point the other way because they pool all matches, while "
                f"the test weighs every document alike{within * bool(self.options.held_fixed)}"
            )
        return text

    def fields(self) -> list[Field]:
        found = [self.field("word")]
        for part in self.parts:
            low, high = (self.field(f"share_{part}_{end}") for end in ("low", "high"))
            count, share = self.field(f"count_{part}"), self.field(f"share_{part}")
            meaning = "Its interval allows for the variation between texts."
            found += [count, share]
            if not fields.is_blank(self.columns, f"share_{part}_low"):
                found.append(fields.interval(low, high, group=share.group, meaning=meaning))
        return [*found, *([self.field("p")] if len(self) == 2 else self.p_fields())]

    def field(self, name: str, /, **settings: Any) -> Field:
        field = super().field(name, **settings)
        if not name.startswith("share"):
            return field
        return replace(field, cells=fields.of_numbers("", self.columns[name], ".1%").cells)

    @property
    def meanings(self) -> dict[str, str]:
        share = "A variant's share is its part of the matches of all variants."
        one_test = (
            {"p": "Two variants make one test, so they have the same p."} if len(self) == 2 else {}
        )
        return super().meanings | {"share": share} | one_test

    def describe_matches(self, side: Side, documents: int) -> str:
        """The size of one corpus, as far as it matters here."""
        places = f"{side.tokens:,} {'match' if side.tokens == 1 else 'matches'} of the variants"
        return f"{places} in {plural(documents, 'document')}"

    @property
    def tests(self) -> Table:
        """The table with a row for each test, of which two variants make only one."""
        return {name: cells[: self.facts[0].family] for name, cells in self.columns.items()}

    def on_test(self, how: str) -> str:
        """The summary's paragraph on the test."""
        level = in_brief.level(self.options, self.facts[0].family)
        return in_brief.joined(f"Test: {how}.", in_brief.p_values(self.tests, self.options), level)

    def on_counting(self) -> Iterator[str]:
        """The part of the methods paragraph on the opportunities."""
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield from features.definitions(self.choices.search.dictionary, self.noun)
        sides = self.choices.sides
        documents = sum(
            np.count_nonzero(np.diff(text_corpus.offsets)) for text_corpus in self.choices.corpora
        )
        yield (
            f"Each of their {sum(side.tokens for side in sides):,} matches was an opportunity to "
            f"choose, and the unit of analysis was the document with at least one ({documents:,} "
            "in all)."
        )
        yield phrases.copies(self.corpora, self.options)

    def on_shares(self, cite: Citations) -> Iterator[str]:
        """Its part on the correction and the intervals."""
        if len(self) == 2:
            level = f"the significance level was {self.options.alpha:g}"
            yield f"Two variants make one test, which was of the rarer one, and {level}."
        else:
            if self.choices.is_mirrored.any():
                yield (
                    "The variant that filled more than half of the opportunities was tested "
                    "through the joint share of the others, which asks the same question."
                )
            yield phrases.correction(self.options, len(self), cite)
        between = f"clusters of one {self.options.cluster}" if self.options.cluster else "documents"
        yield (
            f"Shares were pooled over documents. Their {CONFIDENCE:.0%} intervals were binomial "
            f"ones, widened for the variation between {between} by the design effect "
            f"{cite('Korn and Graubard 1998')}."
        )


def check_variants(variants: Categories) -> Dictionary:
    if isinstance(variants, str) and "|" in variants:
        raise ValueError(f"variants takes a list, such as {variants.split('|')!r:.60}")
    found = Dictionary.of(variants, "variants")
    if len(found) < 2:
        raise ValueError("an alternation needs two or more different variants")
    return replace(found, noun="variant")


def count_choices(corpora: Sequence[Corpus], options: Options) -> Choices:
    assert options.features is not None
    indexes = index_all(corpora, options, options.threads)
    return Choices(
        Variants(indexes, options.features, options.keep_copies), options, options.threads
    )


def tabulate(
    trial: Trial,
    units: Units,
    parts: Mapping[str, NDArray[np.bool_]],
    tested: Tested,
    directions: NDArray[np.object_],
) -> dict[str, NDArray[Any]]:
    """The table, from the documents of both parts and the name of each side of the test."""
    choices = trial.counts
    assert isinstance(choices, Choices)
    counts = choices.by_unit(units)[:, choices.rows]
    columns = {"word": np.array(choices.words, object)[choices.rows]}
    columns |= {f"count_{part}": counts[rows].sum(0) for part, rows in parts.items()}
    found = shares(counts, list(parts.values()), units.clusters)
    for place, part in enumerate(parts):
        names = (f"share_{part}{end}" for end in ("", "_low", "_high"))
        columns |= dict(zip(names, found[:, place], strict=True))
    (outcomes,) = trial.outcomes([tested])
    columns |= {name: values[choices.test_of] for name, values in outcomes.items()}
    signs = np.where(choices.is_mirrored, -1, 1)
    columns["direction"] = directions[signs * tested.pvalues.sides[choices.test_of]]
    if "z" in columns:
        columns["z"] = signs * columns["z"]
    return columns
