"""Whether a variant is chosen more often in one corpus than in another."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import ClassVar

from lexperm._base.wording import listing
from lexperm.analyses.alternation.choice import Choice, check_variants, count_choices, tabulate
from lexperm.analyses.pipeline import Trial
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.naming import ROLES
from lexperm.corpora.sources import read_pair
from lexperm.counting.options import ColumnNames
from lexperm.reading.files.listing import Source
from lexperm.reading.word_lists.dictionaries import Categories
from lexperm.results import in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.lengths import guarding
from lexperm.results.names import check_names
from lexperm.results.notes import on_test
from lexperm.stats import rules
from lexperm.stats.options import Correction, Method, Options, Resamples
from lexperm.stats.pvalues import DIRECTIONS

_STATISTIC = "difference in the documents' mean share"


@dataclass(frozen=True, eq=False, repr=False)
class Alternation(Choice):
    """A row for each variant, with its share of the opportunities in both corpora."""

    figures: ClassVar = {"alternation": "Each variant's share in both corpora, with its interval."}

    def change(self, direction: str) -> str:
        more = "more" if direction == "target" else "less"
        return f"{more} often in {self.names[0]} than in {self.names[1]}"

    @property
    def no_change(self) -> str:
        return f"does not differ significantly between {self.names[0]} and {self.names[1]}"

    @property
    def title(self) -> str:
        return f"Alternation in {listing(self.names)}"

    def settings(self) -> dict[str, object]:
        return self.settings_for(alternation, variants=self.options.features)

    def description(self) -> list[str]:
        options, sides, design = self.options, self.choices.sides, self.facts[0].design
        assert design is not None
        sizes = map(self.describe_matches, sides, design.rows)
        test = in_brief.test(options, "difference in mean share", "documents")
        return [
            *in_brief.pair(self.names, *sides, sizes=sizes),
            self.on_test(test),
            in_brief.null(options, "document"),
        ]

    def sentences(self, cite: Citations) -> Iterator[str]:
        options = self.options
        yield phrases.compared(*self.labelled())
        yield from self.on_counting()
        yield f"We used {phrases.test(options, _STATISTIC, cite)}."
        yield phrases.strata(self.facts, options)
        yield phrases.null_hypothesis(options, "document")
        yield phrases.grading(self.facts, options, self.noun)
        yield phrases.p_values(self.tests, options, cite)
        yield guarding(self.facts, "the test")
        yield from self.on_shares(cite)


def alternation(
    target: Corpus | Source,
    reference: Corpus | Source,
    variants: Categories,
    *,
    names: Sequence[str] | None = None,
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
        names: What to call the two corpora in the summary, tables and plots.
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
    labels = check_names(names, 2)
    corpora = read_pair(target, reference, options.threads)
    choices = count_choices(corpora, options)
    trial = Trial.of(choices, options)
    (tested,), units = trial.test(), choices.units(options)
    parts = {role: units.side_of == side for side, role in enumerate(ROLES)}
    notes = on_test(tested.facts, options, "document", "matches")
    return Alternation(
        tabulate(trial, units, parts, tested, DIRECTIONS),
        options,
        corpora,
        (*choices.notes, *notes),
        labels=labels,
        facts=(tested.facts,),
        counted=choices,
    )
