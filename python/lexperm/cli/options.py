"""Small helpers for Click's options."""

from collections.abc import Iterable
from typing import Any

import click


def option(name: str, *other_flags: str, **settings: Any) -> click.Option:
    """An option that is spelled as in Python, but with hyphens."""
    return click.Option([*other_flags, f"--{name.replace('_', '-')}"], **settings)


def take(values: dict[str, Any], options: Iterable[click.Parameter]) -> dict[str, Any]:
    """Remove the values of these options from those of a command."""
    return {str(each.name): values.pop(str(each.name)) for each in options}


def names(_context: click.Context, _option: click.Parameter, given: tuple[str, ...]) -> list[str]:
    """The items of an option that may be repeated, or hold several between commas."""
    return [name.strip() for several in given for name in several.split(",") if name.strip()]


NAMES: dict[str, Any] = {"multiple": True, "callback": names, "metavar": "A,B"}
