"""Lets a process that is told to end clean up first, as it does after Ctrl-C."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from typing import NoReturn

_SIGNALS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class Terminated(BaseException):
    """The process was told to end, by the signal of this name."""


@contextmanager
def unwinding() -> Iterator[None]:
    """Raise `Terminated` within the block, and let the signal end the process after it.

    A signal that the program already handles or ignores is left to it.
    """
    received: list[int] = []

    def unwind(number: int, _frame: object) -> NoReturn:
        received.append(number)
        raise Terminated(signal.Signals(number).name)

    may_handle = threading.current_thread() is threading.main_thread()
    fatal = [each for each in _SIGNALS if may_handle and signal.getsignal(each) == signal.SIG_DFL]
    try:
        for number in fatal:
            signal.signal(number, unwind)
        yield
    finally:
        for number in fatal:
            signal.signal(number, signal.SIG_DFL)
        if received:
            signal.raise_signal(received[0])
