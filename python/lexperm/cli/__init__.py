"""The `lexperm` command. Results go to standard output, progress and notes to standard error."""

from __future__ import annotations

import io
import sys
from typing import Any

import click

from lexperm._base.wording import printable
from lexperm.cli.calibrate import calibrate
from lexperm.cli.collocations import collocates, collocations
from lexperm.cli.compare import agreement, compare
from lexperm.cli.concordance import concordance
from lexperm.cli.plot import plot
from lexperm.cli.richness import richness, sensitivity


class _Commands(click.Group):
    """Turns bad input into one plain message."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # Click ends quietly when the reader of a pipe has seen enough.
        except (ValueError, OSError, ImportError) as error:
            raise click.ClickException(printable(str(error))) from error
        except MemoryError as error:
            raise click.ClickException("there is not enough memory for this job") from error


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lexperm")
def main() -> None:
    """Find which words, and which measures of style, really differ between corpora."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors="backslashreplace")


for command in (
    compare,
    richness,
    sensitivity,
    agreement,
    collocations,
    collocates,
    calibrate,
    concordance,
    plot,
):
    main.add_command(command)
