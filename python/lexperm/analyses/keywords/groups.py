"""Which words differ among three or more corpora."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.wording import some_of
from lexperm.analyses.keywords.keywords import Keywords, Tier
from lexperm.analyses.pipeline import Trial
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import ROLES
from lexperm.corpora.sources import read_groups
from lexperm.counting.counts import Side
from lexperm.counting.features import count_texts
from lexperm.counting.options import ColumnNames, Unit
from lexperm.reading.files.listing import Source
from lexperm.reading.word_lists.dictionaries import Categories
from lexperm.results import fields, in_brief, phrases, tabulation
from lexperm.results.citations import Citations
from lexperm.results.display import Block, Display, Field, Rows, all_rows
from lexperm.results.names import brief, check_names, renamed
from lexperm.results.notes import concerning, on_options
from lexperm.stats import rules
from lexperm.stats.approximations import ln_upper_chi_squared
from lexperm.stats.measures import MEASURES, Spread
from lexperm.stats.options import Alternative, Correction, Method, Options, Resamples, Statistic

_SIDES = "the group or the rest"
MOST_PLOTTED = 50
"""The groups that a figure has room for."""


@dataclass(frozen=True, eq=False, repr=False)
class GroupComparison(Keywords):
    """A row for each word in each group, with the strongest evidence first.

    The columns are those of a `Comparison`, with `group` as the target and all others as the
    reference. Columns that end in `_all` are about the word across all groups.
    """

    groups: tuple[Side, ...]
    corpora: tuple[Corpus, ...]
    notes: tuple[str, ...]

    @property
    def title(self) -> str:
        return f"{self.heading} in {len(self.groups):,} groups, each against the rest"

    @property
    def figures(self) -> dict[str, str]:  # type: ignore[override]
        caption = "Each group's leading words, and how every group uses them beside the rest."
        return {"groups": caption} if len(self.groups) <= MOST_PLOTTED else {}

    def leading(self, top: int) -> NDArray[np.intp]:
        side = "reference" if self.options.alternative == "less" else "target"
        own = (rows[self.columns["direction"][rows] == side] for rows in self._rows.values())
        return np.concatenate([r[np.argsort(self.tiers[r], kind="stable")[:top]] for r in own])

    @cached_property
    def _rows(self) -> dict[Side, NDArray[np.intp]]:
        """Each group's rows."""
        numbers = {group.name: number for number, group in enumerate(self.groups)}
        order = np.argsort(
            [numbers[name] for name in self.columns["group"].tolist()], kind="stable"
        )
        return dict(zip(self.groups, np.split(order, len(numbers)), strict=True))

    def _leading_counts(self, group: Side) -> list[int]:
        """The words that lead for being more frequent in a group, and for being less so."""
        rows = self._rows[group]
        directions = self.columns["direction"][rows[self.tiers[rows] == Tier.LEADING]]
        return [int((directions == role).sum()) for role in ROLES]

    @property
    def words_tested(self) -> int:
        return len(self) // len(self.groups)

    @property
    def parts(self) -> dict[str, str]:
        return {"target": "the group", "reference": "the rest"}

    def findings(self) -> list[str]:
        counts = [sum(self._leading_counts(group)) for group in self.groups]
        ranked = sorted(zip(self.names, counts, strict=True), key=lambda pair: -pair[1])
        shares = some_of((f"{count:,} for {name}" for name, count in ranked if count), 6)
        if sum(counts) > self.distinct_words()[0]:
            shares += f" (a {self.noun} can count for several groups)"
        first, *others = self.state_findings("between some group and the rest", shares)
        one_sided = in_brief.one_sided(self.options, ["a group than in the rest", "the rest"])
        return [in_brief.joined(first, one_sided), *others]

    def description(self) -> list[str]:
        options = self.options
        test = f"Test: each of the {len(self.groups):,} groups was set against all others together"
        return [
            *self.on_phrases(),
            self.on_test(f"{test}. Then, {self.describe_test('the group')}"),
            in_brief.null(options, options.unit, _SIDES),
        ]

    @property
    def _listed(self) -> str:
        """The side whose words are listed: the group's, unless only the rest's stand out."""
        if self.options.alternative != "two-sided":
            return ROLES[self.options.alternative == "less"]
        best = self.columns["direction"][self.tiers == self.tiers.min()]
        return ROLES["target" not in best]

    def blocks(self) -> list[Block]:
        ways = {"target": "more", "reference": "less", "neither": "equally"}
        tested = self._listed
        sides, asides = dict[str, Rows](), dict[str, Rows]()
        for name, rows in zip(self.names, self._rows.values(), strict=True):
            for role, way in ways.items():
                own = rows[self.columns["direction"][rows] == role]
                (sides if role == tested else asides)[f"{way} frequent in {name}"] = own
        return self.tiered(sides, asides)

    def fields(self) -> list[Field]:
        word, *others = super().fields()
        across = (name for name in self.columns if name.endswith("_all"))
        return [
            word,
            self.field("group", shown="in the report"),
            *others,
            *(self.field(name, shown="in the report") for name in across),
        ]

    def field(self, name: str, /, **settings: Any) -> Field:
        if name == "group":
            names = dict(zip(self.own_names, self.names, strict=True))
            return fields.of_names("Group", self.columns[name], names, **settings)
        return super().field(name, **settings)

    def tables(self, top: int | None = None) -> list[Display]:
        leading = "Confirmed" if self.can_confirm else "Significant"
        more, less = np.array([self._leading_counts(group) for group in self.groups]).T
        sizes = [
            fields.of_texts("Group", self.names),
            fields.of_numbers("Tokens", [group.tokens for group in self.groups]),
            fields.of_numbers("Documents", [group.documents or 0 for group in self.groups]),
            fields.of_numbers("More frequent", more, group=f"{leading} {self.noun}s"),
            fields.of_numbers("Less frequent", less, group=f"{leading} {self.noun}s"),
        ]
        main, *others = super().tables(top)
        if top and self.options.sides == 2:
            way = "more" if self._listed == "target" else "less"
            only = f"Only {self.noun}s that are {way} frequent in a group are listed here."
            main = replace(main, remarks=[*main.remarks, only])
        title = f"The size of each group, and its number of {leading.lower()} {self.noun}s"
        return [Display(title, sizes, all_rows(len(self.groups))), main, *others]

    def sentences(self, cite: Citations) -> Iterator[str]:
        options = self.options
        groups = phrases.sides(self.labelled(self.groups))
        yield f"We compared each of {len(self.groups)} corpora with the others together: {groups}."
        yield phrases.tokenization(self.corpora[0].tokenizer)
        if options.method != "asymptotic":
            unit = f"page of {options.page_size:,} tokens" if options.unit == "page" else "document"
            yield f"The unit of analysis was the {unit}."
        yield from self.test_sentences(cite, self.words_tested, options.unit, _SIDES)
        if options.correction == "westfall-young":
            yield "It was applied to each corpus, with Bonferroni's bound across them."
        yield from self.check_sentences()
        yield phrases.effect_sizes(self.columns, cite)


