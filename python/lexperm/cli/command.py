"""What every analysis's command shares. Nothing heavy is imported, so that `--help` is instant."""

from __future__ import annotations

from collections.abc import Callable
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import click

from lexperm.cli import output, reading, testing
from lexperm.cli.options import Command, take
from lexperm.cli.reading import Corpora, Takes

if TYPE_CHECKING:
    from lexperm.results.result import Result

Body = Callable[..., "Result"]


def analysis(takes: Takes, *tests: str, **settings: Any) -> Callable[[Body], Analysis]:
    """Make a command of a function that takes `Corpora` and options, and returns a result.

    The command gets its sources, the fields of `Options` that `tests` names, and the options for
    reading and output. Click's decorators below this one add more, and `settings` go to Click.

    The function is called twice. The first call ends where a corpus is first used, so whatever
    the analysis checks before that is refused without waiting for the reading.
    """
    return click.command(cls=Analysis, takes=takes, tests=tests, **settings)


class Analysis(Command):
    """A command that reads corpora, and saves or prints a result. Make one with `analysis`."""

    def __init__(
        self, takes: Takes, tests: tuple[str, ...], callback: Body, **settings: Any
    ) -> None:
        super().__init__(callback=self._show, **settings)
        self._body = callback
        self.inputs = [
            *reading.arguments(takes),
            *self.params,
            *map(testing.option, tests),
            *reading.OPTIONS,
        ]
        self.params = [*self.inputs, *output.OPTIONS]

    def run(self, values: dict[str, Any]) -> Result:
        """The result for these values of the `inputs`."""
        corpora = Corpora.take(values)
        with suppress(reading.CorpusNeeded):
            self._body(replace(corpora, is_rehearsal=True), **values)
        return self._body(corpora, **values)

    def _show(self, **values: Any) -> None:
        destination = output.Output(**take(values, output.OPTIONS))
        destination.show(self.run(values))
