"""Plots of one word."""

from collections.abc import Sequence
from itertools import pairwise

import numpy as np
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import FuncFormatter

from lexperm._base.wording import plural, some_of
from lexperm.analyses.concordance import rows_of, search_of, word_of
from lexperm.analyses.keywords.comparison import Comparison
from lexperm.analyses.keywords.nulls import null_distribution
from lexperm.corpora.corpus import Corpus
from lexperm.plots.canvas import (
    COLOURS,
    GREY,
    INK,
    NUMBERS,
    PALE,
    PERCENT,
    drawing,
    expect,
    label,
    legend,
    round_ticks,
    side_names,
    typeset_p,
)
from lexperm.reading.files.listing import Source
from lexperm.results.cells import p_at
from lexperm.results.result import Result
from lexperm.stats.pvalues import Floats

_BINS = 60
_MOST_BANDS = 60


def null(
    result: Comparison,
    word: str | int,
    *,
    draws: int = 100_000,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """A word's statistic in `draws` shuffles of the test that was run, and its observed value.

    The p in the key is the table's. `word` may be a row's number.
    """
    result = expect(result, Comparison, "compare")
    if not result.options.is_permutation:
        raise ValueError(
            f"method={result.options.method!r} shuffles nothing, so it has no such plot"
        )
    search_of(result)  # Refuses a result whose texts are not at hand.
    rows = rows_of(result, word)
    if len(rows) > 1:
        words = some_of(map(repr, result.columns["word"][rows]))
        raise ValueError(f"this plot shows one word, but {word!r} matches {words}")
    word = result.columns["word"][rows[0]]
    values, observed, statistic = null_distribution(result, word, draws)
    p = p_at(result.columns, "p", rows[0])
    sides = " minus ".join(side_names(result.names, names))
    with drawing(ax, height=3.4, of=[result]) as ax:
        centres, widths, counts = _histogram(values)
        bars = ax.bar(centres, counts / len(values), widths, color=GREY, linewidth=0)
        line = ax.axvline(observed, color=COLOURS["target"], linewidth=1.8)
        ax.set(
            xlabel=f"{statistic[0].upper()}{statistic[1:]}\n({sides})", ylabel="Share of shuffles"
        )
        ax.use_sticky_edges = False
        ax.set_ylim(bottom=0)
        ax.xaxis.set(major_formatter=NUMBERS, major_locator=round_ticks())
        ax.yaxis.set(major_formatter=PERCENT, major_locator=round_ticks())
        moved = f"each {result.options.cluster}" if result.options.cluster else f"{result.unit}s"
        legend(
            ax,
            [
                (bars[0], f"{plural(len(values), 'shuffle')} of {label(moved)}"),
                (line, f"Observed for “{label(word)}”, p {typeset_p(*p, equals='= ')}"),
            ],
        )
    return ax


def dispersion(
    source: Comparison | Corpus | Source,
    word: str | int,
    *,
    names: Sequence[str] | None = None,
    ax: Axes | None = None,
) -> Axes:
    """The rate of a word or query from the start to the end of a corpus, or of both compared.

    Each bar is a hundredth of a corpus. Where documents are few, every second one is shaded.
    """
    word, search = word_of(source, word), search_of(source)
    searched, matches = search.indexes, search.find([search.query(word)])
    shown = [source] if isinstance(source, Result) else [index.corpus for index in searched]
    names = side_names([index.name for index in searched], names)
    with drawing(ax, height=1.5 + len(searched), of=shown) as ax:
        entries: list[tuple[Artist, str]] = []
        highest = 0.0
        for place, (index, colour) in enumerate(zip(searched, COLOURS.values(), strict=False)):
            corpus, found = index.corpus, matches[place][0].starts
            rates = index.rates(found)
            highest = max(highest, rates.max(initial=0))
            edges = np.linspace(0, 1, len(rates) + 1)
            bars = ax.stairs(-rates if place else rates, edges, fill=True, color=colour, zorder=2)
            entries.append((bars, f"{names[place]}: {index.spread(found)}"))
            band = (1 - (place + 1) / len(searched), 1 - place / len(searched))
            if corpus.n_documents <= _MOST_BANDS:
                for start, end in list(pairwise(corpus.offsets / max(corpus.n_tokens, 1)))[1::2]:
                    ax.axvspan(start, end, *band, color=PALE, linewidth=0)
        if any(1 < index.corpus.n_documents <= _MOST_BANDS for index in searched):
            entries.append((Patch(color=PALE), "Every second document"))
        reach = 1.05 * (highest or 1)
        ax.set(xlim=(0, 1), ylim=(-reach if len(searched) > 1 else 0, reach))
        ax.set(xlabel="Position in the corpus", ylabel=f"“{label(word, 20)}”\nper 1,000 tokens")
        ax.axhline(0, color=INK, linewidth=0.8)
        ax.xaxis.set_major_formatter(PERCENT)
        ax.yaxis.set_major_locator(round_ticks())
        ax.yaxis.set_major_formatter(FuncFormatter(lambda rate, _: NUMBERS(abs(rate))))
        legend(ax, entries)
    return ax


def _histogram(values: Floats) -> tuple[Floats, float, Floats]:
    """Centres, width and counts of bins.

    Counts on equal pages give evenly spaced values. Each bin then takes the same number of them,
    or else the bars would show a comb that is not there.
    """
    low, span = values.min(), np.ptp(values)
    gaps = np.diff(np.unique(values))
    step = gaps[gaps > 1e-9 * span].min() if span else max(abs(low), 1) / _BINS
    per_bin = max(np.ceil(span / step / _BINS), 1)
    width = step * per_bin
    counts = np.bincount(((values - low + step / 2) // width).astype(np.intp)).astype(float)
    return low - step / 2 + width * (np.arange(len(counts)) + 0.5), 0.9 * width, counts
