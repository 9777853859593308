"""Which options combine, and which the fast paths serve. This module imports nothing heavy."""

from __future__ import annotations

import re
from collections.abc import Container, Mapping
from dataclasses import fields
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lexperm.stats.options import Options

_INNER_MARK = re.compile(r"\w[,;:] (?![^\[]*\])")
_ANY = None
_HISTOGRAMS: Mapping[str, Container[object] | None] = {
    "statistic": ("mean_difference", "g2"),
    "method": ("auto", "exact", "asymptotic"),
    "correction": ("holm-tarone", "holm", "bonferroni", "bh", "by", "none"),
    **dict.fromkeys(["page_size", "ngram", "cross_sentences", "alternative", "n_resamples"], _ANY),
    **dict.fromkeys(["match_lengths", "min_count", "alpha", "measures", "rank_by"], _ANY),
    **dict.fromkeys(["cross_punctuation", "keep_copies", "seed", "threads"], _ANY),
}
"""What the pages' histograms are known to serve. Any other option must have its default."""


def check(options: Options) -> None:
    """Refuse options that no input could combine."""
    if options.features and not (options.cross_sentences or options.cross_punctuation):
        entries = (entry for entries in options.features.values() for entry in entries)
        if marked := next(filter(_INNER_MARK.search, entries), None):
            raise ValueError(
                f"the entry {marked!r:.60} has a mark, at which a phrase stops; pass "
                "cross_punctuation=True, or if these are several entries, give each by itself"
            )
    if options.features and options.ngram > 1:
        raise ValueError("features= takes no ngram; write a phrase out, as in 'sort of'")
    for name in ("cross_sentences", "cross_punctuation"):
        if getattr(options, name) and options.ngram == 1 and not options.features:
            raise ValueError(f"{name} is for phrases, so it needs an ngram of 2 or more")
    if options.correction == "westfall-young" and not options.is_permutation:
        raise ValueError(f"the Westfall-Young correction cannot follow method={options.method!r}")
    is_pooled = not (
        options.held_fixed or options.cluster or options.statistic in ("rank", "presence")
    )
    if options.method == "asymptotic" and not is_pooled:
        raise ValueError(
            "method='asymptotic' tests G² of the pooled counts, so it takes no strata, no "
            "controls, no clusters and no other statistic"
        )


def check_for_corpora(options: Options) -> None:
    if options.cluster is not None and options.unit == "page":
        raise ValueError("cluster= moves whole documents together, so it needs unit='document'")


def check_for_lists(options: Options) -> None:
    if options.features:
        raise ValueError("features= needs the texts, and a word list has none")
    if options.method != "asymptotic":
        raise ValueError(
            f"method={options.method!r} needs pages or documents, and a word list has only totals. "
            "The one test possible is method='asymptotic', the χ² test of G², whose p-values are "
            "usually far too small because words come in bursts"
        )
    if options.ngram > 1 or "dp" in options.wanted_measures or beyond_histograms(options):
        raise ValueError("phrases, documents and DP need the texts, and a word list has none")


def check_for_streams(options: Options) -> None:
    if option := beyond_streams(options):
        raise ValueError(f"{option} needs the corpora in memory, so they cannot be streamed")


def check_for_means(method: str) -> None:
    if method == "asymptotic":
        raise ValueError(
            "method='asymptotic' is the χ² test of word counts; method='t' tests means"
        )


def check_for_trends(options: Options) -> None:
    if not options.is_permutation:
        raise ValueError(
            f"method={options.method!r} compares two groups; a trend takes 'auto', 'exact' or "
            "'sample'"
        )
    if options.statistic == "g2":
        raise ValueError(
            "statistic='g2' compares two groups; a trend takes 'mean_difference', which tests the "
            "rates, 'rank' or 'presence'"
        )


def check_for_every_unit(options: Options) -> None:
    for name, value in [("method", "asymptotic"), ("correction", "westfall-young")]:
        if getattr(options, name) == value:
            raise ValueError(
                "sensitivity repeats its test by page and by document, so it takes no "
                f"{name}={value!r}"
            )


def beyond_histograms(options: Options) -> str | None:
    """An option whose test may need more of the pages than each word's histogram."""
    for field in fields(options):
        value, served = getattr(options, field.name), _HISTOGRAMS.get(field.name, [field.default])
        if served is not None and value not in served:
            return f"{field.name}={value!r}"
    return None


def beyond_streams(options: Options) -> str | None:
    """An option that needs the corpora in memory."""
    if options.features:
        return "features="
    if options.ngram > 1:
        return f"ngram={options.ngram}"
    return "correction='westfall-young'" if options.correction == "westfall-young" else None
