"""Hands plain text files to the core, which reads, unpacks and checks them on all threads.

The core takes only valid UTF-8 that shows no sign of another format, and reads it as
`formats.plain_text` would. Every other file, and so every refusal and note, is left to its format.
"""

import codecs
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import accumulate, groupby

from lexperm import _core
from lexperm._base.workers import Workers
from lexperm.reading.files import decoding
from lexperm.reading.files import file as limits
from lexperm.reading.files.file import File, compression_of
from lexperm.reading.formats import disguises, gutenberg
from lexperm.reading.options import Reading

#: A longer text is read block by block.
LARGEST_BYTES = 1 << 26
#: Files are read until each thread has so many bytes. Opening a file counts as much as the second.
_BYTES_PER_THREAD = 1 << 22
_OPENING_BYTES = 1 << 10
_MOST_BYTES_AT_ONCE = 1 << 28

#: Neighbouring files, with their texts if the core could read them.
Run = tuple[Sequence[File], _core.Texts | None]


def runs(files: Sequence[File], reading: Reading, workers: Workers) -> Iterator[Run]:
    """All the files, in order."""
    if reading.text is not None or codecs.lookup(reading.encoding or "utf-8").name != "utf-8":
        yield files, None
        return
    sizes = list(map(_plain_bytes, files))
    start = 0
    for may_be_plain, alike in groupby(sizes, bool):
        end = start + len(own := list(alike))
        if may_be_plain:
            yield from _loaded(files[start:end], own, workers)
        else:
            yield files[start:end], None
        start = end


@cache
def screen() -> _core.Screen:
    """All that makes `formats.plain_text` do more than pass a text on."""
    in_head = [*disguises.SIGNS_IN_HEAD, decoding.SIGN_OF_OTHER_FILES]
    return _core.Screen(disguises.HEAD, disguises.SIGNS_IN_FIRST_LINE, in_head, [gutenberg.SIGN])


def _plain_bytes(file: File) -> int:
    """About how many bytes of text a file has, or 0 if the core cannot read it, as with a pipe."""
    if file.format != "text" or file.member is not None:
        return 0
    packing = compression_of(file.name)
    size = file.text_bytes if packing else file.size
    return size if size <= LARGEST_BYTES and packing in (None, "gzip") else 0


def _loaded(files: Sequence[File], sizes: list[int], workers: Workers) -> Iterator[Run]:
    loader = _core.Loader(screen(), min(LARGEST_BYTES, limits.EXPANSION_FLOOR))
    start = 0
    for end in _ends_of_loads(sizes, workers.threads):
        some = zip(files[start:end], sizes[start:end], strict=True)
        stored = [(file.path, file.size, size != file.size) for file, size in some]
        loaded = loader.load(stored, workers)[::-1]
        while loaded:
            count, texts = loaded.pop()
            yield files[start : start + count], texts
            start += count


def _ends_of_loads(sizes: list[int], threads: int) -> Iterator[int]:
    """Enough files are read at once to keep every thread busy."""
    before = [0, *accumulate(size + _OPENING_BYTES for size in sizes)]
    end = 0
    while (start := end) < len(sizes):
        end = bisect_left(before, before[start] + _BYTES_PER_THREAD * threads)
        end += (start - end) % threads
        end = min(end, bisect_left(before, before[start] + _MOST_BYTES_AT_ONCE), len(sizes))
        yield end
