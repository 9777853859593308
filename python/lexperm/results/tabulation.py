"""Assembles the columns of a comparison from counts and p-values."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.results.columns import Table
from lexperm.stats.measures import MEASURES, Keyness
from lexperm.stats.options import Options
from lexperm.stats.pvalues import DIRECTIONS, Floats, PValues, from_logarithm, p_intervals
from lexperm.stats.variation import Variation

_BY_DOCUMENT = {
    "p": "p_documents",
    "log10_p": "log10_p_documents",
    "p_adjusted": "p_documents_adjusted",
    "log10_p_adjusted": "log10_p_documents_adjusted",
    "direction": "direction_documents",
    "at_floor": "at_floor_documents",
    "at_floor_adjusted": "at_floor_documents_adjusted",
}
_TIE_BREAKER = "standardized"
"""A column that only serves the ranking, which removes it."""


def counted(words: NDArray[np.object_], counts: Keyness) -> dict[str, NDArray[Any]]:
    """The columns that need no test."""
    return {
        "word": words,
        "count_target": counts.a,
        "count_reference": counts.b,
        "per_million_target": 1e6 * counts.a / counts.n1,
        "per_million_reference": 1e6 * counts.b / counts.n2,
        "log_ratio": counts.log_ratio(),
        "g2": np.abs(counts.g2()),
    }


def tabulate(
    first: dict[str, NDArray[Any]],
    counts: Keyness,
    pvalues: PValues,
    tested: dict[str, NDArray[Any]],
    further: Table,
    options: Options,
) -> dict[str, NDArray[Any]]:
    """The table, not yet ranked, from what was `counted`, the `outcomes`, and further columns."""
    crude, g2 = first.pop("log_ratio"), first.pop("g2")
    effects = {name: cells for name, cells in further.items() if name.startswith("log_ratio")}
    columns: dict[str, NDArray[Any]] = {
        **first,
        "direction": tested.pop("direction"),
        "log_ratio": crude,
        "g2": g2,
        **{name: tested.pop(name) for name in ("p", "log10_p", "p_adjusted", "method")},
        **{name: cells for name, cells in further.items() if name not in effects},
        **tested,
        _TIE_BREAKER: pvalues.standardized,
    }
    if "log_ratio" in effects:
        columns["log_ratio_crude"] = crude
    columns |= effects or dict.fromkeys(
        ["log_ratio_low", "log_ratio_high"], np.full(len(g2), np.nan)
    )
    for name in options.wanted_measures:
        if of_two := MEASURES[name].of_two:
            columns[name] = of_two(counts)
        elif of_all := MEASURES[name].of_all:
            columns[name] = of_all(counts.spread())
        elif name == "p_interval":
            columns["p_low"], columns["p_high"] = p_intervals(pvalues, options.sides, 0.95)
    return columns


def effects(variation: Variation, options: Options) -> dict[str, NDArray[Any]]:
    """The interval of Log Ratio, and under strata the pooled ratio that replaces the crude one."""
    with Workers("Estimating", options.threads) as workers:
        low, high = variation.log_ratio_limits(workers)
    pooled = {"log_ratio": variation.log_ratio()} if variation.has_strata else {}
    return {"log_ratio_low": low, "log_ratio_high": high, **pooled}


def outcomes(pvalues: PValues, ln_adjusted: Floats, options: Options) -> dict[str, NDArray[Any]]:
    """The columns that say what the test found, and how."""
    p, is_sampled = pvalues.p(options.sides), pvalues.draws > 0
    method = np.empty(len(p), object)
    method[:], method[is_sampled] = pvalues.method, "sample"
    return {
        "direction": DIRECTIONS.take(pvalues.sides),
        "p": p,
        "log10_p": pvalues.ln_p / np.log(10),
        "p_adjusted": np.where(ln_adjusted == pvalues.ln_p, p, from_logarithm(ln_adjusted)),
        "method": method,
        "log10_p_adjusted": ln_adjusted / np.log(10),
        "hits": np.ma.array(pvalues.hits, mask=~is_sampled),
        "draws": np.ma.array(pvalues.draws, mask=~is_sampled),
        "at_floor": pvalues.at_floor,
        "at_floor_adjusted": pvalues.at_floor & (ln_adjusted < 0),
        "guarded": pvalues.guarded,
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


def confirmation(first: Table, by_document: Table | None, options: Options) -> Table:
    """The columns of the test by document, which are empty if there was none to speak of."""
    rows = len(first["p"])
    blanks = {"f": np.nan, "O": None, "b": False}
    found = by_document or {
        name: np.full(rows, blanks[first[name].dtype.kind]) for name in _BY_DOCUMENT
    }
    passes = np.maximum(first["p_adjusted"], found["p_adjusted"]) <= options.alpha
    columns = {ours: found[name] for name, ours in _BY_DOCUMENT.items()}
    return columns | {"confirmed": passes & (first["direction"] == found["direction"])}


def stacked(tables: Sequence[Table]) -> dict[str, NDArray[Any]]:
    """The rows of tables with the same columns, one after another."""
    return {
        name: (np.ma.concatenate if hasattr(first, "mask") else np.concatenate)(
            [table[name] for table in tables]
        )
        for name, first in tables[0].items()
    }


def taken(values: NDArray[Any], rows: NDArray[np.intp]) -> NDArray[Any]:
    """`values[rows]` for rows that are not negative. The core finds words faster than NumPy."""
    if values.dtype == object:
        return _core.take_objects(np.ascontiguousarray(values), np.ascontiguousarray(rows))
    return values[rows]


def ranked(
    columns: dict[str, NDArray[Any]], rank_by: str, threads: int | None, ties: str = "g2"
) -> Table:
    """The strongest first, on either side.

    Ties go by p, then at a sampled floor by the standardized statistic, then by the column `ties`,
    and then by the words' own order.
    """
    # Rounding keeps the last bits, which differ between processors, from deciding ties.
    keys = [-np.abs(columns[ties]), np.round(columns["log10_p"], 9)]
    if np.any(standardized := columns.pop(_TIE_BREAKER, 0)):
        keys.insert(1, -np.abs(standardized).round(9))
    if rank_by != "p":
        values = columns.get(rank_by)
        if values is None:  # Such a measure has a column for each side.
            sides = columns[f"{rank_by}_target"], columns[f"{rank_by}_reference"]
            values = np.where(columns["direction"] == "target", *sides)
        strength = MEASURES[rank_by].strength if rank_by in MEASURES else None
        keys.append(-(strength or np.abs)(values))
    workers = Workers.for_rows(len(keys[0]), threads)
    order = _core.order_rows([np.asarray(key, float) for key in reversed(keys)], workers)
    del keys
    # In place, so that a table of millions of words is not held twice.
    for name, values in workers.map(
        lambda name: (name, taken(columns[name], order)), list(columns)
    ):
        columns[name] = values
    return columns
