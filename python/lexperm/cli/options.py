"""Click's options, as all commands take them."""

import re
from collections.abc import Iterable
from itertools import takewhile
from typing import Any

import click

#: A comma in the brackets or braces of a query, as in `colo[u,]r`, separates no items.
_COMMA = re.compile(r",(?![^\[{]*[\]}])")
#: An option as a message spells it for Python, such as `unit='document'`, `by=` or `min_count`.
_KEYWORD = re.compile(r"(?<!\S)([a-z_]+)(=(?:'([\w-]+)'|True)?)?(?=[,;.]?(?:\s|$))")


class Command(click.Command):
    """Refuses a repeated option of which Click would keep only the last value."""

    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        options = [param for param in self.params if isinstance(param, click.Option)]
        counter = click.Command(None, params=list(map(_repeatable, options)), add_help_option=False)
        given = counter.make_context(
            None,
            list(args),
            ignore_unknown_options=True,
            allow_extra_args=True,
            resilient_parsing=True,
        ).params
        for each in options:
            if not each.multiple and len(given.get(str(each.name)) or ()) > 1:
                flags = "/".join([*each.opts, *each.secondary_opts])
                raise click.UsageError(f"{flags} can be given only once.", ctx)
        return super().parse_args(ctx, args)


def _repeatable(original: click.Option) -> click.Option:
    """An option that is spelled alike, but keeps every occurrence and checks nothing."""
    spellings = [str(original.name), *original.opts, *original.secondary_opts]
    is_flag = original.is_flag or None  # False would make the value optional.
    return click.Option(spellings, multiple=True, is_flag=is_flag, nargs=original.nargs)


def one_by_one(args: list[str], flag: str, most: int | None) -> list[str]:
    """The arguments with `flag` before each of its values, since Click takes no open number."""
    if flag not in args:
        return args
    start = args.index(flag) + 1
    values = list(takewhile(lambda arg: not arg.startswith("-"), args[start:]))[:most]
    spelled = [part for value in values[1:] for part in (flag, value)]
    return [*args[: start + 1], *spelled, *args[start + max(len(values), 1) :]]


def with_flags(message: str, commands: Iterable[click.Command]) -> str:
    """A message of the library, with the options of these commands spelled as they are typed."""
    flags = {flag for command in commands for param in command.params for flag in param.opts}

    def spell(found: re.Match[str]) -> str:
        name, sign, value = found.groups()
        flag = f"--{name.replace('_', '-')}"
        is_option = flag in flags and (sign or "_" in name)
        return " ".join(filter(None, [flag, value])) if is_option else found[0]

    return _KEYWORD.sub(spell, message)


def option(name: str, *other_flags: str, **settings: Any) -> click.Option:
    """An option that is spelled as in Python, but with hyphens."""
    return click.Option([*other_flags, f"--{name.replace('_', '-')}"], **settings)


def take(values: dict[str, Any], options: Iterable[click.Parameter]) -> dict[str, Any]:
    """Remove the values of these options from those of a command."""
    return {str(each.name): values.pop(str(each.name)) for each in options}


def texts_in(values: dict[str, Any]) -> list[str]:
    """Every string among the values of a command's options."""
    groups = (value if isinstance(value, tuple | list) else [value] for value in values.values())
    return [value for group in groups for value in group if isinstance(value, str)]


def names(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """The items of an option that may be repeated, or hold several between commas."""
    return [name.strip() for several in given for name in _COMMA.split(several) if name.strip()]


NAMES: dict[str, Any] = {"multiple": True, "callback": names, "metavar": "A,B"}
