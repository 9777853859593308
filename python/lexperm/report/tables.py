"""A result's tables, as the report's script reads them."""

from dataclasses import replace
from typing import Any

import numpy as np

from lexperm.report import embed, plain
from lexperm.results.display import Display, Field, Rows
from lexperm.results.writers import Excerpt

_MOST_ROWS = 100_000
_MOST_BYTES = 5_000_000
_SMALL_TABLE = 200
"""The rows in each block of the tables beside the main one."""
_POWERS = " A number such as 3.0e-5 means 3.0 × 10⁻⁵, which is 0.00003."


def tables(excerpt: Excerpt, words: set[str]) -> list[dict[str, Any]]:
    """The main table and any others. Those that list these `words` let them be opened."""
    result, rows = excerpt.result, min(excerpt.length, _MOST_ROWS)
    while True:
        display = replace(excerpt, length=rows).display()
        main = _table(display)
        if (size := len(embed(main).encode())) <= _MOST_BYTES:
            break
        rows = int(0.9 * rows * _MOST_BYTES / size)
    if rows < len(result):
        main["caption"] += (
            f" This table is cut to the first {rows:,} of {len(result):,} rows. A .csv or "
            ".parquet file holds them all."
        )
    printed = list(filter(len, replace(excerpt, top=_SMALL_TABLE).tables()))
    headings = _headings(display)
    others = [_table(table) for table in printed if not _headings(table) <= headings]
    for table in others:
        table["title"] = "Overview" if table["title"] == main["title"] else table["title"]
    _mark_words([main, *others], words)
    # It takes the place of its shorter form, or else comes last.
    place = next((n for n, own in enumerate(printed) if _headings(own) <= headings), len(others))
    main["title"] = "The full table" if others else "Table"
    return [*others[:place], main | {"isMain": True}, *others[place:]]


def _mark_words(tables: list[dict[str, Any]], words: set[str]) -> None:
    """Go by the heading over most of the words, since a corpus or a column may be named "year"."""
    firsts = [table["columns"][0] for table in tables]
    best = max(firsts, key=lambda column: len(words.intersection(column["cells"])))
    for table, column in zip(tables, firsts, strict=True):
        has_any = not words.isdisjoint(column["cells"])
        table["hasWords"] = has_any and column["name"] == best["name"]


def _headings(display: Display) -> set[str]:
    return {field.full_heading for field in display.fields}


def _table(display: Display) -> dict[str, Any]:
    blocks = [block for block in display.blocks if block.rows.size]
    rows = np.concatenate([np.empty(0, np.intp), *(block.rows for block in blocks)])
    columns = [_column(field, rows, not place) for place, field in enumerate(display.fields)]
    numbers = (cell for column in columns if not column["isText"] for cell in column["cells"])
    has_powers = any("e-" in cell for cell in numbers)
    return {
        "title": plain(display.title),
        "caption": plain(display.caption, 10_000) + _POWERS * has_powers,
        "columns": columns,
        "groups": [(plain(name), len(places)) for name, places in display.groups],
        "blocks": {
            "name": "Show",
            "cells": [plain(block.heading) for block in blocks],
            "places": [place for place, block in enumerate(blocks) for _ in block.rows],
        },
    }


def _column(field: Field, rows: Rows, is_first: bool) -> dict[str, Any]:
    """A column's distinct cells in ascending order, and each row's place among them."""
    texts = field.cells(rows)
    keys = np.nan_to_num(field.keys(rows)).tolist() if field.keys else [0.0] * len(texts)
    pairs = list(zip(keys, texts, strict=True))
    places = {pair: place for place, pair in enumerate(sorted(set(pairs)))}
    return {
        "heading": plain(field.heading),
        "name": plain(field.full_heading, 500),
        "align": field.align,
        "isText": field.keys is None,
        "cells": [plain(text, 200 if is_first else 10_000) for _, text in places],
        "places": [places[pair] for pair in pairs],
    }
