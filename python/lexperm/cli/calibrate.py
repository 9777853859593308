"""`lexperm calibrate`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.command import analysis
from lexperm.cli.reading import Corpora

if TYPE_CHECKING:
    from lexperm.results.result import Result


@analysis("one", "page_size", "statistic", "min_count", "alpha", "seed", "threads")
@click.option("--splits", default=20, show_default=True, metavar="N", help="How often to split it.")
def calibrate(corpora: Corpora, **options: Any) -> Result:
    """Split one corpus at random, and count each test's false alarms.

    \b
    lexperm calibrate austen/ --splits 50
    """
    return lexperm.calibrate(corpora.one(), **options)
