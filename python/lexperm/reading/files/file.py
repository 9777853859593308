"""A file on disk or in a zip archive, and its bytes."""

from __future__ import annotations

import os
from collections.abc import Callable, Iterator, Sequence
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext, suppress
from importlib import import_module
from io import BytesIO
from stat import S_ISREG
from typing import IO, TYPE_CHECKING, NamedTuple, Self

if TYPE_CHECKING:
    from zipfile import ZipFile

#: The standard module for each extension of a compressed file.
COMPRESSIONS = {"gz": "gzip", "bz2": "bz2", "xz": "lzma"}
#: An archive may expand to this many bytes, or to this many times its size if that is more.
EXPANSION_FLOOR = 64 << 20
EXPANSION_RATIO = 100
_TEXT_PER_PACKED_BYTE = 3
_SMALL_BYTES = 1 << 20
_TINY_BYTES = 1 << 14
_FILES_AHEAD = 128
_READ_BYTES = os.O_RDONLY | getattr(os, "O_BINARY", 0)

Read = Callable[[int], bytes]


class Member(NamedTuple):
    """A file in a zip archive, where several may have one name."""

    name: str
    place: int


class File(NamedTuple):
    """Where a file is, what it holds and what it was like when it was listed."""

    #: The path below the corpus's folder, which names its documents. No two are the same.
    name: str
    #: The absolute path of the file, or of the zip archive that has it as a `member`.
    path: str
    member: Member | None
    format: str
    #: Bytes on disk.
    size: int
    modified_ns: int
    #: Nothing but its place in a folder suggests that it is text.
    is_doubtful: bool = False

    @property
    def full_path(self) -> str:
        """The path, which for a member goes on inside its archive."""
        return self.path if self.member is None else f"{self.path}/{self.member.name}"

    @property
    def text_bytes(self) -> int:
        """About how many bytes it holds once it is unpacked."""
        return self.size * (_TEXT_PER_PACKED_BYTE if compression_of(self.name) else 1)

    def check_unchanged(self) -> None:
        """Refuse a file that would not give the same bytes again."""
        now = os.stat(self.path)  # noqa: PTH116
        if not S_ISREG(now.st_mode):
            raise ValueError(f"{self.name} is a pipe and cannot be read twice; save it as a file")
        if now.st_mtime_ns != self.modified_ns or (
            self.member is None and now.st_size != self.size
        ):
            raise ValueError(f"{self.path} has changed since it was read; read the corpus again")


class Opener:
    """Opens one file after another, and keeps a zip archive open from member to member."""

    def __init__(self) -> None:
        self._archive: ZipFile | None = None
        self._ahead: dict[str, bytes] = {}
        #: About how many of the last file's bytes on disk have been read.
        self.position = 0

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        if self._archive is not None:
            self._archive.close()

    def reading_ahead(self, files: Sequence[File]) -> Iterator[File]:
        """The files. Fetching tiny ones in a run keeps the system's work and ours in the caches."""
        for start in range(0, len(files), _FILES_AHEAD):
            some, self._ahead = files[start : start + _FILES_AHEAD], {}
            with suppress(OSError):  # It comes again when that file's turn does.
                for file in some:
                    if 0 < file.size < _TINY_BYTES:
                        self._ahead[file.name] = self._read_small(file)
            yield from some

    def open(self, file: File) -> AbstractContextManager[Read]:
        """A function that reads so many bytes of the file's uncompressed content."""
        module = compression_of(file.name)
        if not module and 0 < file.size < _SMALL_BYTES:
            content = self._ahead.pop(file.name, None) or self._read_small(file)
            if len(content) == file.size:
                self.position = file.size
                return nullcontext(BytesIO(content).read)
        return self._stream(file, module)

    def _read_small(self, file: File) -> bytes:
        """In the fewest calls, and with a byte more to show a file that has grown."""
        if file.member is None:
            descriptor = os.open(file.path, _READ_BYTES)
            try:
                return os.read(descriptor, file.size + 1)
            finally:
                os.close(descriptor)
        with self._open_stored(file) as member:
            try:
                return member.read(file.size + 1)
            except Exception as error:
                raise _damaged(file, error) from None

    @contextmanager
    def _stream(self, file: File, module: str | None) -> Iterator[Read]:
        with ExitStack() as stack:
            stored = content = stack.enter_context(self._open_stored(file))
            if module:
                content = stack.enter_context(import_module(module).open(stored))
            expanded = self.position = 0

            def read(size: int) -> bytes:
                nonlocal expanded
                try:
                    data = content.read(size)
                except Exception as error:
                    raise _damaged(file, error) from None
                expanded += len(data)
                self.position = expanded if content is stored else stored.tell()
                # A pipe has no size.
                check_expansion(file.name, max(file.size, self.position), expanded)
                return data

            yield read

    def _open_stored(self, file: File) -> IO[bytes]:
        if file.member is None:
            return open(file.path, "rb")  # noqa: PTH123
        if self._archive is None or self._archive.filename != file.path:
            self.__exit__()
            self._archive = open_zip(file.path, file.path)
        try:
            return self._archive.open(self._archive.infolist()[file.member.place])
        except Exception as error:
            raise _damaged(file, error) from None


def compression_of(name: str) -> str | None:
    """The standard module that unpacks a file, if it is packed."""
    return COMPRESSIONS.get(name.rpartition(".")[2].lower())


def open_zip(source: str | IO[bytes], name: str) -> ZipFile:
    """A zip archive whose members can all be read within the limit on expansion."""
    from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

    try:
        try:
            # macOS writes names in UTF-8 without the flag that says so.
            archive = ZipFile(source, metadata_encoding="utf-8")
        except UnicodeDecodeError:
            archive = ZipFile(source)
    except (BadZipFile, NotImplementedError, UnicodeDecodeError) as error:
        raise OSError(f"{name} is damaged or not of the type that its name says: {error}") from None
    with ExitStack() as on_refusal:
        members = on_refusal.enter_context(archive).infolist()
        if any(member.flag_bits & 1 for member in members):
            raise ValueError(f"{name} is protected by a password; unpack it first")
        # Only with these methods does zipfile stop at the size that a member declares.
        if any(member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) for member in members):
            raise ValueError(f"{name} uses a compression other than Deflate; unpack it first")
        size = os.path.getsize(source) if isinstance(source, str) else source.seek(0, 2)  # noqa: PTH202
        check_expansion(name, size, sum(member.file_size for member in members))
        on_refusal.pop_all()
    return archive


def check_expansion(name: str, stored: int, expanded: int) -> None:
    """Refuse what expands far more than text does."""
    if expanded > max(EXPANSION_FLOOR, EXPANSION_RATIO * stored):
        raise ValueError(
            f"{name} expands to over {EXPANSION_FLOOR >> 20} MiB and over {EXPANSION_RATIO} times "
            "its size, which is the limit; if you trust it, unpack it first"
        )


def _damaged(file: File, error: Exception) -> OSError:
    """One error for all, because each kind of compression has errors of its own."""
    return OSError(f"{file.name} is damaged or unreadable: {error}")
