"""Arrays that are kept in temporary files, so that a corpus need not fit in memory."""

import mmap
import tempfile
from collections.abc import Iterator
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

_ITEMS_AT_ONCE = 1 << 23
_ITEMS_PER_SLICE = 64
"""Stretches that are longer than this on average are copied faster one by one."""


class Spool:
    """An array that grows at its end, in a file that has no name and goes when the array does."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype = np.dtype(dtype)
        self._file = tempfile.TemporaryFile(buffering=0)  # noqa: SIM115 (`finish` closes it)

    def append(self, values: NDArray[Any]) -> None:
        left = np.ascontiguousarray(values, self._dtype).view(np.uint8).data
        try:
            while left:
                left = left[self._file.write(left) :]
        except OSError as error:
            raise OSError(
                f"cannot keep the streamed corpus in {tempfile.gettempdir()}: {error.strerror}. "
                "Set the environment variable TMPDIR to a folder with more room"
            ) from error

    def finish(self) -> NDArray[Any]:
        """All the values. The system reads each from the file when it is used."""
        with self._file as file:
            if not (length := file.tell() // self._dtype.itemsize):
                return np.empty(0, self._dtype)
            mapping = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
        return np.ndarray(length, self._dtype, mapping)


class Growing:
    """The same in memory. Joining the parts at the end would hold every value twice."""

    def __init__(self, dtype: DTypeLike) -> None:
        self._dtype, self._bytes = np.dtype(dtype), bytearray()
        #: The last part waits, so that an only one is never copied.
        self._last = np.empty(0, dtype)

    def append(self, values: NDArray[Any]) -> None:
        if len(values):
            self._bytes += self._last.data
            self._last = np.ascontiguousarray(values, self._dtype)

    def finish(self) -> NDArray[Any]:
        if not self._bytes:
            return self._last
        self._bytes += self._last.data
        return np.frombuffer(self._bytes, self._dtype)


def is_spooled(values: NDArray[Any]) -> bool:
    return _mapping(values) is not None


def release(values: NDArray[Any]) -> None:
    """Give back the memory of what was read from a spool. Windows does that by itself."""
    if (mapping := _mapping(values)) is not None and hasattr(mapping, "madvise"):
        mapping.madvise(mmap.MADV_DONTNEED)


def fetch(values: NDArray[Any]) -> NDArray[Any]:
    """A part of any array, in memory."""
    if not is_spooled(values):
        return values
    copy = values.copy()
    release(values)
    return copy


def take(values: NDArray[Any], places: NDArray[np.int64]) -> NDArray[Any]:
    """The values at these rising places, for which little of a spool is read at a time."""
    found = []
    for some in np.split(places, np.flatnonzero(np.diff(places // _ITEMS_AT_ONCE)) + 1):
        found.append(values[some])
        release(values)
    return np.concatenate(found)


def in_turn(values: NDArray[Any], step: int | None = None) -> Iterator[NDArray[Any]]:
    """Consecutive parts of any array, for which little of a spool is read at a time."""
    step = step or _ITEMS_AT_ONCE
    for start in range(0, len(values), step):
        yield values[start : start + step]
        release(values)


def join(values: NDArray[Any], starts: NDArray[np.int64], ends: NDArray[np.int64]) -> NDArray[Any]:
    """These rising stretches of an array, at a cost that only they set. A spool gives a spool."""
    if not is_spooled(values):
        return _join(values, starts, ends - starts)
    spool = Spool(values.dtype)
    for low in range(0, len(values), _ITEMS_AT_ONCE):
        high = low + _ITEMS_AT_ONCE
        some = slice(np.searchsorted(ends, low, "right"), np.searchsorted(starts, high))
        first, end = np.clip([starts[some], ends[some]], low, high)
        spool.append(_join(values, first, end - first))
        release(values)
    return spool.finish()


def _join(
    values: NDArray[Any], starts: NDArray[np.int64], lengths: NDArray[np.int64]
) -> NDArray[Any]:
    if lengths.sum() > _ITEMS_PER_SLICE * len(starts):
        slices = map(slice, starts.tolist(), (starts + lengths).tolist())
        return np.concatenate([values[part] for part in slices])
    places = np.repeat(starts - np.cumsum(lengths) + lengths, lengths)
    places += np.arange(len(places))
    return values[places]


def _mapping(values: object) -> mmap.mmap | None:
    while isinstance(values, np.ndarray):
        values = values.base
    return values if isinstance(values, mmap.mmap) else None
