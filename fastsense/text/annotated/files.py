"""Opens annotated files, compressed or not."""

from collections.abc import Iterator
from pathlib import Path

from fastsense.errors import InputError
from fastsense.text.readers.files import File
from fastsense.text.readers.stream import Stream


def as_file(path: Path) -> File:
    return File(path, None)


def read_chunks(source: Path) -> Iterator[bytes]:
    return (chunk for chunk, _ in as_file(source).chunks())


def read_text(source: Path, encoding: str = "utf-8-sig") -> str:
    """The whole of a file whose format fixes its encoding."""
    data = b"".join(read_chunks(source))
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(
            f"{as_file(source).name}, line {line}: this is not UTF-8. Save it as that."
        ) from None


def open_stream(path: Path) -> Stream:
    return Stream(as_file(path).name, read_chunks(path), "utf-8", alone=True)


def passages(stream: Stream) -> Iterator[tuple[int, bytes]]:
    """Runs of whole lines that end with LF, and the number of the first line of each."""
    while len(stream.window()):
        excerpt = stream.take_whole(paragraphs=False) or stream.take_line()
        text = excerpt.checked().tobytes()
        yield excerpt.line, text.replace(b"\r\n", b"\n").replace(b"\r", b"\n") if b"\r" in text else text
