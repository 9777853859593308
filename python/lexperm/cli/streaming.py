"""The options of the commands that take corpora too large for memory."""

from __future__ import annotations

from typing import TYPE_CHECKING

import click

if TYPE_CHECKING:
    from distributed import Client


def _connect(context: click.Context, _option: click.Option, address: str | None) -> Client | None:
    from lexperm.stats.dask import connect

    return context.with_resource(connect(address))


stream_option = click.option(
    "--stream/--no-stream",
    default=None,
    help="Keep the words in a temporary file, and not in memory.  "
    "[default: above 250 MB of text, if the options allow]",
)
scheduler_option = click.option(
    "--scheduler",
    "client",
    callback=_connect,
    metavar="ADDRESS",
    help="Share the work among a Dask cluster's workers.",
)
