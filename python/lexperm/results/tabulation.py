"""Assembles the columns of a comparison from counts and p-values."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm.counting.matrix import Margins
from lexperm.counting.phrases import NO_PHRASE
from lexperm.results.result import Columns
from lexperm.stats.measures import Keyness, signed_g2
from lexperm.stats.options import Options
from lexperm.stats.pvalues import Floats, PValues, from_logarithm, p_intervals

DIRECTIONS = np.array(["neither", "target", "reference"], dtype=object)


def frequent(margins: Margins, options: Options) -> NDArray[np.intp]:
    """The columns to test. The choice never looks at the labels."""
    totals = margins.count_target + margins.count_reference
    if options.ngram > 1:
        totals[NO_PHRASE] = -1
    columns = np.flatnonzero(totals >= options.min_count)
    if not columns.size:
        raise ValueError(f"no word has the min_count of {options.min_count:,} tokens")
    return columns


def keyness(
    margins: Margins, columns: NDArray[np.intp], tokens: Sequence[int], options: Options
) -> Keyness:
    counts = margins.count_target[columns], margins.count_reference[columns]
    return Keyness(counts[0], float(tokens[0]), counts[1], float(tokens[1]), options.alpha)


def tabulate(
    words: NDArray[np.object_],
    counts: Keyness,
    pvalues: PValues,
    ln_adjusted: Floats,
    further: Columns,
    options: Options,
) -> Columns:
    """The table, ranked. `further` has the columns that only some inputs can give."""
    tested = outcomes(pvalues, ln_adjusted, options)
    columns: dict[str, NDArray[Any]] = {
        "word": words,
        "count_target": counts.a,
        "count_reference": counts.b,
        "per_million_target": 1e6 * counts.a / counts.n1,
        "per_million_reference": 1e6 * counts.b / counts.n2,
        "direction": tested.pop("direction"),
        "log_ratio": counts.log_ratio(),
        "g2": np.abs(signed_g2(counts.a, counts.n1, counts.b, counts.n2)),
        **{name: tested.pop(name) for name in ("p", "log10_p", "p_adjusted", "method")},
        **further,
        **tested,
    }
    for measure in wanted_measures(options):
        if measure == "p_interval":
            columns["p_low"], columns["p_high"] = p_intervals(pvalues, options.sides, 0.95)
        elif measure != "dp":
            columns[measure] = getattr(counts, measure)()
    return ranked(columns, options.rank_by)


def outcomes(pvalues: PValues, ln_adjusted: Floats, options: Options) -> dict[str, NDArray[Any]]:
    """The columns that say what the test found, and how."""
    p, is_sampled = pvalues.p(options.sides), pvalues.draws > 0
    return {
        "direction": DIRECTIONS[pvalues.sides],
        "p": p,
        "log10_p": pvalues.ln_p / np.log(10),
        "p_adjusted": np.where(ln_adjusted == pvalues.ln_p, p, from_logarithm(ln_adjusted)),
        "method": np.array([pvalues.method, "sample"], dtype=object)[is_sampled.view(np.int8)],
        "log10_p_adjusted": ln_adjusted / np.log(10),
        "hits": np.ma.array(pvalues.hits, mask=~is_sampled),
        "draws": np.ma.array(pvalues.draws, mask=~is_sampled),
        "at_floor": pvalues.at_floor,
        **pvalues.extra,
    }


def by_document(pvalues: PValues | None, rows: int, options: Options) -> dict[str, NDArray[Any]]:
    """The columns of the test of whole documents, which are empty if there was none."""
    if pvalues is None:
        columns = np.full(rows, np.nan), np.full(rows, None), np.zeros(rows, bool)
    else:
        columns = pvalues.p(options.sides), DIRECTIONS[pvalues.sides], pvalues.at_floor
    return dict(
        zip(("p_documents", "direction_documents", "at_floor_documents"), columns, strict=True)
    )


def wanted_measures(options: Options) -> list[str]:
    """The optional columns: those asked for, and the one to rank by."""
    ranking = [] if options.rank_by in ("p", "g2", "log_ratio") else [options.rank_by]
    return list(dict.fromkeys([*options.measures, *ranking]))


def ranked(columns: dict[str, NDArray[Any]], rank_by: str) -> Columns:
    """The strongest first, on either side. Ties go by p, then G², then the words' own order."""
    # Rounding keeps the last bits, which differ between processors, from deciding ties.
    keys = [-columns["g2"], np.round(columns["log10_p"], 9)]
    if rank_by == "dp":
        is_target = columns["direction"] == "target"
        keys.append(np.where(is_target, columns["dp_target"], columns["dp_reference"]))
    elif rank_by != "p":
        values = columns[rank_by]
        with np.errstate(divide="ignore"):
            if rank_by in ("relative_risk", "odds_ratio", "simple_maths"):
                values = np.log(values)
            elif rank_by == "pct_diff":
                values = np.log1p(np.maximum(values / 100, -1))
        keys.append(-values if rank_by in ("bic", "ell") else -np.abs(values))
    order = np.lexsort(keys)
    # In place, so that a table of millions of words is not held twice.
    for name, values in columns.items():
        columns[name] = values[order]
    return columns
