"""Figures of results. Each function draws on `ax`, or on new axes, and returns them."""

try:
    import matplotlib  # noqa: F401
except ImportError as error:
    raise ImportError("plots need matplotlib: pip install matplotlib") from error

from lexperm.plots.boxes import richness
from lexperm.plots.checks import agreement, calibration
from lexperm.plots.distances import dendrogram, distance
from lexperm.plots.files import save
from lexperm.plots.grids import groups, richness_pairs, sensitivity
from lexperm.plots.growth import productivity
from lexperm.plots.over_time import richness_trend, trend, trends
from lexperm.plots.overview import keywords, volcano
from lexperm.plots.positions import dispersion
from lexperm.plots.rankings import collocations, frequencies, ranks
from lexperm.plots.shares import alternation, alternation_trend
from lexperm.plots.word import null

__all__ = [
    "agreement",
    "alternation",
    "alternation_trend",
    "calibration",
    "collocations",
    "dendrogram",
    "dispersion",
    "distance",
    "frequencies",
    "groups",
    "keywords",
    "null",
    "productivity",
    "ranks",
    "richness",
    "richness_pairs",
    "richness_trend",
    "save",
    "sensitivity",
    "trend",
    "trends",
    "volcano",
]
