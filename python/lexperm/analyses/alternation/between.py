"""Whether a variant is chosen more often in one corpus than in another."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import ClassVar

from lexperm._base.wording import plural
from lexperm.analyses.alternation.choice import Choice, check_variants, count_choices, tabulate
from lexperm.analyses.pipeline import Trial
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import ROLES, distinct_names, read_pair
from lexperm.counting.counts import Side
from lexperm.counting.options import ColumnNames
from lexperm.reading.files.listing import Source
from lexperm.reading.word_lists.dictionaries import Categories
from lexperm.results import phrases
from lexperm.results.citations import Citations
from lexperm.results.lengths import guarding
from lexperm.results.notes import on_test
from lexperm.stats import rules
from lexperm.stats.options import Correction, Method, Options, Resamples
from lexperm.stats.pvalues import DIRECTIONS

_STATISTIC = "the difference in the documents' mean share"


@dataclass(frozen=True, eq=False, repr=False)
class Alternation(Choice):
    """A row for each variant, with its share of the opportunities in both corpora."""

    figures: ClassVar = {"alternation": "Each variant's share in both corpora, with its interval."}

    @property
    def names(self) -> list[str]:
        """What to call the target and the reference."""
        return distinct_names([corpus.name for corpus in self.corpora])

    @property
    def parts(self) -> dict[str, str]:
        return dict(zip(ROLES, self.names, strict=True))

    def change(self, direction: str) -> str:
        more = "more" if direction == "target" else "less"
        return f"{more} often in {self.names[0]} than in {self.names[1]}"

    @property
    def no_change(self) -> str:
        return f"does not differ significantly between {self.names[0]} and {self.names[1]}"

    @property
    def title(self) -> str:
        return "Alternation: " + " against ".join(self.names)

    def settings(self) -> dict[str, object]:
        return self.settings_for(alternation, variants=self.options.features)

    def description(self) -> list[str]:
        design = self.facts[0].design
        assert design is not None
        sides = (
            f"{role.capitalize()}: {side.name and side.name + ', '}{side.tokens:,} "
            f"{'opportunity' if side.tokens == 1 else 'opportunities'} in "
            f"{plural(documents, 'document')}."
            for role, side, documents in zip(ROLES, self.choices.sides, design.rows, strict=True)
        )
        test = phrases.APPROXIMATIONS.get(self.options.method, "permutation test")
        null = phrases.on_null(self.options, "document")
        return [*sides, f"Test: {test} of {_STATISTIC}, two-sided.", null]

    def sentences(self, cite: Citations) -> Iterator[str]:
        options = self.options
        yield phrases.compared(*map(Side.of, self.corpora))
        yield from self.on_counting()
        yield f"We used {phrases.test(options, _STATISTIC, cite)}."
        yield phrases.strata(self.facts, options)
        yield phrases.null_hypothesis(options, "document")
        yield phrases.grading(self.facts, options)
        tests = slice(len(self.choices.frequent(0)))
        yield phrases.p_values(
            {n: column[tests] for n, column in self.columns.items()}, options, cite
        )
        yield guarding(self.facts, "the test")
        yield from self.on_shares(cite)


def alternation(
    target: Corpus | Source,
    reference: Corpus | Source,
    variants: Categories,
    *,
    cross_sentences: bool = Options.cross_sentences,
    cross_punctuation: bool = Options.cross_punctuation,
    strata: ColumnNames = None,
    controls: ColumnNames = None,
    cluster: str | None = None,
    keep_copies: bool = False,
    method: Method = Options.method,
    n_resamples: Resamples = Options.n_resamples,
    correction: Correction = Options.correction,
    match_lengths: bool = Options.match_lengths,
    alpha: float = Options.alpha,
    seed: int = Options.seed,
    threads: int | None = None,
) -> Alternation:
    """Test whether a variant is chosen more often in one corpus, where any could have stood.

    Every match of a variant is an opportunity. Whole documents are shuffled, each with its shares.

    Args:
        target: A corpus or a path.
        reference: The same, to compare it with.
        variants: Two or more words or queries, a dict of them by name, or a file as for `features`.
        cross_sentences: Let a phrase run on into the next sentence.
        cross_punctuation: Let a phrase run on across a comma or another mark within a sentence.
        strata: Metadata columns. Documents are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        cluster: A metadata column. Documents with the same value move together.
        keep_copies: Count identical documents one by one, and not only the first of them.
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t" and "welch".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: As in `compare`, for three or more variants. Two are one test.
        match_lengths: Keep a difference in the number of opportunities from passing for one in
            the choice.
        alpha: The significance level.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> result = alternation(democrats, republicans, ["must", "should"])
    >>> round(result.table["share_target"].sum(), 9)
    1.0
    """
    options = Options.of(locals(), unit="document", features=check_variants(variants))
    rules.check_for_means(method)
    corpora = read_pair(target, reference, options.threads)
    choices = count_choices(corpora, options)
    trial = Trial.of(choices, options)
    (tested,), units = trial.test(), choices.units(options)
    parts = {role: units.side_of == side for side, role in enumerate(ROLES)}
    notes = on_test(tested.facts, options, "document", "opportunities")
    return Alternation(
        tabulate(trial, units, parts, tested, DIRECTIONS),
        options,
        corpora,
        (*choices.notes, *notes),
        facts=(tested.facts,),
        counted=choices,
    )
