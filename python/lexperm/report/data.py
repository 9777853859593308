"""What the report's script reads: the table, and the evidence for the leading words."""

import json
from typing import Any

import numpy as np

from lexperm._base.wording import printable, shorten
from lexperm.analyses.concordance import draw_matches, read_lines
from lexperm.corpora.queries import Index, Matches
from lexperm.results.display import Field, Rows
from lexperm.results.features import leading_words
from lexperm.results.words import WordResult
from lexperm.results.writers import Excerpt
from lexperm.stats.options import Options

LEADING_WORDS = 100
LINES = 10
_MOST_ROWS = 100_000
_MOST_TABLE_BYTES = 5_000_000
_MOST_CHARACTERS = 200
_CONTEXT = 45
_WORDS = 50


def embed(data: object) -> str:
    """JSON in which nothing can end the script element that holds it."""
    return json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")


def table(excerpt: Excerpt) -> tuple[str, int]:
    """As many of the first rows as fit the page's budget, embedded, and their number."""
    result, rows = excerpt.result, min(excerpt.length, _MOST_ROWS)
    while True:
        data: dict[str, Any] = {
            "columns": [_column(field, np.arange(rows)) for field in excerpt.display().fields]
        }
        if isinstance(result, WordResult) and (standings := result.standings()):
            digits, choices = "".join(map(str, standings[0][:rows].tolist())), standings[1]
            data["filters"] = {"standing": digits, "choices": [(_plain(a), b) for a, b in choices]}
        embedded = embed(data)
        if (size := len(embedded.encode())) <= _MOST_TABLE_BYTES:
            return embedded, rows
        rows = int(0.9 * rows * _MOST_TABLE_BYTES / size)


def evidence(result: WordResult, rows: int) -> dict[int, list[dict[str, Any]]]:
    """By row, each corpus's dispersion and sample of lines for the leading words among `rows`."""
    leading = result.leading(LEADING_WORDS)
    leading = leading[leading < rows]
    search = result.search()
    queries = [search.query(word) for word in result.columns["word"][leading]]
    found = zip(search.indexes, search.find(queries), strict=True)
    sides = [_in_corpus(index, matches, result.options) for index, matches in found if queries]
    return {row: list(both) for row, *both in zip(leading.tolist(), *sides, strict=True)}


def _column(field: Field, rows: Rows) -> dict[str, Any]:
    """A column's distinct cells in ascending order, and each row's place among them."""
    texts = field.cells(rows)
    keys = np.nan_to_num(field.keys(rows)).tolist() if field.keys else [0.0] * len(texts)
    pairs = list(zip(keys, texts, strict=True))
    places = {pair: place for place, pair in enumerate(sorted(set(pairs)))}
    return {
        "heading": _plain(field.full_heading),
        "align": field.align,
        "isText": not field.keys,
        "cells": [_plain(text) for _, text in places],
        "places": [places[pair] for pair in pairs],
    }


def _in_corpus(index: Index, matches: list[Matches], options: Options) -> list[dict[str, Any]]:
    parts, samples = [], []
    for found in matches:
        samples.append(draw_matches(found, LINES, options.seed))
        parts.append(
            {
                "name": _plain(index.name),
                "spread": index.spread(found.starts),
                "rates": [float(f"{rate:.3g}") for rate in index.rates(found.starts).tolist()],
            }
        )
        if options.features:
            parts[-1]["words"] = _plain(leading_words([index.tally(found)], _WORDS), 2_000)
    sizes = [len(sample.starts) for sample in samples]
    starts, lengths = np.concatenate(samples, axis=1)
    lines = iter(read_lines(index, starts, lengths, _CONTEXT))
    return [
        part | {"lines": [[_plain(text, 60) for text in next(lines)] for _ in range(size)]}
        for part, size in zip(parts, sizes, strict=True)
    ]


def _plain(text: str, most: int = _MOST_CHARACTERS) -> str:
    return shorten(printable(text), most)
