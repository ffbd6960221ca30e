"""A window that moves over a file's text, in UTF-8 whatever the file's encoding."""

import codecs
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from fastsense._native import text as native
from fastsense.common.arrays import Bytes
from fastsense.errors import InputError
from fastsense.text.blocks import BLOCK_BYTES, Block, Documents

WINDOW_BYTES = BLOCK_BYTES + 4096  # enough to see whether a document ends within a block's size
MAX_RECORD_BYTES = 2**27

# How some files begin, for which naming an encoding would not help.
NOT_TEXT = {
    b"PK\3\4": "a zip archive or an Office document. Unpack it, or save it as plain text or CSV",
    b"%PDF": "a PDF. Save its text as a plain file",
    b"\x1f\x8b": "gzip data. Give it the ending .gz, or decompress it",
    b"\xfd7zX": "xz data. Give it the ending .xz, or decompress it",
    b"\x28\xb5\x2f\xfd": "Zstandard data. Pipe it in through `zstd -dc`",
}


class UndecodableError(InputError):
    """Its arguments are the file's name, the line and the encoding that failed."""

    option = "--encoding"

    def __str__(self) -> str:
        name, line, encoding = self.args
        return (
            f"{name}, line {line}: this is not {encoding} text. "
            f"Name the file's encoding with {self.option}, such as cp1252 or utf-16."
        )


@dataclass(frozen=True, eq=False)
class Excerpt:
    """Bytes of a file that have yet to be checked."""

    name: str
    line: int  # where they start
    data: Bytes

    def checked(self) -> Bytes:
        valid = native.utf8_length(self.data)
        if valid < len(self.data):
            raise UndecodableError(self.name, self.line + native.count_lines(self.data[:valid]), "UTF-8")
        return self.data

    def block(self, documents: Documents) -> Block:
        """A block of documents that were taken from these bytes, which the worker checks first."""

        def read() -> Documents:
            self.checked()
            return documents

        return Block(read)


class Stream:
    def __init__(self, name: str, chunks: Iterator[bytes], encoding: str, alone: bool) -> None:
        self.name = name
        self.id_prefix = "" if alone else f"{name}:"  # among several files, a line number is not enough
        self.line = 1
        self.is_transcoded = codecs.lookup(encoding).name not in ("utf-8", "utf-8-sig")
        self._chunks = self._transcoded(chunks, encoding) if self.is_transcoded else chunks
        self._held: Bytes = np.empty(0, np.uint8)
        start = self.window()[:4].tobytes()
        if start in NOT_TEXT or start[:2] in NOT_TEXT:
            raise InputError(f"{name} is not text but {NOT_TEXT.get(start) or NOT_TEXT[start[:2]]}.")
        if start.startswith(codecs.BOM_UTF8):
            self.take(len(codecs.BOM_UTF8))
        elif b"\0" in start:  # UTF-16 without a byte order mark would pass as UTF-8
            raise UndecodableError(name, 1, encoding)

    def _transcoded(self, chunks: Iterator[bytes], encoding: str) -> Iterator[bytes]:
        line = 1
        try:
            for text in codecs.iterdecode(chunks, encoding):
                line += text.count("\n")
                yield text.encode()
        except UnicodeError as error:
            if isinstance(error, UnicodeDecodeError):
                line += error.object[: error.start].count(b"\n")
            raise UndecodableError(self.name, line, encoding) from None

    def window(self, size: int = WINDOW_BYTES) -> Bytes:
        """The next `size` bytes, or all that are left."""
        parts, held = [self._held] if len(self._held) else [], len(self._held)
        while held < size and (chunk := next(self._chunks, None)) is not None:
            parts.append(np.frombuffer(chunk, np.uint8))
            held += len(chunk)
        if held > len(self._held):
            self._held = np.concatenate(parts) if len(parts) > 1 else parts[0]
        return self._held[:size]

    def widened(self, size: int) -> int:
        """The next size of window to try, for a record that does not end within this one."""
        if size >= MAX_RECORD_BYTES:
            raise InputError(
                f"{self.name}, line {self.line}: this record is over {MAX_RECORD_BYTES >> 20} MB. "
                "Split it, or save its text as a plain file, which may have any size."
            )
        return 2 * size

    def take(self, size: int) -> Excerpt:
        """Moves past the start of the window. It must not end between a CR and its LF."""
        excerpt = Excerpt(self.name, self.line, self._held[:size])
        self._held = self._held[size:]
        self.line += native.count_lines(excerpt.data)
        return excerpt

    def take_whole(self, paragraphs: bool) -> Excerpt | None:
        """The whole lines or paragraphs that fit in a block, or None if the first does not."""
        window = self.window()
        fits = len(window) <= BLOCK_BYTES
        size = len(window) if fits else native.last_break(window[:BLOCK_BYTES], paragraphs)
        return self.take(size) if size else None

    def take_characters(self) -> Excerpt:
        """About a block of whole characters."""
        window = self.window()
        return self.take(
            native.piece_end(window, BLOCK_BYTES, True) if len(window) > BLOCK_BYTES else len(window)
        )

    def take_line(self) -> Excerpt:
        """One record's line, which may be longer than a block, without its line break."""
        size = BLOCK_BYTES
        while (end := native.first_end(self.window(size), False)) == size:
            size = self.widened(size)
        line = self.take(end)
        self.skip_line_break()
        return line

    def skip_line_break(self) -> None:
        self.take(2 if self.window()[:2].tobytes() == b"\r\n" else 1)
