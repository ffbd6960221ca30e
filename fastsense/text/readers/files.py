"""Finding, opening and decompressing a user's files."""

import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import nullcontext
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice
from pathlib import Path
from typing import BinaryIO, TypeAlias

from fastsense import storage
from fastsense.common.files import CODECS
from fastsense.common.parallel import ordered_map, thread_count
from fastsense.errors import InputError
from fastsense.text.blocks import BLOCK_BYTES

BLOCKS_AHEAD = 32  # of each compressed file; two files a thread may be waiting
MAX_DECOMPRESSING_THREADS = 8
DIVISIBLE_BYTES = 2**20  # a bzip2 file of this size has several blocks, which threads can share
KEY_FILE_ENDING = ".gold.key.txt"  # such a file lies beside unified XML, and is no text

Chunks: TypeAlias = Iterator[tuple[bytes, int]]


@dataclass(eq=False)
class File:
    path: Path | None  # None for standard input
    size: int | None  # None for a pipe
    folder: Path | None = None  # the one that the user named, if the file was found there

    @property
    def name(self) -> str:
        """For messages and ids, so it must be valid Unicode."""
        return os.fsencode(self.path).decode(errors="replace") if self.path else "standard input"

    @property
    def decompressor(self) -> str | None:
        return CODECS.get(self.path.suffix.lower()) if self.path else None

    @property
    def plain_name(self) -> str:
        """The last part of the name, in lower case and without the compression's ending."""
        if not self.path:
            return ""
        return (self.path.stem if self.decompressor else self.path.name).lower()

    @property
    def is_divisible(self) -> bool:
        return self.decompressor == "bz2" and (self.size or 0) >= DIVISIBLE_BYTES

    def chunks(self, threads: int = 1) -> Chunks:
        """The decompressed content, and how many bytes of the file each part used up."""
        try:
            with self.path.open("rb") if self.path else nullcontext(sys.stdin.buffer) as raw:
                position = 0
                for chunk in self._content(raw, threads):
                    used = len(chunk) if self.size is None else raw.tell() - position
                    position += used
                    yield chunk, used
        except MemoryError:
            raise
        except Exception as error:  # each decompressor has its own kinds
            if isinstance(error, OSError) and error.strerror:
                raise unreadable(self.name, error.strerror) from error
            raise InputError(
                f"{self.name} cannot be decompressed ({error}). Is it cut short, or does its ending mislead?"
            ) from error

    def _content(self, raw: BinaryIO, threads: int) -> Iterator[bytes]:
        # Each is imported late, since tagging a sentence must start fast.
        if self.decompressor == "bz2":
            from fastsense.text.readers import bzip2

            return _in_blocks(bzip2.decompress(raw, threads if self.is_divisible else 1))
        if self.decompressor == "lzma":
            from fastsense.text.readers import xz

            return _in_blocks(xz.decompress(raw))
        if self.decompressor == "gzip":
            import gzip

            return iter(partial(gzip.GzipFile(fileobj=raw).read, BLOCK_BYTES), b"")
        return iter(partial(raw.read, BLOCK_BYTES), b"")


def _in_blocks(pieces: Iterable[bytes]) -> Iterator[bytes]:
    """The same bytes, cut as those of a plain file are."""
    held = bytearray()
    for piece in pieces:
        held += piece
        while len(held) >= BLOCK_BYTES:
            yield bytes(held[:BLOCK_BYTES])
            del held[:BLOCK_BYTES]
    if held:
        yield bytes(held)


def read_ahead(files: list[File], threads: int | None) -> Iterator[tuple[File, Chunks]]:
    """Each file with its chunks. Threads share a large bzip2 file, or decompress the start of later files."""
    early = {file for file in files if file.decompressor and not file.is_divisible}
    has_work = len(early) > 1 or any(file.is_divisible for file in files)
    count = min(thread_count(threads), MAX_DECOMPRESSING_THREADS) if has_work else 1
    if count == 1 or len(early) < 2:
        return ((file, file.chunks(count)) for file in files)

    def start(file: File) -> tuple[File, Chunks]:
        chunks = file.chunks(count)
        return file, chain(list(islice(chunks, BLOCKS_AHEAD if file in early else 0)), chunks)

    return ordered_map(start, files, count)


def unreadable(name: object, cause: str | None) -> InputError:
    return InputError(f"Cannot read {name}: {cause}.")


def find_files(paths: Iterable[str | os.PathLike[str]]) -> list[File]:
    """The files at these paths, or in these folders, each known to be readable. "-" is standard input."""
    files: list[File] = []
    for given in paths:
        try:
            if not os.fspath(given) or "\0" in os.fspath(given):
                raise unreadable(repr(given), "it is not a path")
            found = [File(None, None)] if os.fspath(given) == "-" else list(_walk(Path(given), Path(given)))
        except OSError as error:
            raise unreadable(str(error.filename)[:300], error.strerror) from error
        if not found:
            raise InputError(f"The folder {os.fspath(given)} holds no files, or only hidden ones.")
        files += found
    return files


def _walk(path: Path, root: Path, above: tuple[tuple[int, int], ...] = ()) -> Iterator[File]:
    status = path.stat()
    if not stat.S_ISDIR(status.st_mode):
        if not os.access(path, os.R_OK):
            raise unreadable(path, "Permission denied")
        yield File(path, status.st_size if stat.S_ISREG(status.st_mode) else None, root if above else None)
    elif above and storage.is_model_folder(path):
        return  # as in `train . -o model`
    elif (identity := (status.st_dev, status.st_ino)) not in above:  # a link may lead back up
        for child in sorted(path.iterdir(), key=lambda child: child.name):
            if not child.name.startswith(".") and not child.name.lower().endswith(KEY_FILE_ENDING):
                yield from _walk(child, root, (*above, identity))
