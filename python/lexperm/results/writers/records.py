"""JSON and Parquet, which keep every value as it is and carry the run's settings."""

import json
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from lexperm.results.columns import Table
from lexperm.results.writers import Excerpt
from lexperm.results.writers.rows import Frame, Layout

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def write_json(excerpt: Excerpt, path: Path) -> None:
    result = excerpt.result
    settings = json.dumps(result.settings(), ensure_ascii=False, indent=1)
    opening = f'{{"settings": {settings},\n"methods": {_encode(result.methods())},\n"rows": ['
    with path.open("wb") as file:
        file.write(opening.encode(errors="backslashreplace"))
        for number, rows in enumerate(_Records(excerpt.columns).write(excerpt)):
            file.write(rows if number else rows[1:])  # No comma goes before the first.
        file.write(b"\n]}\n")


@dataclass
class _Records(Layout):
    columns: Table
    line = (",\n{",), "}"
    separator = ", "
    truths = "false", "true"

    def frame(self, name: str, kind: str) -> Frame:
        quote = '"' * (kind == "O")
        return [f"{_encode(name)}: {quote}"], quote

    def text(self, text: str) -> str:
        return _encode(text)[1:-1]

    def null(self, name: str) -> str:
        return f"{_encode(name)}: null"

    def exceptions(self, name: str, rows: slice) -> dict[int, str]:
        # JSON has no infinite number, and both Python and JavaScript convert this string to one.
        values = self.columns[name][rows]
        endless = np.flatnonzero(np.isinf(values)).tolist() if values.dtype.kind == "f" else []
        cells = [f'{_encode(name)}: "{sign}Infinity"' for sign in ("", "-")]
        return {row: cells[int(values[row] < 0)] for row in endless}


def write_parquet(excerpt: Excerpt, path: Path) -> None:
    # Polars's writer needs its threads, for which a forked child would wait for ever.
    import pyarrow as pa
    import pyarrow.parquet

    def array(name: str) -> pa.Array:
        values = excerpt.columns[name][: excerpt.length]
        kind = pa.large_string() if values.dtype == object else None
        if hasattr(values, "mask") and values.dtype != bool:
            kind = pa.int64()
        return pa.array(values, kind, from_pandas=True)  # That takes NaN for null.

    about = {"lexperm": json.dumps(excerpt.result.settings())}
    table = pa.table({name: array(name) for name in excerpt.names}, metadata=about)
    with path.open("wb") as file:
        pyarrow.parquet.write_table(table, file, compression="zstd")
