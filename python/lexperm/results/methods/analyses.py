"""What each analysis did, in the past tense."""

from __future__ import annotations

from collections.abc import Iterator
from functools import singledispatch

from lexperm._base.wording import plural, times
from lexperm.analyses.agreement import Agreement
from lexperm.analyses.calibration import Calibration
from lexperm.analyses.collocations import Collocations
from lexperm.analyses.concordance import Concordance
from lexperm.analyses.keywords.comparison import Comparison, Side
from lexperm.analyses.keywords.groups import GroupComparison
from lexperm.analyses.keywords.summary import noun, statistic
from lexperm.analyses.richness.richness import Richness, describe_measure
from lexperm.analyses.sensitivity import Sensitivity
from lexperm.counting.phrases import describe_limits
from lexperm.results.methods import phrases
from lexperm.results.notes import document_draws_in, were_lengths_matched
from lexperm.results.result import Result

_MEASURES = "Log Ratio (Hardie 2014) and G² (Dunning 1993) were computed from all tokens."
_MOST_NAMED = 10


@singledispatch
def sentences(result: Result) -> Iterator[str]:
    """The paragraph's sentences, of which those that do not apply are empty."""
    raise NotImplementedError


@sentences.register
def _comparison(result: Comparison) -> Iterator[str]:
    options = result.options
    yield phrases.compared(result.target, result.reference)
    yield phrases.tokenization(result.corpora[0].tokenizer if result.corpora else result.tokenizer)
    yield _units(result)
    yield from _test_of_words(result, len(result), result.unit)
    if result.has_p_documents:
        yield _check_by_document(result, f"each {noun(options)} also got an unadjusted p")
        yield _matching(result, "p_documents", called="this check")
    yield _MEASURES


