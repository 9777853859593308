from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers

def order_rows(columns: Sequence[NDArray[np.float64]], workers: Workers) -> NDArray[np.int64]:
    """The rows by rising value in the first column, then in the next. NaN comes last."""

def separated_lines(
    columns: Sequence[Any], rows: int, separator: str, field: Callable[[str | None], bytes]
) -> NDArray[np.uint8]:
    """Lines in UTF-8. `field` is asked about any text that is more than letters, digits and spaces.

    A column is an array of floats, truths or texts, or a pair of integers and where they are null.
    """
