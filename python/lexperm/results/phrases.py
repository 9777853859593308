"""The sentences that the methods of several analyses share."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from lexperm._base.wording import listing, plural
from lexperm.corpora.copies import is_copy
from lexperm.counting.counts import Side
from lexperm.counting.strata import is_by_propensity
from lexperm.results.names import numbers_last, without_shared

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus
    from lexperm.results.citations import Citations
    from lexperm.results.columns import Table
    from lexperm.stats.options import Correction, Options
    from lexperm.stats.testing import Facts
    from lexperm.text.tokenizer import Tokenizer


class CorrectionWords(NamedTuple):
    name: str
    method: str = ""
    """The name in a methods paragraph."""
    works: tuple[str, ...] = ()
    controls: str = "family-wise error rate"


CORRECTIONS: dict[Correction, CorrectionWords] = {
    "holm-tarone": CorrectionWords(
        "the Holm-Tarone correction",
        "Holm's method with Tarone's modification for discrete data",
        ("Holm 1979", "Tarone 1990", "Hommel and Krummenauer 1998"),
    ),
    "holm": CorrectionWords("Holm's correction", "Holm's method", ("Holm 1979",)),
    "bonferroni": CorrectionWords("Bonferroni's correction", "Bonferroni's method"),
    "bh": CorrectionWords(
        "the Benjamini-Hochberg correction",
        "the Benjamini-Hochberg method",
        ("Benjamini and Hochberg 1995",),
        "false discovery rate",
    ),
    "by": CorrectionWords(
        "the Benjamini-Yekutieli correction",
        "the Benjamini-Yekutieli method",
        ("Benjamini and Yekutieli 2001",),
        "false discovery rate",
    ),
    "westfall-young": CorrectionWords(
        "the Westfall-Young correction", "the step-down min-P method", ("Westfall and Young 1993",)
    ),
    "none": CorrectionWords("no correction"),
}
_STATISTICS = {
    "mean_difference": "difference in mean rate",
    "g2": "G²",
    "rank": "difference in the ranks of the rates",
    "presence": "difference in the share of {unit}s in which it occurs",
}
APPROXIMATIONS = {
    "t": "Student's t-test",
    "welch": "Welch's t-test",
    "asymptotic": "the χ² approximation to G²",
}


def statistic(options: Options, unit: str) -> str:
    return _STATISTICS[options.statistic].format(unit=unit)


def sampling(columns: Table) -> tuple[int, str]:
    """How many rows have a sampled p, and their shuffles, such as "100,000 to 400,000"."""
    draws = np.ma.compressed(columns.get("draws", []))
    if not draws.size:
        return 0, ""
    least, most = draws.min(), draws.max()
    return draws.size, f"{least:,}" if least == most else f"{least:,} to {most:,}"


def noun(options: Options, tokenizer: Tokenizer | None) -> str:
    """What each row of a table of words is."""
    if options.features:
        return options.features.noun
    if tokenizer and tokenizer.layer == "tag":
        return "tag" if options.ngram == 1 else "tag sequence"
    if options.ngram > 1:
        return "phrase"
    is_lemma = tokenizer and (tokenizer.layer.startswith("lemma") or tokenizer.lemmatize)
    return "lemma" if is_lemma else "word"


def size(group: Side) -> str:
    """Such as "781,415 tokens in 8 documents"."""
    documents = "" if group.documents is None else f" in {plural(group.documents, 'document')}"
    return plural(group.tokens, "token") + documents


def side(group: Side, called: str) -> str:
    """Such as "the corpus (austen; 781,415 tokens in 8 documents)"."""
    return f"{called} ({group.name and group.name + '; '}{size(group)})"


def sides(groups: Sequence[Side]) -> str:
    """A list of several, which names the conditions that they share only once."""
    names, shared = without_shared([group.name for group in groups])
    own = zip(numbers_last(names), groups, strict=True)
    each = listing(f"{name} ({size(group)})" for name, group in own)
    return f"{each}, all with {' and '.join(shared)}" if shared else each


def corpus(texts: Side) -> str:
    return side(texts, "the corpus")


def compared(target: Side, reference: Side) -> str:
    return (
        f"We compared {side(target, 'the target corpus')} with "
        f"{side(reference, 'the reference corpus')}."
    )


def tokenization(tokenizer: Tokenizer | None) -> str:
    return f"Tokenization: {tokenizer.describe()}." if tokenizer else ""


def test(options: Options, statistic: str, cite: Citations) -> str:
    """Such as "a two-sided permutation test (Koplenig 2019) of the difference in means"."""
    statistic = "signed G²" if statistic == "G²" else f"the {statistic}"
    tails = options.tails
    towards = {"greater": "higher", "less": "lower"}.get(options.alternative)
    alternative = f", for {towards} values in the target" if towards else ""
    if options.is_permutation:
        return f"a {tails} permutation test {cite('Koplenig 2019')} of {statistic}{alternative}"
    if options.method == "asymptotic":
        return f"{APPROXIMATIONS[options.method]} {cite('Dunning 1993')}, {tails}{alternative}"
    return f"a {tails} {APPROXIMATIONS[options.method]} of {statistic}{alternative}"


def held_fixed(options: Options) -> str:
    """Such as "within each genre" or "with year and delivery held fixed"."""
    columns = listing(options.held_fixed)
    return f"with {columns} held fixed" if options.controls else f"within each {columns}"


def strata(tests: Iterable[Facts], options: Options) -> str:
    """How the strata were formed, for a methods paragraph."""
    design = next((facts.design for facts in tests if facts.design), None)
    if not options.controls or design is None:
        return ""
    way = "of texts with the same or with neighbouring values"
    if is_by_propensity(next(iter(design.stratum_tokens), "")):
        way = "from the fitted propensity, an additive logistic regression on these columns"
    return (
        f"To hold {listing(options.held_fixed)} fixed, we shuffled only within "
        f"{len(design.strata):,} strata, which were formed {way}."
    )


def strata_of_pairs(options: Options) -> str:
    """The same where every pair of corpora has a test of its own."""
    if not options.controls:
        return ""
    return f"To hold {listing(options.held_fixed)} fixed, we formed strata for each pair."


def supposed(options: Options, unit: str, source: str = "either corpus") -> str:
    """What the test supposes, as a clause."""
    if options.method == "asymptotic":
        return f"every token is an independent draw at the same rates in {source}"
    return f"{shuffled(options, unit)} could as well have come from {source}"


def shuffled(options: Options, unit: str) -> str:
    """The subject of a null hypothesis, such as "within each genre, any page"."""
    within = f"{held_fixed(options)}, " if options.held_fixed else ""
    return within + (
        f"the {unit}s of any one {options.cluster}" if options.cluster else f"any {unit}"
    )


def null_hypothesis(options: Options, unit: str, source: str = "either corpus") -> str:
    text = f"The null hypothesis was that {supposed(options, unit, source)}."
    if options.method == "asymptotic":
        return text
    return (
        f"{text} So p describes these texts, and not a whole language. Where one "
        "corpus has far more texts than the other, a small p can also mean that they differ in how "
        "much their texts vary (burstiness)."
    )


def p_values(columns: Table, options: Options, cite: Citations) -> str:
    """How each row's p was found."""
    if not options.is_permutation:
        return ""
    p = "permutation p-value" if np.any(columns.get("guarded", False)) else "p-value"
    sampled = estimated(columns, options, cite) if sampling(columns)[0] else ""
    return f"{ways(columns, sampled, p, ('was', 'were'))}. {ties(options)}"


