"""The rows of a Parquet file."""

from collections.abc import Iterator

import polars as pl
import pyarrow as pa
from polars.exceptions import PanicException, PolarsError
from pyarrow.parquet import ParquetFile

from lexperm.reading.files.input import Input
from lexperm.reading.formats.grid import Chunk, sliced

_DAMAGE = (pa.ArrowException, OSError, KeyError, PolarsError, PanicException)


def read_chunks(source: Input, *_: object) -> Iterator[Chunk]:
    """At least one chunk."""
    content = pa.BufferReader(source.content().getbuffer())
    try:
        # Polars's reader needs its threads, for which a forked child would wait for ever.
        table = ParquetFile(content, pre_buffer=False).read(use_threads=False)
        table.validate(full=True)
        columns = {name: pl.Series(name, table[name]) for name in table.column_names}
    except _DAMAGE as error:
        raise ValueError(f"{source.file.name} cannot be read as Parquet: {error}") from None
    return sliced(columns, first=1)
