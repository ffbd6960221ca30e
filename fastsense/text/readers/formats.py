"""Chooses the reader for a file."""

import os
import re
from collections.abc import Callable, Iterator

from fastsense.text.blocks import Block, Record
from fastsense.text.options import InputOptions
from fastsense.text.readers import json_lines, plain, tables, wikiextractor, wikipedia
from fastsense.text.readers.stream import Stream

READERS: dict[str, Callable[[Stream, InputOptions], Iterator[Block | Record]]] = {
    "text": plain.read,
    "jsonl": json_lines.read,
    "csv": tables.read,
    "tsv": tables.read,
    "wikiextractor": wikiextractor.read,
    "wikipedia": wikipedia.read,
}
ENDINGS = {".jsonl": "jsonl", ".ndjson": "jsonl", ".json": "jsonl", ".csv": "csv", ".tsv": "tsv"}
# WikiExtractor's files, the parts of a dump and standard input have no telling ending.
BEGINNING = re.compile(
    rb'\s*(?:(?P<wikiextractor><doc id=")|(?P<jsonl>\{\s*"[^"]*"\s*:)'
    rb"|(?P<wikipedia>(?:<\?xml[^>]*>\s*)?<mediawiki\b))"
)


def read(plain_name: str, stream: Stream, options: InputOptions) -> Iterator[Block | Record]:
    ending = os.path.splitext(plain_name)[1]  # noqa: PTH122 (a folder may hold a million files)
    name = options.input_format or ENDINGS.get(ending)
    if not name:
        beginning = BEGINNING.match(stream.window()[:512].tobytes())
        name = beginning and beginning.lastgroup
    return READERS[name or "text"](stream, options)