@sentences.register
def _groups(result: GroupComparison) -> Iterator[str]:
    options = result.options
    groups = phrases.listing(phrases.side(group) for group in result.groups)
    yield f"We compared each of {len(result.groups)} corpora with the others together: {groups}."
    yield phrases.tokenization(result.corpora[0].tokenizer)
    if options.method != "asymptotic":
        unit = f"page of {options.page_size:,} tokens" if options.unit == "page" else "document"
        yield f"The unit of analysis was the {unit}."
    yield from _test_of_words(result, len(result) // len(result.groups), options.unit)
    if options.correction == "westfall-young":
        yield "It was applied to each corpus, with Bonferroni's bound across them."
    yield _MEASURES


@sentences.register
def _richness(result: Richness) -> Iterator[str]:
    options, unit = result.options, result.unit
    yield phrases.compared(result.target, result.reference)
    yield phrases.tokenization(result.corpora[0].tokenizer)
    yield f"Lexical richness was measured as {describe_measure(options)}."
    if options.has_pages:
        yield "No page crossed a document, and incomplete pages were left out."
    yield (
        f"We compared the scores of {result.target.units:,} against {result.reference.units:,} "
        f"{unit}s with {phrases.test(options.test, 'the difference in means')}."
    )
    yield phrases.null_hypothesis(options.test, unit)
    yield phrases.p_values(result, options.test)
    yield f"The significance level was {options.alpha:g}."
    if unit == "page" and result.p_documents is not None:
        yield _check_by_document(result, "we also tested each document's mean score")


@sentences.register
def _sensitivity(result: Sensitivity) -> Iterator[str]:
    options, columns = result.options, result.columns
    yield phrases.compared(*map(Side.of, result.corpora))
    yield phrases.tokenization(result.corpora[0].tokenizer)
    sizes = [f"{int(unit):,}" for unit in result.units if unit.isdigit()]
    units = [f"by pages of {phrases.listing(sizes)} tokens"] if sizes else []
    units += ["by documents"] if "document" in result.units else []
    yield f"To see which conclusions depend on the unit, we ran each test {', and '.join(units)}."
    for kind, what, compared in [
        ("word", noun(options), statistic(options, "unit")),
        ("richness", "richness measure", "the difference in means"),
    ]:
        if features := dict.fromkeys(columns["feature"][columns["kind"] == kind].tolist()):
            named = f" ({phrases.listing(features)})" if len(features) <= _MOST_NAMED else ""
            test = phrases.test(options, compared)
            yield f"We tested {plural(len(features), what)}{named} with {test}."
    yield phrases.null_hypothesis(options, "unit")
    if sampled := int((columns["method"] == "sample").sum()):
        draws = "at least 100,000" if options.n_resamples == "auto" else f"{options.n_resamples:,}"
        yield (
            f"Of the {len(result):,} p-values, {sampled:,} came from {draws} random shuffles "
            f"(seed {options.seed}), and the others were exact."
        )
    else:
        yield phrases.p_values(result, options)
    yield _matching(result, "the test", called="documents")
    yield phrases.correction(options, "the words, or the measures, at each unit")


@sentences.register
def _collocations(result: Collocations) -> Iterator[str]:
    options, corpus = result.options, phrases.corpus(result.corpora[0])
    if options.window is None:
        yield (
            f"We counted the {plural(result.total, 'pair')} of neighbouring words in {corpus}. "
            f"No pair crossed {describe_limits(options.cross_sentences)}."
        )
    else:
        yield (
            f"We counted the words up to {plural(options.window[0], 'token')} before and "
            f"{options.window[1]:,} after “{options.word}” in {corpus}, within a "
            f"{'document' if options.cross_sentences else 'sentence'}."
        )
    yield phrases.tokenization(result.corpora[0].tokenizer)
    yield (
        f"The {len(result):,} distinct {'words' if options.window else 'pairs'} found at least "
        f"{times(max(options.min_count, 1))} were ranked by G² of their 2 × 2 tables (Dunning "
        "1993), attracted ones first. The null hypothesis was that words occur independently of "
        "each other; p-values are from Fisher's exact test and were not corrected."
    )


@sentences.register
def _agreement(result: Agreement) -> Iterator[str]:
    options, first = result.options, list(sentences(result.first))
    yield from first
    if changed := [sentence for sentence in sentences(result.second) if sentence not in first]:
        yield " ".join(["A second analysis differed as follows.", *filter(None, changed)])
    yield (
        "We counted the words on which the two analyses agreed, judged by "
        f"{'adjusted' if options.adjusted else 'unadjusted'} p at {options.alpha:g}."
    )


@sentences.register
def _calibration(result: Calibration) -> Iterator[str]:
    options = result.options
    yield (
        f"To count false alarms, we dealt the documents of {phrases.corpus(result.corpus)} at "
        f"random into halves {times(result.splits)} (seed {options.seed})."
    )
    yield phrases.tokenization(result.corpus.tokenizer)
    test = phrases.test(options, statistic(options, "unit"))
    yield (
        f"In each split, we tested every word that occurred at least "
        f"{times(max(options.min_count, 1))} with the χ² approximation to G² (Dunning 1993), and "
        f"with {test}, by pages of {options.page_size:,} tokens and by documents."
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


def _test_of_words(result: Comparison | GroupComparison, words: int, unit: str) -> Iterator[str]:
    options = result.options
    what = plural(words, "word")
    if options.ngram > 1:
        what = f"{plural(words, 'phrase')} of {options.ngram} words"
    test = phrases.test(options, statistic(options, unit))
    often = (
        f" that occurred at least {times(options.min_count)} in all," if options.min_count else ""
    )
    yield f"We tested the {what}{often} with {test}."
    if options.ngram > 1:
        yield f"No phrase crossed {describe_limits(options.cross_sentences)}."
    yield phrases.null_hypothesis(options, unit)
    yield phrases.p_values(result, options)
    yield _matching(result, "the test", called="the test")
    yield phrases.correction(options, plural(len(result), "test"))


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


def _check_by_document(result: Comparison | Richness, outcome: str) -> str:
    draws = document_draws_in(result.notes)
    how = f"from {draws} where not exact, seed {result.options.seed}" if draws else "exact"
    return f"As a check, {outcome} by shuffling whole documents ({how})."


def _matching(result: Comparison | GroupComparison | Sensitivity, test: str, called: str) -> str:
    if not were_lengths_matched(result.notes, test):
        return ""
    return (
        "Because the corpora's documents or clusters differed in size, they were thinned at "
        f"random (seed {result.options.seed}) to matching lengths, for {called} only."
    )
