from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers

def order_rows(columns: Sequence[NDArray[np.float64]], workers: Workers) -> NDArray[np.int64]:
    """The rows by rising value in the first column, then in the next. NaN comes last."""

def write_rows(
    columns: Sequence[Any],
    line: tuple[Sequence[str], str],
    separator: str,
    numbers: tuple[int, int],
) -> NDArray[np.uint8]:
    """The rows with these numbers in UTF-8. `results.writers.rows` describes the columns."""
