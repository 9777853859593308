import numpy as np
from numpy.typing import NDArray

from lexperm._base.workers import Workers
from lexperm.stats.vocabularies import Measured

def observed_terms(measured: Measured) -> NDArray[np.float64]:
    """What each word adds to the measure under the observed labels."""

def shuffled_terms(
    measured: Measured, seed: int | None, start: int, end: int, workers: Workers
) -> NDArray[np.float64]:
    """The measure in each of these draws. Without a seed they are the arrangements in order."""
