"""WikiExtractor's output: each article between `<doc id="...">` and `</doc>`, or a line of JSON."""

import re
from collections.abc import Iterator

from fastsense.errors import InputError
from fastsense.text.blocks import BLOCK_BYTES, Block, Record
from fastsense.text.options import InputOptions
from fastsense.text.readers import json_lines
from fastsense.text.readers.stream import Stream

END = b"</doc>"
OPENING = re.compile(rb'\s*<doc id="([^"\r\n]*)"[^\r\n]*+(?:\r\n?|\n)')
# Links, and the tags that WikiExtractor is known to leave behind.
TAGS = re.compile(rb"</?(?:a(?= href|>)|br|ref|nowiki|onlyinclude|templatestyles)\b[^<>\r\n]*+>")
ESCAPES = {b"&lt;": b"<", b"&gt;": b">", b"&quot;": b'"', b"&amp;": b"&"}


def read(stream: Stream, options: InputOptions) -> Iterator[Block | Record]:
    if stream.window()[:64].tobytes().lstrip().startswith(b"{"):
        yield from json_lines.read(stream, options)
        return
    size = BLOCK_BYTES
    while len(window := stream.window(size)):
        text = window.tobytes()
        last = text.rfind(END)
        if last >= 0:
            excerpt = stream.take(last + len(END))
            excerpt.checked()
            yield from _articles(text, last, stream.name, excerpt.line)
            size = BLOCK_BYTES
        elif text.isspace():
            stream.take(len(text))
        elif len(window) < size or not OPENING.match(text):
            raise _misshapen(text, 0, stream.name, stream.line)
        else:
            size = stream.widened(size)


def _articles(text: bytes, last: int, name: str, line: int) -> Iterator[Record]:
    at = 0
    while at <= last:
        opening = OPENING.match(text, at)
        if not opening:
            raise _misshapen(text, at, name, line)
        end = text.find(b"<", opening.end())  # a search for one byte is far quicker, and usually enough
        if not text.startswith(END, end):
            end = text.find(END, opening.end())
            if end < 0 or text.find(b'<doc id="', opening.end(), end) >= 0:
                raise _misshapen(text, at, name, line)
        yield Record(opening[1].decode(), _without_markup(text[opening.end() : end]).rstrip())
        at = end + len(END)


def _without_markup(article: bytes) -> bytes:
    if b"&" in article:
        for escape, character in ESCAPES.items():
            article = article.replace(escape, character)
    return TAGS.sub(b"", article) if b"<" in article else article


def _misshapen(text: bytes, at: int, name: str, line: int) -> InputError:
    line += text.count(b"\n", 0, len(text) - len(text[at:].lstrip()))
    return InputError(
        f'{name}, line {line}: expected an article from <doc id="..."> to </doc>. '
        "Is the file cut short? If it is not WikiExtractor's, name its form with --input-format."
    )
