from dataclasses import dataclass

from lexperm.stats import rules
from lexperm.stats.options import Options


def test_a_new_option_takes_no_fast_path_until_it_is_known_to_be_safe():
    @dataclass(frozen=True, kw_only=True)
    class Extended(Options):
        weights: str | None = None

    assert rules.beyond_histograms(Extended(page_size=10, correction="bh")) is None
    assert rules.beyond_histograms(Extended(weights="year")) == "weights='year'"
