"""Hands shards and blocks of shuffles to the workers of a Dask cluster.

Every task is a pure function of its arguments, so Dask can repeat those of a lost worker.
"""

from __future__ import annotations

import warnings
from collections import deque
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from copy import deepcopy
from itertools import accumulate, pairwise
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.counting.streams import Counted, Shard
from lexperm.stats.problem import Problem

if TYPE_CHECKING:
    from distributed import Client

    from lexperm.corpora.scan import Scan

_TASKS_PER_THREAD = 3
_FEWEST_DRAWS = 10_240
"""A task plans its words anew, which costs about as much as this many shuffles."""


@contextmanager
def connect(address: str | None) -> Iterator[Client | None]:
    """A client of the scheduler at `address`, if there is one."""
    if address is None:
        yield None
        return
    try:
        from distributed import Client
    except ImportError:
        raise ImportError(
            "a scheduler needs Dask: install lexperm with its extra [cluster]"
        ) from None
    with Client(address, timeout=10, set_as_default=False) as client:
        yield client


def count(client: Client, source: Scan, page_size: int) -> Iterator[Counted]:
    """The counts of a corpus's shards, in order.

    A shard's pages depend on how many tokens precede it, so a first pass only counts tokens.
    """
    shards = Shard.of(source, _tasks(client), threads=1)
    lengths = _each(client, "Measuring shards", Shard.n_tokens, [(shard,) for shard in shards[:-1]])
    starts = accumulate(lengths, initial=0)
    tasks = [(shard, page_size, start) for shard, start in zip(shards, starts, strict=True)]
    return _each(client, "Counting shards", Shard.count, tasks)


def hits(client: Client, problem: Problem, seed: int | None, draws: range) -> NDArray[np.uint64]:
    """As `_core.hits`. A draw depends only on its number, so any split gives the same sums."""
    tasks = max(1, min(_tasks(client), len(draws) // _FEWEST_DRAWS))
    bounds = [draws.start + len(draws) * task // tasks for task in range(tasks + 1)]
    # Unlike scattered data, the result of a task outlives the worker that held it.
    shared = _submit(client, _identity, problem.compact())
    parts = _each(client, "Shuffling", _hits, [(shared, seed, *span) for span in pairwise(bounds)])
    return np.asarray(sum(parts))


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
    client: Client, name: str, task: Callable[..., Any], arguments: Sequence[tuple[Any, ...]]
) -> Iterator[Any]:
    """Each task's result, in order. Dask forgets a task once its future is dropped."""
    futures = deque(_submit(client, task, *values) for values in arguments)
    with Workers(name) as workers:
        while futures:
            yield futures.popleft().result()
            workers.report(1 - len(futures) / len(arguments))
