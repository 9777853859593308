"""Figures of results. Each function draws on `ax`, or on new axes, and returns them."""

try:
    import matplotlib  # noqa: F401
except ImportError as error:
    raise ImportError("plots need matplotlib: pip install 'lexperm[plot]'") from error

from lexperm.plots.canvas import save
from lexperm.plots.distances import dendrogram, distance
from lexperm.plots.growth import productivity
from lexperm.plots.over_time import richness_trend, trend, trends
from lexperm.plots.overview import keywords, volcano
from lexperm.plots.shares import alternation, alternation_trend
from lexperm.plots.units import richness, sensitivity
from lexperm.plots.word import dispersion, null

__all__ = [
    "alternation",
    "alternation_trend",
    "dendrogram",
    "dispersion",
    "distance",
    "keywords",
    "null",
    "productivity",
    "richness",
    "richness_trend",
    "save",
    "sensitivity",
    "trend",
    "trends",
    "volcano",
]
