"""`lexperm calibrate`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.output import shows_result
from lexperm.cli.reading import Corpora, reading_options
from lexperm.cli.testing import test_options

if TYPE_CHECKING:
    from lexperm.results.result import Result


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="CORPUS")
@click.option("--splits", default=20, show_default=True, metavar="N", help="How often to split it.")
@test_options("page_size", "statistic", "min_count", "alpha", "seed", "threads")
@reading_options
@shows_result
def calibrate(sources: tuple[str, ...], corpora: Corpora, **options: Any) -> Result:
    """Split one corpus at random, and count each test's false alarms."""
    return lexperm.calibrate(corpora.one(sources), **options)
