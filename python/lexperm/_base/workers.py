"""Threads and the progress bar of one piece of long work."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from operator import call
from typing import TYPE_CHECKING, Any, Self, TypeVar

if TYPE_CHECKING:
    from rich.progress import Progress

_QUIET_SECONDS = 0.5
_FEW_ROWS = 50_000
_Item = TypeVar("_Item")
_Made = TypeVar("_Made")
_helper = threading.local()
"""On a thread of `Workers.map`, the event that ends its work. Such a thread shows no bar."""


class _Abandoned(Exception):
    """Stops a thread whose result nobody waits for, after an error or Ctrl-C."""


class Workers:
    """A context for work in the core, which calls `report` as it goes.

    A bar appears only when the task has a name and proves long, and standard error is a terminal.
    """

    def __init__(self, task: str | None, threads: int | None = None) -> None:
        self.threads = threads or _usable_cores()
        self._task = task
        self._started = time.monotonic()
        self._bar: Progress | None = None

    def report(self, done: float | None) -> None:
        """Show the share of the work that is done, or None if its end is unknown."""
        if (is_over := getattr(_helper, "is_over", None)) is not None:
            if is_over.is_set():
                raise _Abandoned
            return
        if self._bar is None:
            is_long = time.monotonic() - self._started > _QUIET_SECONDS
            if not (self._task and is_long and sys.stderr and sys.stderr.isatty()):
                return
            self._bar = _start_bar(self._task, total=None if done is None else 1)
        self._bar.update(self._bar.task_ids[0], completed=done)

    def unwatched(self) -> Workers:
        """The same threads for one step of the work, whose own progress would mislead."""
        return Workers(None, self.threads)

    @classmethod
    def for_rows(cls, rows: int, threads: int | None) -> Workers:
        """For steps over a table, which repay threads only if it is long."""
        return cls(None, threads if rows > _FEW_ROWS else 1)

    def side_by_side(self, *steps: Callable[[], Any]) -> list[Any]:
        """The results of independent steps that mostly run without the interpreter's lock."""
        return list(self.map(call, steps, ahead=len(steps)))

    def map(
        self, function: Callable[[_Item], _Made], items: Iterable[_Item], ahead: int = 1
    ) -> Iterator[_Made]:
        """The results in order, of a function that mostly runs without the interpreter's lock.

        Besides one for each thread, so many are made `ahead` of their use.
        """
        if self.threads == 1:
            yield from map(function, items)
            return
        from concurrent.futures import ThreadPoolExecutor, wait

        is_over = threading.Event()
        with ThreadPoolExecutor(self.threads, "", setattr, (_helper, "is_over", is_over)) as pool:
            waiting = (pool.submit(function, item) for item in items)
            try:
                begun = deque(islice(waiting, self.threads + ahead))
                while begun:
                    while not wait([begun[0]], _QUIET_SECONDS).done:
                        pass  # On Windows, Ctrl-C cannot end a wait.
                    yield begun.popleft().result()
                    begun.extend(islice(waiting, 1))
            finally:
                is_over.set()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.stop()


def _usable_cores() -> int:
    if sys.platform == "linux":
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def _start_bar(task: str, total: float | None) -> Progress:
    from rich.console import Console
    from rich.progress import Progress

    bar = Progress(
        console=Console(stderr=True), transient=True, redirect_stdout=False, redirect_stderr=False
    )
    bar.add_task(task, total=total)
    bar.start()
    return bar
