"""What every analysis's command shares. Nothing heavy is imported, so that `--help` is instant."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click

from lexperm._base.checks import check_choice
from lexperm.cli import output, reading, testing
from lexperm.cli.options import Command, take, texts_in
from lexperm.cli.reading import Corpora, Takes

if TYPE_CHECKING:
    from lexperm.results.result import Result

Body = Callable[..., "Result"]


def analysis(takes: Takes, *tests: str, **settings: Any) -> Callable[[Body], Analysis]:
    """Make a command of a function that takes `Corpora` and options, and returns a result.

    The command gets its sources, the fields of `Options` that `tests` names, and the options for
    reading and output. Click's decorators below this one add more, and `settings` go to Click.

    The function is rehearsed, so it must do nothing but return its result. One rehearsal ends where
    a corpus is first used, so whatever the analysis checks before that is refused without waiting
    for the reading. With `--select`, another runs on a `miniature` to learn the columns.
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
            self.body(corpora.unread(), **values)
        # Any other option that names a file is taken for an input too.
        named = Inputs([os.path.expanduser(each) for each in texts_in(values)])  # noqa: PTH111
        dictionaries = (Inputs(getattr(value, "files", ())) for value in values.values())
        output.check_paths(paths, extensions, Inputs.join([corpora.inputs, named, *dictionaries]))
        return corpora

    def _show(self, **values: Any) -> None:
        from lexperm.results.saving import WRITERS

        destination = output.Output(**take(values, output.OPTIONS))
        corpora = self.prepare(self.takes, values, destination.output, WRITERS)
        if destination.select:
            self._check_select(destination.select, corpora, values)
        destination.show(self.body(corpora, **values))

    def _check_select(self, names: Sequence[str], corpora: Corpora, values: dict[str, Any]) -> None:
        from lexperm.cli import miniature

        if columns := miniature.columns(self.body, corpora, values):
            for name in names:
                check_choice("select", name, columns)
