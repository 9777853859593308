"""Hands shards and blocks of shuffles to the workers of a Dask cluster.

Every task is a pure function of its arguments, so Dask can repeat those of a lost worker.
"""

from __future__ import annotations

import math
import warnings
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from copy import deepcopy
from itertools import islice
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.corpora.shards import Shard
from lexperm.stats.problem import Problem, Values

if TYPE_CHECKING:
    from distributed import Client

    from lexperm.corpora.scan import Scan

_TASKS_PER_THREAD = 3
_FEWEST_DRAWS = 10_240
"""A task plans its words anew, which costs about as much as this many shuffles."""
# Dask cannot stop a task that has begun, so these keep each to a few seconds.
_MOST_WORK = 3 * 10**10
_SHARD_BYTES = 64 << 20


@contextmanager
def connect(address: str | None) -> Iterator[Client | None]:
    """A client of the scheduler at `address`, if there is one."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("a scheduler needs Dask: pip install distributed") from None
    with Client(address, timeout=10, set_as_default=False) as client:
        yield client


def read(client: Client, source: Scan) -> Iterator[Shard]:
    """The shards of a corpus, in order."""
    runs = source.split(max(_tasks(client), math.ceil(source.size / _SHARD_BYTES)))
    tasks = ((files, source.reading, source.tokenizer) for files in runs)
    return _each(client, None, Shard.read, tasks, len(runs))


def hits(client: Client, problem: Problem, seed: int | None, draws: range) -> NDArray[np.uint64]:
    """As `_core.hits`. A draw depends only on its number, so any split gives the same sums."""
    problem = problem.compact()
    size = min(math.ceil(len(draws) / _tasks(client)), _MOST_WORK // _work_of_a_draw(problem))
    starts = draws[:: max(size, _FEWEST_DRAWS)]
    # Unlike scattered data, the result of a task outlives the worker that held it.
    shared = _submit(client, _identity, problem)
    tasks = ((shared, seed, start, min(start + starts.step, draws.stop)) for start in starts)
    try:
        return np.asarray(sum(_each(client, "Shuffling", _hits, tasks, len(starts))))
    finally:
        _cancel(client, [shared])


def _work_of_a_draw(problem: Problem) -> int:
    """In entries of the matrix. Dealing a unit, or judging a word, costs about ten."""
    features, units = problem.features, len(problem.design.is_target)
    if isinstance(features, Values):
        return 100 * units
    return len(features.matrix.counts) + 10 * (units + len(features.columns))


def _identity(problem: Problem) -> Problem:
    return problem


def _hits(problem: Problem, seed: int | None, start: int, end: int) -> NDArray[np.uint64]:
    # Arrays that have crossed the network may be misaligned, and a copy is not.
    return _core.hits(deepcopy(problem), seed, start, end, Workers("Shuffling", threads=1))


def _tasks(client: Client) -> int:
    threads: int = sum(client.nthreads().values())
    if not threads:
        raise ValueError("the cluster has no workers; start some, or wait for them, first")
    return _TASKS_PER_THREAD * threads


def _submit(client: Client, task: Callable[..., Any], *arguments: Any) -> Any:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Sending large graph")
        return client.submit(task, *arguments, pure=False)


def _each(
    client: Client,
    name: str | None,
    task: Callable[..., Any],
    arguments: Iterable[tuple[Any, ...]],
    number: int,
) -> Iterator[Any]:
    """The results of so many tasks, in order. The cluster holds only a few for each thread."""
    waiting = (_submit(client, task, *values) for values in arguments)
    futures: deque[Any] = deque()
    try:
        futures.extend(islice(waiting, _tasks(client)))
        with Workers(name) as workers:
            for done in range(number):
                yield futures[0].result()
                futures.popleft()
                futures.extend(islice(waiting, 1))
                workers.report((done + 1) / number)
    finally:
        _cancel(client, list(futures))


def _cancel(client: Client, futures: list[Any]) -> None:
    """Dask keeps a task while its future lives, which a traceback may let it do for long."""
    if futures and client.status == "running":
        client.cancel(futures)
