"""Files that appear whole or not at all."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, nullcontext
from importlib import import_module
from pathlib import Path
from typing import BinaryIO

CODECS = {".gz": "gzip", ".bz2": "bz2", ".xz": "lzma"}  # each module is imported when it is needed


def flush_to_disk(path: Path) -> None:
    descriptor = os.open(path, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)


@contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` only when the block ends without an error.

    It is compressed if the name ends as a compressed file's does.
    """
    codec = CODECS.get(path.suffix.lower())
    with (
        _draft(path, durable) as stream,
        import_module(codec).open(stream, "wb") if codec else nullcontext(stream) as top,
    ):
        yield top


@contextmanager
def _draft(path: Path, durable: bool) -> Iterator[BinaryIO]:
    if path.exists() and not path.is_file():  # a device or a pipe has no old content to protect
        with path.open("wb") as stream:
            yield stream
        return
    target = path.resolve()
    draft = target.with_name(f".{target.name[:100]}.{secrets.token_hex(4)}")
    try:
        stream = draft.open("xb")
    except OSError as error:
        raise OSError(error.errno, error.strerror, str(path)) from None  # the user never heard of the draft
    try:
        with stream:
            if target.exists():
                shutil.copymode(target, draft)
            yield stream
        if durable or target.exists():
            flush_to_disk(draft)  # or a power cut could lose both versions
        draft.replace(target)
    finally:
        draft.unlink(missing_ok=True)
