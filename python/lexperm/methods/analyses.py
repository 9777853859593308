"""What each analysis did, in the past tense."""

from __future__ import annotations

import re
from collections.abc import Iterator, Sequence
from functools import singledispatch

import numpy as np

from lexperm.calibration import Calibration
from lexperm.comparison import Comparison
from lexperm.concordances import Concordance
from lexperm.display import plural, times
from lexperm.methods import phrases
from lexperm.result import Result
from lexperm.summary import STATISTICS, noun


@singledispatch
def sentences(result: Result) -> Iterator[str]:
    """An analysis without a paragraph of its own gives its summary."""
    yield " ".join(result.summary(0).split())


@sentences.register
def _comparison(result: Comparison) -> Iterator[str]:
    options, word = result.options, noun(result)
    yield (
        f"We compared {phrases.side(result.target, 'target')} with "
        f"{phrases.side(result.reference, 'reference')}."
    )
    yield phrases.tokenization(result.corpora[0].tokenizer if result.corpora else result.tokenizer)
    yield _units(result)
    length = f" of {options.ngram} words" if options.ngram > 1 else ""
    statistic = STATISTICS[options.statistic].format(unit=result.unit)
    yield (
        f"We tested the {plural(len(result), word)}{length} that occurred at least "
        f"{times(options.min_count)} in the two corpora together with "
        f"{phrases.test(options, statistic)}."
    )
    yield phrases.null_hypothesis(options, result.unit)
    yield phrases.p_values(options, len(result), _draws(result))
    if any("so the test saw them cut" in note for note in result.notes):
        yield _matching(options.seed, "the test")
    yield phrases.correction(options, plural(len(result), "test"))
    if result.has_p_documents:
        yield _check_by_document(
            result.notes, f"each {word} also got an unadjusted p", options.seed
        )
        if any("so p_documents saw them cut" in note for note in result.notes):
            yield _matching(options.seed, "this check")
    yield "Log Ratio (Hardie 2014) and G² (Dunning 1993) were computed from all tokens."


@sentences.register
def _calibration(result: Calibration) -> Iterator[str]:
    options = result.options
    yield (
        f"To count false alarms, we dealt the documents of {phrases.corpus(result.corpus)} at "
        f"random into halves {times(result.splits)} (seed {options.seed})."
    )
    yield phrases.tokenization(result.corpus.tokenizer)
    statistic = STATISTICS[options.statistic].format(unit="unit")
    yield (
        f"In each split, we tested every word that occurred at least "
        f"{times(options.min_count)} with the χ² approximation to G² (Dunning 1993), and "
        f"with {phrases.test(options, statistic)}, by pages of {options.page_size:,} tokens and "
        "by documents."
    )
    yield phrases.correction(options, "the number of words")


@sentences.register
def _concordance(result: Concordance) -> Iterator[str]:
    places = (
        f"{times(count)} in {name} ({plural(corpus.n_tokens, 'token')})"
        for (name, count), corpus in zip(result.occurrences.items(), result.corpora, strict=True)
    )
    yield f"We searched for “{result.word}”, which occurred {phrases.listing(places)}."
    yield phrases.tokenization(result.corpora[0].tokenizer)
    if len(result) < sum(result.occurrences.values()):
        each = " from each corpus" if len(result.corpora) > 1 else ""
        yield (
            f"We drew a simple random sample of at most {result.options.sample:,} lines{each} "
            f"(seed {result.options.seed})."
        )


def _units(result: Comparison) -> str:
    target, reference, size = result.target, result.reference, result.options.page_size
    if target.units is None or reference.units is None:
        return ""
    numbers = f"{target.units:,} against {reference.units:,}"
    if result.unit != "page" or target.documents is None:
        kind = "row of the matrix of counts" if result.unit == "unit" else result.unit
        return f"The unit of analysis was the {kind} ({numbers})."
    within = f" within each {result.options.strata}" if result.options.strata else ""
    left = target.tokens + reference.tokens - (target.units + reference.units) * size
    return (
        f"Each corpus's documents were joined{within} and cut into pages of {size:,} tokens "
        f"({numbers}), which left {plural(left, 'token')} on incomplete pages out of the test."
    )


def _check_by_document(notes: Sequence[str], outcome: str, seed: int) -> str:
    sampled = re.search(r"p_documents is [^.]*(from [\d,]+ shuffles[^.]*)", " ".join(notes))
    how = f"{sampled[1]}, seed {seed}" if sampled else "exact"
    return f"As a check, {outcome} by shuffling whole documents ({how})."


def _matching(seed: int, test: str) -> str:
    return (
        f"Because one corpus's documents were longer, their counts were thinned at random (seed "
        f"{seed}) to matching lengths, for {test} only."
    )


def _draws(result: Result) -> list[int]:
    return list(np.ma.compressed(result.columns.get("draws", [])).tolist())
