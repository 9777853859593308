"""Hands plain text files to the core, which reads, unpacks and checks them on all threads.

The core takes only valid UTF-8 that shows no sign of another format, and reads it as
`formats.plain_text` would. Every other file, and so every refusal and note, is left to its format.
"""

import codecs
from collections.abc import Iterator, Sequence
from functools import cache
from itertools import groupby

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
    for may_be_plain, alike in groupby(files, _may_be_plain):
        if may_be_plain:
            yield from _loaded(list(alike), workers)
        else:
            yield list(alike), None


@cache
def screen() -> _core.Screen:
    """All that makes `formats.plain_text` do more than pass a text on."""
    in_head = [*disguises.SIGNS_IN_HEAD, decoding.SIGN_OF_OTHER_FILES]
    return _core.Screen(disguises.HEAD, disguises.SIGNS_IN_FIRST_LINE, in_head, [gutenberg.SIGN])


def _may_be_plain(file: File) -> bool:
    """A pipe has no size, and a path that is not printable may not be Unicode."""
    return (
        file.format == "text"
        and file.member is None
        and compression_of(file.name) in (None, "gzip")
        and 0 < file.text_bytes <= LARGEST_BYTES
        and file.path.isprintable()
    )


def _loaded(files: list[File], workers: Workers) -> Iterator[Run]:
    loader = _core.Loader(screen(), min(LARGEST_BYTES, limits.EXPANSION_FLOOR))
    for some in _loads(files, workers.threads):
        stored = [(file.path, file.size, bool(compression_of(file.name))) for file in some]
        start, loaded = 0, loader.load(stored, workers)[::-1]
        while loaded:
            count, texts = loaded.pop()
            yield some[start : start + count], texts
            start += count


def _loads(files: list[File], threads: int) -> Iterator[list[File]]:
    """The files that are read at once: enough to keep every thread busy."""
    start = size = 0
    for end, file in enumerate(files, 1):
        size += file.text_bytes + _OPENING_BYTES
        is_enough = size >= _BYTES_PER_THREAD * threads and (end - start) % threads == 0
        if is_enough or size >= _MOST_BYTES_AT_ONCE or end == len(files):
            yield files[start:end]
            start, size = end, 0
