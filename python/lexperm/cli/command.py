"""What every analysis's command shares. Nothing heavy is imported, so that `--help` is instant."""

from __future__ import annotations

import os
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import TYPE_CHECKING, Any

import click
from click.core import ParameterSource

from lexperm._base.checks import check_choice
from lexperm.cli import output, reading, testing
from lexperm.cli.options import Command, one_by_one, option, take, texts_in
from lexperm.cli.reading import Corpora, Takes

if TYPE_CHECKING:
    from lexperm.results.result import Result

Body = Callable[..., "Result"]


def _names(
    _context: click.Context, _option: click.Option, given: tuple[str, ...]
) -> list[str] | None:
    # One name is never enough, so it must be a list.
    return [name.strip() for name in (given[0].split(",") if len(given) == 1 else given)] or None


CORPUS_NAMES = option(
    "names",
    multiple=True,
    callback=_names,
    metavar="A B",
    help="What to call the corpora, in their order.",
)


def analysis(takes: Takes, *tests: str, **settings: Any) -> Callable[[Body], Analysis]:
    """Make a command of a function that takes `Corpora` and options, and returns a result.

    The command gets its sources, the fields of `Options` that `tests` names, and the options for
    reading and output. Click's decorators below this one add more, and `settings` go to Click.
    One of them, `refuses`, names the choices that the help leaves out.

    The function is rehearsed, so it must do nothing but return its result. One rehearsal ends where
    a corpus is first used, so whatever the analysis checks before that is refused without waiting
    for the reading. With `--select`, another runs on a `miniature` to learn the columns.
    """
    return click.command(cls=Analysis, takes=takes, tests=tests, **settings)


class OfCorpora(Command):
    """A command whose `--names` takes a value for each corpus."""

    def __init__(self, takes: Takes, **settings: Any) -> None:
        super().__init__(**settings)
        self.takes = takes

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        most = 2 if self.takes == "two" else None
        return super().parse_args(ctx, one_by_one(args, "--names", most))

    def format_options(self, ctx: click.Context, formatter: click.HelpFormatter) -> None:
        """The options that all commands share stand apart from the command's own."""
        shared: dict[object, str] = dict.fromkeys(reading.OPTIONS, "Reading the texts")
        shared |= dict.fromkeys([CORPUS_NAMES, *output.OPTIONS], "Output")
        sections: dict[str, list[tuple[str, str]]] = {"Options": []}
        for param in self.get_params(ctx):
            if isinstance(param, click.Option) and (record := param.get_help_record(ctx)):
                sections.setdefault(shared.get(param, "Options"), []).append(record)
        for title, records in sections.items():
            with formatter.section(title):
                formatter.write_dl(records)


class Analysis(OfCorpora):
    """A command that reads corpora, and saves or prints a result. Make one with `analysis`."""

    def __init__(
        self,
        takes: Takes,
        tests: tuple[str, ...],
        callback: Body,
        refuses: Collection[str] = (),
        **settings: Any,
    ) -> None:
        super().__init__(takes, callback=self._show, **settings)
        self.body = callback
        self.inputs = [
            *reading.arguments(takes),
            *self.params,
            *(testing.option(name, refuses) for name in tests),
            *reading.OPTIONS,
        ]
        self.params = [*self.inputs, *[CORPUS_NAMES] * (takes != "one"), *output.OPTIONS]

    def prepare(
        self,
        takes: Takes,
        values: dict[str, Any],
        paths: Sequence[str],
        extensions: Collection[str],
    ) -> Corpora:
        """Check all that needs no reading, and leave in `values` what the `body` takes."""
        from lexperm.corpora.inputs import Inputs
        from lexperm.results.names import check_names

        output.check_paths(paths, extensions)
        corpora = Corpora.take(takes, values)
        if values.get("names") and len(corpora.sources) > 1:
            check_names(values["names"], corpora.number())
        with suppress(reading.CorpusNeeded):
            # With --by and no values, only the reading shows how many names are needed.
            self.body(corpora.unread(), **values | dict.fromkeys(values.keys() & {"names"}))
        # Any other option that names a file is taken for an input too.
        named = Inputs([os.path.expanduser(each) for each in texts_in(values | {"names": ()})])  # noqa: PTH111
        dictionaries = (Inputs(getattr(value, "files", ())) for value in values.values())
        output.check_paths(paths, extensions, Inputs.join([corpora.inputs, named, *dictionaries]))
        return corpora

    def _show(self, **values: Any) -> None:
        from lexperm.results.saving import WRITERS

        source = click.get_current_context().get_parameter_source("top")
        has_top = source == ParameterSource.COMMANDLINE
        destination = output.Output(**take(values, output.OPTIONS), has_top=has_top)
        corpora = self.prepare(self.takes, values, destination.output, WRITERS)
        if destination.select:
            self._check_select(destination.select, corpora, values)
        destination.show(self.body(corpora, **values))

    def _check_select(self, names: Sequence[str], corpora: Corpora, values: dict[str, Any]) -> None:
        from lexperm.cli import miniature

        if columns := miniature.columns(self.body, corpora, values):
            for name in names:
                check_choice("select", name, columns)
