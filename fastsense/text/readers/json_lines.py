"""JSON Lines: one object on each line."""

from collections.abc import Iterator
from functools import partial

import orjson

from fastsense._native import text as native
from fastsense.common.arrays import Bytes
from fastsense.errors import InputError
from fastsense.text.blocks import Block, Documents
from fastsense.text.options import InputOptions
from fastsense.text.readers.records import Records, cut_record
from fastsense.text.readers.stream import Excerpt, Stream


def read(stream: Stream, options: InputOptions) -> Iterator[Block]:
    while len(stream.window()):
        if excerpt := stream.take_whole(paragraphs=False):
            yield Block(partial(_parse, excerpt, stream.id_prefix, options))
        else:
            yield from cut_record(_parse(stream.take_line(), stream.id_prefix, options))


def _parse(excerpt: Excerpt, id_prefix: str, options: InputOptions) -> Documents:
    faulty, arrays = native.read_json_lines(excerpt.checked(), options.field.encode(errors="replace"))
    if faulty >= 0:
        start, end = native.split_lines(excerpt.data, False)[0][faulty]
        fault = _describe_fault(excerpt.data[start:end], options.field)
        raise InputError(f"{excerpt.name}, line {excerpt.line + faulty}: {fault}")
    return Records(*arrays).documents(excerpt.line, id_prefix, options.pretokenized)


def _describe_fault(line: Bytes, field: str) -> str:
    start = line[:4096].tobytes().strip()
    if start.startswith(b"[") or start == b"{":
        return "JSON Lines needs one whole object on each line. `jq -c '.[]'` converts a JSON array."
    try:
        record = orjson.loads(line.data)
    except orjson.JSONDecodeError as error:
        return f"this is not JSON ({error.msg}). Mend the line, or name another form with --input-format."
    if not isinstance(record, dict):
        return f'each line must be an object, such as {{"{field}": "..."}}.'
    if isinstance(record.get("id"), list | dict | bool):
        return "a record's id must be a string or a number. Change it, or rename that field."
    if field in record:
        return f"the field {field!r} is not a string. Name the field that holds the text with --field."
    fields = ", ".join(record)[:200] or "none"
    return f"the record has no field {field!r} (it has: {fields}). Name the text's field with --field."
