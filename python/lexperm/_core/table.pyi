from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers

def take_objects(values: NDArray[np.object_], rows: NDArray[np.intp]) -> NDArray[np.object_]:
    """`values[rows]`, for rows that are not negative."""

def are_none(values: NDArray[np.object_]) -> NDArray[np.bool_]: ...
def order_rows(columns: Sequence[NDArray[np.float64]], workers: Workers) -> NDArray[np.int64]:
    """The rows by rising value in the first column, then in the next. NaN comes last."""

def write_rows(
    columns: Sequence[Any],
    line: tuple[Sequence[str], str],
    separator: str,
    numbers: tuple[int, int],
) -> NDArray[np.uint8]:
    """The rows with these numbers in UTF-8. `results.writers.rows` describes the columns."""
