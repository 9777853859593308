"""The rows of a Parquet file."""

from collections.abc import Iterator

import polars as pl

from lexperm.reading.files.input import Input
from lexperm.reading.formats.grid import Chunk, sliced


def read_chunks(source: Input, *_: object) -> Iterator[Chunk]:
    """At least one chunk."""
    try:
        return sliced(pl.read_parquet(source.content()).to_dict(), first=1)
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        raise ValueError(f"{source.file.name} cannot be read as Parquet: {error}") from None
