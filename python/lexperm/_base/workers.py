"""Threads and the progress bar of one piece of long work."""

from __future__ import annotations

import os
import sys
import threading
import time
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from itertools import chain, islice
from typing import TYPE_CHECKING, Any, Self, TypeVar

if TYPE_CHECKING:
    from concurrent.futures import Future, ThreadPoolExecutor

    from rich.progress import Progress

_QUIET_SECONDS = 0.5
_FEW_ROWS = 50_000
_Item = TypeVar("_Item")
_Made = TypeVar("_Made")
_helper = threading.local()
"""On a helping thread, the event that ends its work. Such a thread shows no bar."""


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

    def side_by_side(self, first: Callable[[], Any], *others: Callable[[], Any]) -> list[Any]:
        """The results of independent steps that mostly run without the interpreter's lock.

        The first is on the calling thread, and may show a bar.
        """
        if self.threads == 1 or not others:
            return [step() for step in (first, *others)]
        with _helpers(min(len(others), self.threads - 1)) as pool:
            begun, found = list(map(pool.submit, others)), {0: first()}
            # Then this thread takes the steps that no other has begun, from the end.
            while begun and begun[-1].cancel():
                found[len(begun)] = others[len(begun) - 1]()
                begun.pop()
            found |= enumerate(map(_awaited, begun), 1)
        return [found[number] for number in sorted(found)]

    def ahead(self, items: Iterator[_Item], count: int) -> Iterator[_Item]:
        """The same items. While so many are used, another thread makes the next."""
        some = list(islice(items, count)) if self.threads > 1 else []
        if len(some) == count:
            with _helpers(1) as pool:
                while len(some) == count:
                    following = pool.submit(list[_Item], islice(items, count))
                    yield from some
                    some = _awaited(following)
        yield from chain(some, items)

    def behind(self, function: Callable[[_Item], None], items: Iterable[_Item]) -> Iterator[_Item]:
        """The same items. `function` takes each in turn, while the next is made."""
        if self.threads == 1:
            for item in items:
                function(item)
                yield item
            return
        with _helpers(1) as pool:
            last = pool.submit(lambda: None)
            for item in items:
                _awaited(last)
                last = pool.submit(function, item)
                yield item
            _awaited(last)

    def map(
        self, function: Callable[[_Item], _Made], items: Iterable[_Item], ahead: int = 1
    ) -> Iterator[_Made]:
        """The results in order, of a function that mostly runs without the interpreter's lock.

        Besides one for each thread, so many are made `ahead` of their use.
        """
        if self.threads == 1:
            yield from map(function, items)
            return
        with _helpers(self.threads) as pool:
            waiting = (pool.submit(function, item) for item in items)
            begun = deque(islice(waiting, self.threads + ahead))
            while begun:
                yield _awaited(begun.popleft())
                begun.extend(islice(waiting, 1))

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._bar is not None:
            self._bar.stop()


@contextmanager
def _helpers(threads: int) -> Iterator[ThreadPoolExecutor]:
    """Threads that give up whatever is unfinished when the context ends."""
    from concurrent.futures import ThreadPoolExecutor

    is_over = threading.Event()
    with ThreadPoolExecutor(threads, "", setattr, (_helper, "is_over", is_over)) as pool:
        try:
            yield pool
        finally:
            is_over.set()
            pool.shutdown(cancel_futures=True)


def _awaited(future: Future[_Made]) -> _Made:
    from concurrent.futures import wait

    while not wait([future], _QUIET_SECONDS).done:
        pass  # On Windows, Ctrl-C cannot end a wait.
    return future.result()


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