def compare_groups(
    corpora: Corpus | Source | Sequence[Corpus | Source] | Mapping[str, Corpus | Source],
    *,
    by: str | None = None,
    names: Sequence[str] | None = None,
    features: Categories | None = None,
    unit: Unit = Options.unit,
    page_size: int = Options.page_size,
    ngram: int = Options.ngram,
    cross_sentences: bool = Options.cross_sentences,
    cross_punctuation: bool = Options.cross_punctuation,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    statistic: Statistic = Options.statistic,
    alternative: Alternative = Options.alternative,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    correction: Correction = Options.correction,
    match_lengths: bool = Options.match_lengths,
    min_count: int = Options.min_count,
    alpha: float = Options.alpha,
    measures: Sequence[str] = Options.measures,
    rank_by: str = Options.rank_by,
    seed: int = Options.seed,
    threads: int | None = None,
) -> GroupComparison:
    """Test each of three or more corpora against the rest, and give G² across all of them.

    One correction covers every word in every group.

    Args:
        corpora: A list of corpora or paths, a dict of them by name, or one corpus to split.
        by: The metadata column to split that one corpus by.
        names: What to call the corpora, with one name for each.
        features: Test only these: a dict of categories by name, a list of words or queries, or
            a file of either. The correction covers nothing else.
        unit: What is shuffled: "page" or "document".
        page_size: The tokens on a page.
        ngram: Compare phrases of this many words.
        cross_sentences: Let a phrase run on into the next sentence, and across punctuation.
        cross_punctuation: Let a phrase run on across a comma or another mark within a sentence.
        strata: Metadata columns. Units are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        cluster: A metadata column. Documents with the same value move together.
        keep_copies: Count identical documents one by one in a test by document, and not once.
        statistic: "mean_difference" of rates, "g2", "rank" or "presence".
        alternative: "two-sided", "greater" (more in the target) or "less".
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t", "welch" and "asymptotic".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: "holm-tarone", "holm", "bonferroni", "bh", "by", "westfall-young" or "none".
        match_lengths: Keep a difference in the documents' lengths from passing for one in words.
        min_count: The fewest tokens, in all corpora together, of a word that is tested.
        alpha: The significance level.
        measures: Further columns, such as "odds_ratio" or "dp".
        rank_by: "p", "g2", "log_ratio" or a measure.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> len(compare_groups(speeches, by="president", min_count=500).groups)
    4
    """
    options = Options.of(locals())
    rules.check_for_corpora(options)
    labels = check_names(names)
    groups = tuple(renamed(read_groups(corpora, by, threads, least=3), names))
    trial = Trial.of(count_texts(groups, options, options.min_count, threads), options)
    outcome, across = trial.run(), _across(trial)
    tables = []
    for group, table in zip(groups, outcome.tables, strict=True):
        order, group_column = list(table), np.full(len(table["word"]), group.name, dtype=object)
        first = {name: table[name] for name in order[: order.index("range_target")]}
        tables.append({"word": table["word"], "group": group_column} | first | across | table)
    called = enumerate(labels or brief([group.name for group in groups]))
    own = {name: outcome.notes(target, options, unit) for target, name in called}
    notes = [*trial.counts.notes, *on_options(options), *concerning(own)]
    return GroupComparison(
        tabulation.ranked(tabulation.stacked(tables), rank_by, options.threads),
        options,
        tuple(outcome.sides),
        groups,
        tuple(notes),
        labels=labels,
        facts=outcome.facts,
        check_facts=outcome.check_facts,
        counted=trial.counts if trial.counts.search else None,
    )


def _across(trial: Trial) -> dict[str, Any]:
    """The columns about each word in all groups at once."""
    sizes = np.array([[float(side.tokens)] for side in trial.counts.sides])
    spread = Spread(trial.counts.tokens[:, trial.numbers], sizes)
    columns = {"g2_all": spread.g2()}
    if trial.options.method == "asymptotic":
        ln_p = ln_upper_chi_squared(columns["g2_all"], len(sizes) - 1)
        columns["log10_p_all"] = ln_p / np.log(10)
    for name in trial.options.wanted_measures:
        if of_all := MEASURES[name].of_all:
            columns[f"{name}_all"] = of_all(spread)
    return columns
