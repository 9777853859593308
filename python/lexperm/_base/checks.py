"""Checks of single arguments. This module imports nothing heavy."""

from collections.abc import Sequence
from numbers import Integral, Real


def check_threads(threads: int | None) -> int | None:
    """A number of threads, or None for one on each core."""
    return None if threads is None else whole_number("threads", threads, 1, 1024)


def check_flag(name: str, value: object) -> None:
    """Raise a ValueError unless `value` is True or False."""
    if value not in (True, False):
        raise ValueError(f"{name} must be True or False, not {value!r}")


def check_choice(name: str, value: object, choices: Sequence[str]) -> None:
    """Raise a ValueError that lists the choices, unless `value` is one."""
    if not isinstance(value, str) or value not in choices:
        raise ValueError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}")


def check_share(name: str, value: object) -> None:
    """Raise a ValueError unless `value` is strictly between 0 and 1."""
    if not (isinstance(value, Real) and 0 < float(value) < 1):
        raise ValueError(f"{name} must be between 0 and 1, not {value!r}")


def whole_number(name: str, value: object, least: int, most: int) -> int:
    """`value` as an int, or a ValueError that gives the range."""
    if isinstance(value, float) and value.is_integer():
        value = int(value)
    if (
        isinstance(value, bool)
        or not isinstance(value, Integral)
        or not least <= int(value) <= most
    ):
        raise ValueError(f"{name} must be a whole number from {least} to {most:,}, not {value!r}")
    return int(value)
