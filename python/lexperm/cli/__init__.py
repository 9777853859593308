"""The `lexperm` command. Results go to standard output, progress and notes to standard error."""

import io
import sys
from typing import Any, NoReturn

import click

from lexperm._base.termination import Terminated, unwinding
from lexperm.cli.alternation import alternation, alternation_trend
from lexperm.cli.calibrate import calibrate
from lexperm.cli.collocations import collocates, collocations, compare_collocates
from lexperm.cli.compare import agreement, compare
from lexperm.cli.concordance import concordance
from lexperm.cli.frequencies import frequencies
from lexperm.cli.options import with_flags
from lexperm.cli.output import EXPECTED, describe, silence
from lexperm.cli.plot import plot
from lexperm.cli.richness import richness, sensitivity
from lexperm.cli.trend import richness_trend, trend
from lexperm.cli.vocabularies import distance, productivity


class _Commands(click.Group):
    """Speaks UTF-8, and turns whatever goes wrong outside lexperm into one plain message."""

    def main(self, *arguments: Any, **settings: Any) -> Any:
        for stream in (sys.stdout, sys.stderr):
            if isinstance(stream, io.TextIOWrapper):
                stream.reconfigure(encoding="utf-8", errors="backslashreplace")
        # On Windows, Click would make several corpora of one quoted glob.
        settings["windows_expand_args"] = False
        with unwinding():
            try:
                return super().main(*arguments, **settings)
            except Terminated as signal:
                _fail(f"stopped by {signal}")
            except EXPECTED as error:
                _fail(with_flags(describe(error), self.commands.values()))


def _fail(message: str) -> NoReturn:
    try:
        click.echo(nl=False)
    except OSError:
        silence(sys.stdout)
    click.ClickException(message).show()
    sys.exit(1)


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="lexperm")
def main() -> None:
    """Find which words, and which measures of style, really differ between corpora."""


for command in (
    frequencies,
    compare,
    trend,
    richness,
    richness_trend,
    distance,
    productivity,
    sensitivity,
    agreement,
    collocations,
    collocates,
    compare_collocates,
    alternation,
    alternation_trend,
    calibrate,
    concordance,
    plot,
):
    main.add_command(command)
