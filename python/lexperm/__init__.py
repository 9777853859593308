"""Which words, and which measures of style, really differ between corpora."""

from importlib import import_module
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from lexperm import plots as plots
    from lexperm._core import __version__ as __version__
    from lexperm.analyses.agreement import Agreement as Agreement
    from lexperm.analyses.agreement import agreement as agreement
    from lexperm.analyses.calibration import calibrate as calibrate
    from lexperm.analyses.collocations import Collocations as Collocations
    from lexperm.analyses.collocations import collocates as collocates
    from lexperm.analyses.collocations import collocations as collocations
    from lexperm.analyses.concordance import Concordance as Concordance
    from lexperm.analyses.concordance import concordance as concordance
    from lexperm.analyses.keywords.compare import compare as compare
    from lexperm.analyses.keywords.compare import compare_counts as compare_counts
    from lexperm.analyses.keywords.comparison import Comparison as Comparison
    from lexperm.analyses.keywords.groups import GroupComparison as GroupComparison
    from lexperm.analyses.keywords.groups import compare_groups as compare_groups
    from lexperm.analyses.richness.richness import Richness as Richness
    from lexperm.analyses.richness.richness import richness as richness
    from lexperm.analyses.sensitivity import Sensitivity as Sensitivity
    from lexperm.analyses.sensitivity import sensitivity as sensitivity
    from lexperm.analyses.two_samples import PermutationResult as PermutationResult
    from lexperm.analyses.two_samples import permutation_test as permutation_test
    from lexperm.corpora.corpus import Corpus as Corpus
    from lexperm.corpora.scan import scan as scan
    from lexperm.corpora.word_list import WordList as WordList
    from lexperm.stats.measures import g2 as g2
    from lexperm.stats.measures import g2_table as g2_table

# Each name's module is imported on first use, so that `import lexperm` and `--help` are instant.
_MODULES = {
    "Agreement": "analyses.agreement",
    "Collocations": "analyses.collocations",
    "Comparison": "analyses.keywords.comparison",
    "Concordance": "analyses.concordance",
    "Corpus": "corpora.corpus",
    "GroupComparison": "analyses.keywords.groups",
    "PermutationResult": "analyses.two_samples",
    "Richness": "analyses.richness.richness",
    "Sensitivity": "analyses.sensitivity",
    "WordList": "corpora.word_list",
    "__version__": "_core",
    "agreement": "analyses.agreement",
    "calibrate": "analyses.calibration",
    "collocates": "analyses.collocations",
    "collocations": "analyses.collocations",
    "compare": "analyses.keywords.compare",
    "compare_counts": "analyses.keywords.compare",
    "compare_groups": "analyses.keywords.groups",
    "concordance": "analyses.concordance",
    "g2": "stats.measures",
    "g2_table": "stats.measures",
    "permutation_test": "analyses.two_samples",
    "richness": "analyses.richness.richness",
    "scan": "corpora.scan",
    "sensitivity": "analyses.sensitivity",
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
