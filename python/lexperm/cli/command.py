"""What every analysis's command shares. Nothing heavy is imported, so that `--help` is instant."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Sequence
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
        self.body, self.takes = callback, takes
        self.inputs = [
            *reading.arguments(takes),
            *self.params,
            *map(testing.option, tests),
            *reading.OPTIONS,
        ]
        self.params = [*self.inputs, *output.OPTIONS]

    def prepare(
        self,
        takes: Takes,
        values: dict[str, Any],
        paths: Sequence[str],
        extensions: Collection[str],
    ) -> Corpora:
        """Check all that needs no reading, and leave in `values` what the `body` takes."""
        from lexperm.corpora.inputs import Inputs

        output.check_paths(paths, extensions)
        corpora = Corpora.take(takes, values)
        with suppress(reading.CorpusNeeded):
            self.body(replace(corpora, is_rehearsal=True), **values)
        # Any other option that names a file is taken for an input too.
        named = Inputs([os.path.expanduser(each) for each in _texts(values)])  # noqa: PTH111
        output.check_paths(paths, extensions, Inputs.join([corpora.inputs, named]))
        return corpora

    def _show(self, **values: Any) -> None:
        from lexperm.results.saving import WRITERS

        destination = output.Output(**take(values, output.OPTIONS))
        corpora = self.prepare(self.takes, values, destination.output, WRITERS)
        destination.show(self.body(corpora, **values))


def _texts(values: dict[str, Any]) -> list[str]:
    groups = (value if isinstance(value, tuple | list) else [value] for value in values.values())
    return [value for group in groups for value in group if isinstance(value, str)]
