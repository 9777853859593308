"""The command line's spelling of `Options`."""

from collections.abc import Collection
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
    "unit": {"help": "Shuffle pages of text, or whole documents."},
    "page_size": {"metavar": "N", "help": "The tokens on a page."},
    "ngram": {"metavar": "N", "help": "Test phrases of this many words."},
    "cross_sentences": {"help": "Let a sequence of words run on into the next sentence."},
    "cross_punctuation": {"help": "Let a sequence of words run on across a comma or other mark."},
    "strata": NAMES | {"help": "Shuffle only among texts with the same values in these columns."},
    "controls": NAMES
    | {
        "help": "Compare only texts that are alike in these columns, which may be numbers such as "
        "year."
    },
    "cluster": {
        "metavar": "COLUMN",
        "help": "Keep documents with the same value in this column, such as an author's, together.",
    },
    "keep_copies": {"help": "Count identical documents one by one in a test by document."},
    "statistic": {
        "help": "What is compared: the mean rate, G², the ranks of the rates, or how many texts "
        "have the word."
    },
    "alternative": {
        "help": "Look for any difference, or only for more (greater) or less in the target."
    },
    "method": {
        "help": "How p is found. auto is exact where that is quick, and otherwise shuffles at "
        "random."
    },
    "n_resamples": {
        "type": _draws,
        "metavar": "N",
        "help": "The number of random shuffles. auto makes 100,000, and more where p is very "
        "small.",
    },
    "correction": {"help": "How p is adjusted for testing many words at once."},
    "match_lengths": {
        "help": "Allow for texts of unequal length, which could pass for a difference in words."
    },
    "min_count": {
        "metavar": "N",
        "help": "Test only the words that occur at least this often in all the texts.",
    },
    "alpha": {"metavar": "P", "help": "The significance level."},
    "measures": NAMES
    | {"help": "Add measures such as odds_ratio,dp. An unknown name shows the whole list."},
    "rank_by": {
        "metavar": "MEASURE",
        "help": "Sort the table by p, g2, log_ratio or one of the measures.",
    },
    "seed": {"metavar": "N", "help": "The same seed gives the same result on any machine."},
    "threads": {"type": int, "metavar": "N", "help": "By default, one for each core."},
}


def option(name: str, refused: Collection[str]) -> click.Option:
    """The option for a field of `Options`, with the library's default.

    A `refused` choice is not shown, but reaches the analysis, whose message says why it is refused.
    """
    default, flag = getattr(Options, name), name.replace("_", "-")
    spelling = f"--{flag}/--no-{flag}" if isinstance(default, bool) else f"--{flag}"
    settings = {"default": default, "show_default": default != () and default is not False}
    if name in CHOICES:
        offered = "|".join(choice for choice in CHOICES[name] if choice not in refused)
        settings |= {"type": click.Choice(CHOICES[name]), "metavar": f"[{offered}]"}
    return click.Option([spelling], **settings | TEST_OPTIONS[name])