def ways(
    columns: Table, sampled: str, p: str = "p-value", verbs: tuple[str, str] = ("is", "are")
) -> str:
    """Such as "Of the p-values, 20 are exact and 1 is closely approximated"."""
    called = {"exact": "exact", "saddlepoint": "closely approximated", "sample": sampled}
    counts = {way: int((columns["method"] == method).sum()) for method, way in called.items()}
    found = [(number, f"{verbs[number > 1]} {way}") for way, number in counts.items() if number]
    if len(found) == 1:
        ((number, way),) = found
        return f"The {p}{'s' * (number > 1)} {way}"
    return f"Of the {p}s, " + listing(f"{number:,} {way}" for number, way in found)


def estimated(columns: Table, options: Options, cite: Citations) -> str:
    """How a sampled p was found, as the end of a sentence."""
    text = (
        f"estimated from {sampling(columns)[1]} random shuffles (seed {options.seed}) as "
        "(b + 1) / (n + 1), where b of the n shuffles were at least as extreme as the data"
    )
    if options.n_resamples != "auto":
        return text
    return f"{text}, with more shuffles where b was small {cite('Besag and Clifford 1991')}"


def ties(options: Options) -> str:
    doubled = ", and the two-sided p was twice the smaller tail" if options.sides == 2 else ""
    return f"Shuffles that tied with the data counted as extreme{doubled}."


def grading(tests: Iterable[Facts], options: Options, noun: str) -> str:
    """What was rounded, so that the test by document could be exact."""
    limits = [facts.graded_above for facts in tests if facts.graded_above is not None]
    if not limits:
        return ""
    scores, units = "ranks" if options.statistic == "rank" else "rates", "documents"
    if options.cluster:
        scores, units = f"the clusters' sums of {scores}", "clusters"
    capped = "" if options.statistic == "rank" else " (with outliers capped)"
    return (
        f"For an exact test, {scores} were rounded to a scale from 0 to 31{capped}, for "
        f"each {noun} that occurred in more than {min(limits)} {units}. The rounding took no "
        "account of the groups."
    )


def correction(options: Options, family: int | str, cite: Citations) -> str:
    """`family` is the number of tests, or says what was counted."""
    level = f"The significance level was {options.alpha:g}"
    if family == 1:
        return f"{level}."
    family = plural(family, "test") if isinstance(family, int) else family
    if options.correction == "none":
        return f"{level}, with no correction for multiple testing."
    _, method, works, controls = CORRECTIONS[options.correction]
    method += f" {cite(*works)}" if works else ""
    return f"{level}, after correcting for {family} by {method}, which controls the {controls}."


def effect_sizes(columns: Table, cite: Citations, counted: str = "all tokens") -> str:
    text = (
        f"Log Ratio {cite('Hardie 2014')} and G² {cite('Dunning 1993')} were computed from "
        f"{counted}."
    )
    if "log_ratio_crude" in columns:
        text += f" Log Ratio was pooled over the strata {cite('Mantel and Haenszel 1959')}."
    if not np.isnan(columns.get("log_ratio_low", np.nan)).all():
        text += (
            " The 95% interval of Log Ratio was a binomial interval "
            f"{cite('Clopper and Pearson 1934')}, which was widened for the variation between "
            "texts by dividing the counts by their dispersion. It is approximate."
        )
    return text


def check_by_document(facts: Facts, options: Options, outcome: str) -> str:
    how = f"estimated from up to {facts.most_draws:,} shuffles (seed {options.seed})"
    how = f"exact where that was feasible, and otherwise {how}" if facts.most_draws else "exact"
    return f"As a check, {outcome} by shuffling whole documents. There, p was {how}."


def copies(corpora: Iterable[Corpus], options: Options) -> str:
    count = 0 if options.keep_copies else sum(int(is_copy(corpus).sum()) for corpus in corpora)
    left_out = plural(count, "document")
    return (
        f"Identical texts counted once, which left {left_out} out of the test by document."
        if count
        else ""
    )
