"""Opens annotated files, compressed or not."""

import io
from collections.abc import Iterator
from pathlib import Path

from fastsense.errors import InputError
from fastsense.text.readers.files import File
from fastsense.text.readers.stream import Stream


def as_file(source: Path | File) -> File:
    return source if isinstance(source, File) else File(source, None)


def read_chunks(source: Path | File) -> Iterator[bytes]:
    return (chunk for chunk, _ in as_file(source).chunks())


def read_text(source: Path | File, encoding: str = "utf-8-sig") -> str:
    """The whole of a file whose format fixes its encoding."""
    data = b"".join(read_chunks(source))
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{as_file(source).name}, line {line}: this is not UTF-8. Save it as that."
        ) from None


def stream_lines(source: Path | File, encoding: str) -> Iterator[str]:
    """The lines of a file of any size, in the encoding that the user named."""
    stream = Stream(as_file(source).name, read_chunks(source), encoding, alone=True)
    while len(stream.window()):
        excerpt = stream.take_whole(paragraphs=False) or stream.take_line()
        yield from io.StringIO(excerpt.checked().tobytes().decode(), newline=None)
