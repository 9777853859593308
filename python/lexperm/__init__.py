"""Which words, and which measures of style, really differ between corpora."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lexperm import plots as plots
    from lexperm._core import __version__ as __version__
    from lexperm.agreements import Agreement as Agreement
    from lexperm.agreements import agreement as agreement
    from lexperm.calibration import calibrate as calibrate
    from lexperm.comparison import Comparison as Comparison
    from lexperm.concordances import Concordance as Concordance
    from lexperm.concordances import concordance as concordance
    from lexperm.corpus import Corpus as Corpus
    from lexperm.diversity import Richness as Richness
    from lexperm.diversity import richness as richness
    from lexperm.frequency_lists import WordList as WordList
    from lexperm.groups import GroupComparison as GroupComparison
    from lexperm.groups import compare_groups as compare_groups
    from lexperm.keywords import compare as compare
    from lexperm.keywords import compare_counts as compare_counts
    from lexperm.measures import g2 as g2
    from lexperm.measures import g2_table as g2_table
    from lexperm.pairs import Collocations as Collocations
    from lexperm.pairs import collocates as collocates
    from lexperm.pairs import collocations as collocations
    from lexperm.permutation import PermutationResult as PermutationResult
    from lexperm.permutation import permutation_test as permutation_test
    from lexperm.robustness import Sensitivity as Sensitivity
    from lexperm.robustness import sensitivity as sensitivity
    from lexperm.scans import scan as scan

# Each name's module is imported on first use, so that `import lexperm` and `--help` are instant.
_MODULES = {
    "Agreement": "agreements",
    "Collocations": "pairs",
    "Comparison": "comparison",
    "Concordance": "concordances",
    "Corpus": "corpus",
    "GroupComparison": "groups",
    "PermutationResult": "permutation",
    "Richness": "diversity",
    "Sensitivity": "robustness",
    "WordList": "frequency_lists",
    "__version__": "_core",
    "agreement": "agreements",
    "calibrate": "calibration",
    "collocates": "pairs",
    "collocations": "pairs",
    "compare": "keywords",
    "compare_counts": "keywords",
    "compare_groups": "groups",
    "concordance": "concordances",
    "g2": "measures",
    "g2_table": "measures",
    "permutation_test": "permutation",
    "richness": "diversity",
    "scan": "scans",
    "sensitivity": "robustness",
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
