"""Which words, and which measures of style, really differ between corpora."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lexperm import plots as plots
    from lexperm._core import __version__ as __version__
    from lexperm.calibration import calibrate as calibrate
    from lexperm.comparison import Comparison as Comparison
    from lexperm.concordances import concordance as concordance
    from lexperm.corpus import Corpus as Corpus
    from lexperm.keywords import compare as compare
    from lexperm.keywords import compare_counts as compare_counts
    from lexperm.measures import g2 as g2
    from lexperm.permutation import PermutationResult as PermutationResult
    from lexperm.permutation import permutation_test as permutation_test

# Each name's module is imported on first use, so that `import lexperm` and `--help` are instant.
_MODULES = {
    "Comparison": "comparison",
    "Corpus": "corpus",
    "PermutationResult": "permutation",
    "__version__": "_core",
    "calibrate": "calibration",
    "compare": "keywords",
    "compare_counts": "keywords",
    "concordance": "concordances",
    "g2": "measures",
    "permutation_test": "permutation",
}
__all__ = [name for name in _MODULES if not name.startswith("_")]


def __dir__() -> list[str]:
    return list(_MODULES)


if not TYPE_CHECKING:

    def __getattr__(name):
        if name == "plots":
            return import_module("lexperm.plots")
        if name not in _MODULES:
            raise AttributeError(f"module 'lexperm' has no attribute {name!r}")
        value = globals()[name] = getattr(import_module(f"lexperm.{_MODULES[name]}"), name)
        return value
