"""Published numbers, from data/published."""

import csv
from pathlib import Path


def rows(name):
    """Each row of a table, with numbers as floats and empty cells as None."""
    with (Path(__file__).parent / "data" / "published" / f"{name}.csv").open(
        encoding="utf-8"
    ) as file:
        return [{key: _value(cell) for key, cell in row.items()} for row in csv.DictReader(file)]


def _value(cell):
    try:
        return float(cell)
    except ValueError:
        return cell or None
