"""Which words stand near a node more often in one corpus than in another."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from lexperm._base.wording import listing, plural
from lexperm.analyses.collocations.options import PairOptions
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.analyses.pipeline import Trial
from lexperm.corpora.corpus import Corpus
from lexperm.corpora.sources import read_pair
from lexperm.counting.features import index_all
from lexperm.counting.opportunities import Windows
from lexperm.counting.options import ColumnNames, UnitOptions
from lexperm.reading.files.listing import Source
from lexperm.results import in_brief, phrases
from lexperm.results.citations import Citations
from lexperm.results.names import check_names
from lexperm.results.tabulation import ranked
from lexperm.stats.options import Alternative, Correction, Method, Options, Resamples, Statistic


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class CollocateComparison(Comparison):
    """A `Comparison` of the tokens near a node. Its counts and rates are of those tokens alone."""

    node: PairOptions
    nodes: tuple[int, ...]
    """The node's matches in the target and in the reference."""

    @property
    def noun(self) -> str:
        return "collocate"

    @property
    def title(self) -> str:
        return f"Collocates of “{self.node.word}” in {listing(self.names)}"

    @property
    def contrast(self) -> str:
        return f"{super().contrast} near “{self.node.word}”"

    def settings(self) -> dict[str, object]:
        names = "word", "window", "collocate_pos", "cross_sentences"
        return self.settings_for(compare_collocates, **{n: getattr(self.node, n) for n in names})

    def description(self) -> list[str]:
        sizes = (
            f"{plural(side.tokens, 'token')} near {plural(nodes, 'occurrence')} of "
            f"“{self.node.word}” in {plural(side.units or side.documents or 0, 'document')}"
            for side, nodes in zip((self.target, self.reference), self.nodes, strict=True)
        )
        sides = in_brief.pair(self.names, self.target, self.reference, sizes=sizes)
        counted = (
            f"Counted: {self._windows()}. Rates are among those tokens alone, so a word that one "
            "corpus uses more everywhere is likely to differ here too."
        )
        test = self.on_test(f"Test: {self.describe_test()}")
        return [*sides, counted, test, in_brief.null(self.options, self.unit)]

    @property
    def meanings(self) -> dict[str, str]:
        near = f"Counts and rates are of the tokens near “{self.node.word}”."
        there = "Range is the number of documents that have the collocate there."
        return super().meanings | {"count": near, "per_million": near, "range": there}

    def sentences(self, cite: Citations) -> Iterator[str]:
        assert self.corpora is not None
        yield phrases.compared(*self.labelled())
        yield phrases.tokenization(self.corpora[0].tokenizer)
        yield (
            f"We counted {self._windows()}: {self.target.tokens:,} against "
            f"{plural(self.reference.tokens, 'token')}, around {self.nodes[0]:,} against "
            f"{self.nodes[1]:,} matches. A token counted once however many windows held it, and "
            "all rates were among these tokens."
        )
        yield self.describe_units()
        yield from self.test_sentences(cite, len(self), self.unit)
        yield from self.check_sentences()
        yield phrases.copies(self.corpora, self.options)
        yield phrases.effect_sizes(self.columns, cite, "all tokens in the windows")

    def _windows(self) -> str:
        return f"the words{self.node.tagged} {self.node.reach}"


def compare_collocates(
    target: Corpus | Source,
    reference: Corpus | Source,
    word: str,
    *,
    names: Sequence[str] | None = None,
    window: int | tuple[int, int] = 5,
    collocate_pos: Iterable[str] = (),
    cross_sentences: bool = False,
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
) -> CollocateComparison:
    """Test which words stand near `word` more often in one corpus than in the other.

    A collocate's rate is its share of the tokens in the windows, so it does not matter how often
    each corpus has the node. Whole documents are shuffled.

    Args:
        target: A corpus or a path.
        reference: The same, to compare it with.
        word: The node: a word, a phrase, or a query such as "wom?n" or "_ADJ {woman}".
        names: What to call the two corpora in the summary, tables and plots.
        window: The tokens on each side of it, or (left, right).
        collocate_pos: Count only tokens with these tags; `*` matches any ending.
        cross_sentences: Let a window run on into the next sentence.
        strata: Metadata columns. Documents are shuffled only among those with the same values.
        controls: Metadata columns to hold fixed, numeric ones too. lexperm forms the strata.
        cluster: A metadata column. Documents with the same value move together.
        keep_copies: Count identical documents one by one, and not only the first of them.
        statistic: "mean_difference" of rates, "g2", "rank" or "presence".
        alternative: "two-sided", "greater" (more in the target) or "less".
        method: "auto" is exact wherever that is affordable, and samples the rest. The others are
            "exact", "sample", "t", "welch" and "asymptotic".
        n_resamples: The shuffles. "auto" draws 100,000, then more while p may still be smaller.
        correction: "holm-tarone", "holm", "bonferroni", "bh", "by", "westfall-young" or "none".
        match_lengths: Keep a difference in how often documents have the node from passing for one
            in its collocates.
        min_count: The fewest tokens near the node, in both corpora, of a word that is tested.
        alpha: The significance level.
        measures: Further columns, such as "odds_ratio" or "dp".
        rank_by: "p", "g2", "log_ratio" or a measure.
        seed: The same seed gives the same shuffles on any machine.
        threads: By default, one for each core.

    >>> compare_collocates(democrats, republicans, "tax", window=3).node.window
    (3, 3)
    """
    options = Options.of(locals(), unit="document", cross_sentences=False)
    labels = check_names(names, 2)
    node = PairOptions.of_node(word, window, collocate_pos, cross_sentences=cross_sentences)
    assert node.window is not None
    corpora = read_pair(target, reference, options.threads)
    indexes = index_all(corpora, UnitOptions(cross_sentences=cross_sentences), options.threads)
    windows = Windows(indexes, word, node.window, node.collocate_pos, options.keep_copies)
    counts = windows.count(f"no collocate of “{word}”", options, options.threads)
    outcome = Trial.of(counts, options).run()
    notes = outcome.notes(0, options, "document", f"tokens near “{word}”")
    return CollocateComparison(
        ranked(outcome.tables[0], rank_by, options.threads),
        options,
        outcome.sides[0],
        outcome.sides[1],
        "document",
        (*counts.notes, *notes),
        corpora,
        labels=labels,
        node=node,
        nodes=tuple(windows.nodes),
        facts=outcome.facts,
        check_facts=outcome.check_facts,
        counted=counts,
        _sources=corpora,
    )
