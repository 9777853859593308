"""Shows `help()` and editors the options that several functions pass on to the same place."""

import inspect
from collections.abc import Callable
from typing import Any, TypeVar

Function = TypeVar("Function", bound=Callable[..., Any])


def options_of(*holders: type, hidden: str = "origin") -> Callable[[Function], Function]:
    """Put the fields of these dataclasses in place of a function's `**options`.

    The lines under "Attributes:" in their docstrings continue its "Args:", which must come last.
    """

    def spell_out(function: Function) -> Function:
        signature = inspect.signature(function)
        *parameters, _ = signature.parameters.values()
        text = inspect.getdoc(function) or ""
        for holder in holders:
            options = inspect.signature(holder).parameters.values()
            parameters += [option for option in options if option.name != hidden]
            lines = (inspect.getdoc(holder) or "").partition("Attributes:")[2]
            text += lines.partition(f"\n    {hidden}:")[0]
        function.__signature__ = signature.replace(parameters=parameters)  # type: ignore[attr-defined]
        function.__doc__ = text
        return function

    return spell_out
