"""The sentences that the methods of several analyses share."""

from __future__ import annotations

from collections.abc import Iterable
from typing import TYPE_CHECKING

from lexperm._base.wording import plural
from lexperm.analyses.keywords.comparison import Side
from lexperm.analyses.keywords.summary import APPROXIMATIONS, sampling
from lexperm.results import notes

if TYPE_CHECKING:
    from lexperm.corpora.corpus import Corpus
    from lexperm.results.result import Result
    from lexperm.stats.options import Correction, Options
    from lexperm.text.tokenizer import Tokenizer

_STOPPING = "drawing more where hits were few (Besag and Clifford 1991)"
_FAMILY_WISE = "which controls the family-wise error rate"
_DISCOVERY = "which controls the false discovery rate"
_CORRECTIONS: dict[Correction, str] = {
    "holm": f"Holm's method (Holm 1979), {_FAMILY_WISE}",
    "bonferroni": f"Bonferroni's method, {_FAMILY_WISE}",
    "bh": f"the Benjamini-Hochberg method (Benjamini and Hochberg 1995), {_DISCOVERY}",
    "by": f"the Benjamini-Yekutieli method (Benjamini and Yekutieli 2001), {_DISCOVERY}",
    "westfall-young": f"the step-down min-P method (Westfall and Young 1993), {_FAMILY_WISE}",
}


def listing(items: Iterable[str]) -> str:
    *others, last = items
    return f"{', '.join(others)} and {last}" if others else last


def side(own: Side, called: str = "") -> str:
    """Such as "austen (781,415 tokens in 8 documents)". If `called`, the name goes inside."""
    size = plural(own.tokens, "token")
    if own.documents is not None:
        size += f" in {plural(own.documents, 'document')}"
    return f"{called} ({own.name and own.name + '; '}{size})" if called else f"{own.name} ({size})"


def corpus(own: Corpus) -> str:
    return side(Side.of(own), "the corpus")


def compared(target: Side, reference: Side) -> str:
    return (
        f"We compared {side(target, 'the target corpus')} with "
        f"{side(reference, 'the reference corpus')}."
    )


def tokenization(tokenizer: Tokenizer | None) -> str:
    return f"Tokenization: {tokenizer.describe()}." if tokenizer else ""


def test(options: Options, statistic: str) -> str:
    """Such as "a two-sided permutation test (Koplenig 2019) of signed G²"."""
    tails = options.tails
    towards = {"greater": "higher", "less": "lower"}.get(options.alternative)
    alternative = f", for {towards} values in the target" if towards else ""
    if options.is_permutation:
        return f"a {tails} permutation test (Koplenig 2019) of {statistic}{alternative}"
    if options.method == "asymptotic":
        return f"{APPROXIMATIONS[options.method]} (Dunning 1993), {tails}{alternative}"
    return f"a {tails} {APPROXIMATIONS[options.method]} of {statistic}{alternative}"


def null_hypothesis(options: Options, unit: str) -> str:
    scope = ", so p describes these texts and is no inference about a language"
    supposed = notes.null_hypothesis(options, unit)
    return (
        f"The null hypothesis was that {supposed}{'' if options.method == 'asymptotic' else scope}."
    )


def p_values(result: Result, options: Options) -> str:
    """How each row's p was found."""
    if not options.is_permutation:
        return ""
    counted = "Ties were counted as hits"
    counted += ", and the smaller tail was doubled." if options.sides == 2 else "."
    sampled, shuffles = sampling(result)
    if not sampled:
        return f"{'All p-values were' if len(result) > 1 else 'The p-value was'} exact. {counted}"
    which = "The p-values were" if len(result) > 1 else "The p-value was"
    if exact := len(result) - sampled:
        which = f"Of the p-values, {exact:,} were exact and {sampled:,} were"
    stopping = f", {_STOPPING}" if options.n_resamples == "auto" else ""
    return (
        f"{which} estimated as (hits + 1) / (shuffles + 1) from {shuffles} random shuffles "
        f"(seed {options.seed}){stopping}. {counted}"
    )


def correction(options: Options, family: str) -> str:
    level = f"The significance level was {options.alpha:g}"
    if options.correction == "none":
        return f"{level}, with no correction for multiple testing."
    return f"{level}, after correcting for {family} by {_CORRECTIONS[options.correction]}."
