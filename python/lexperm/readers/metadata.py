"""Metadata that the user gives beside the texts."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING, Any

from lexperm.readers.catalog import Catalog
from lexperm.readers.labels import as_frame
from lexperm.readers.listing import Listing
from lexperm.readers.options import Reading

if TYPE_CHECKING:
    import polars as pl

Describe = Callable[[Catalog], "pl.DataFrame"]


def from_columns(metadata: Any, n_documents: int) -> Describe:
    """Columns that are in the documents' order."""
    frame = as_frame(metadata)
    if frame.width and frame.height != n_documents:
        raise ValueError(f"the metadata has {frame.height:,} rows for {n_documents:,} documents")
    return partial(_as_it_is, frame)


def from_tables(metadata: Any, listing: Listing, reading: Reading) -> Describe | None:
    return None


def _as_it_is(frame: pl.DataFrame, _: Catalog) -> pl.DataFrame:
    return frame
