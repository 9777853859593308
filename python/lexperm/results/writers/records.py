"""JSON and Parquet, which keep every value as it is and carry the run's settings."""

import json
import math
from pathlib import Path

from lexperm.results.cells import spell_each
from lexperm.results.writers import Excerpt, open_text

_encode = json.JSONEncoder(ensure_ascii=False, allow_nan=False).encode


def write_json(excerpt: Excerpt, path: Path) -> None:
    def members(name: str, rows: slice) -> list[str]:
        values, key = excerpt.columns[name][rows], f"{_encode(name)}: "
        if values.dtype == object:
            return [key + _encode(text) for text in values.tolist()]
        return spell_each(values, lambda value: key + _number(value), null=f"{key}null")

    result = excerpt.result
    with open_text(path) as file:
        file.write(
            f'{{"settings": {json.dumps(result.settings(), ensure_ascii=False, indent=1)},\n'
        )
        file.write(f'"methods": {_encode(result.methods())},\n"rows": [')
        for rows in excerpt.batches():
            records = zip(*(members(name, rows) for name in excerpt.names), strict=True)
            file.write(",\n" if rows.start else "\n")
            file.write(",\n".join(f"{{{', '.join(record)}}}" for record in records))
        file.write("\n]}\n")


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


def _number(value: float) -> str:
    if isinstance(value, bool):
        return _encode(value)
    # JSON has no infinite number, and both Python and JavaScript convert this string to one.
    return f'"{json.dumps(value)}"' if math.isinf(value) else repr(value)
