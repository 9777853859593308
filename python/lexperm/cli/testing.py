"""The command line's spelling of `Options`."""

from typing import Any

import click

from lexperm.cli.dictionaries import DICTIONARY
from lexperm.cli.options import NAMES
from lexperm.stats.options import CHOICES, Options


def _draws(text: str) -> int | str:
    try:
        return text if text == "auto" else int(text.replace(",", ""))
    except ValueError:
        raise ValueError(f"{text!r} is neither a whole number nor auto") from None


TEST_OPTIONS: dict[str, dict[str, Any]] = {
    "features": DICTIONARY
    | {"help": "Test only these queries, this named category or this dictionary. May be repeated."},
    "unit": {"help": "What is shuffled."},
    "page_size": {"metavar": "N", "help": "The tokens on a page."},
    "ngram": {"metavar": "N", "help": "Compare phrases of this many words."},
    "cross_sentences": {"help": "Let a sequence of words run on into the next sentence."},
    "cross_punctuation": {"help": "Let a sequence of words run on across a comma or other mark."},
    "strata": NAMES | {"help": "Shuffle only among texts with the same values in these columns."},
    "controls": NAMES | {"help": "Hold these columns fixed, numeric ones too, such as year."},
    "cluster": {"metavar": "COLUMN", "help": "Move documents with the same value together."},
    "keep_copies": {"help": "Count identical documents one by one in a test by document."},
    "statistic": {"help": "What is compared between shuffles."},
    "alternative": {"help": "greater means more frequent in the target."},
    "method": {"help": "auto is exact wherever that is affordable, and samples the rest."},
    "n_resamples": {
        "type": _draws,
        "metavar": "N",
        "help": "The shuffles; auto draws 100,000, then more for words with almost no hits.",
    },
    "correction": {"help": "For testing many words."},
    "match_lengths": {"help": "Keep a difference in length from passing for one in words."},
    "min_count": {"metavar": "N", "help": "Test words with this many tokens in all."},
    "alpha": {"metavar": "P", "help": "The significance level."},
    "measures": NAMES | {"help": "Further columns, such as odds_ratio,dp. A wrong name lists all."},
    "rank_by": {"metavar": "MEASURE", "help": "p, g2, log_ratio or a measure."},
    "seed": {"metavar": "N", "help": "The same seed gives the same result on any machine."},
    "threads": {"type": int, "metavar": "N", "help": "By default, one for each core."},
}


def option(name: str) -> click.Option:
    """The option for a field of `Options`, with the library's default."""
    default, flag = getattr(Options, name), name.replace("_", "-")
    spelling = f"--{flag}/--no-{flag}" if isinstance(default, bool) else f"--{flag}"
    choices = {"type": click.Choice(CHOICES[name])} if name in CHOICES else {}
    settings: dict[str, Any] = TEST_OPTIONS[name] | choices
    return click.Option([spelling], default=default, show_default=default != (), **settings)
