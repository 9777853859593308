"""`lexperm compare`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any

import click

import lexperm
from lexperm.cli.output import shows_result
from lexperm.cli.reading import Corpora, by_option, reading_options
from lexperm.cli.testing import test_options
from lexperm.options import Options

if TYPE_CHECKING:
    from lexperm.result import Result


@click.command()
@click.argument("sources", nargs=-1, required=True, metavar="TARGET REFERENCE")
@by_option
@test_options()
@reading_options
@shows_result
def compare(sources: tuple[str, ...], by: str | None, corpora: Corpora, **options: Any) -> Result:
    """Test every word for a difference between two corpora.

    \b
    lexperm compare austen/ shakespeare/ -o keywords.csv
    lexperm compare reviews.csv --text body --by party Democratic Republican
    """
    Options(**options)  # A wrong option should not wait for the reading.
    groups = corpora.groups(sources, by)
    if len(groups) != 2:
        raise click.UsageError(f"compare takes two corpora, not {len(groups)}.")
    return lexperm.compare(groups[0], groups[1], **options)
