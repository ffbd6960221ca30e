"""CSV and TSV as spreadsheets save them."""

import csv
from collections.abc import Iterator
from typing import NamedTuple

from fastsense._native import text as native
from fastsense.errors import InputError
from fastsense.text.blocks import BLOCK_BYTES, Block
from fastsense.text.options import InputOptions
from fastsense.text.readers.records import Records, cut_record
from fastsense.text.readers.stream import Stream

SEPARATORS = ",;\t|"
HEADER_LINES = 20  # a title and empty rows may come first
HEADER_BYTES = 2**16

READ, UNFINISHED, TOO_WIDE, TOO_SHORT, STRAY_QUOTE, HOLDS_ROWS = range(6)  # as `fs_row_status`
FAULTS = {
    UNFINISHED: "a quoted cell is never closed. Is the file cut short?",
    TOO_WIDE: "this row has more cells than the header. Put quotes around a text that holds the separator.",
    TOO_SHORT: "this row ends before the text's column. Put quotes around a text of several lines.",
    STRAY_QUOTE: 'a quoted cell goes on after its closing quote. Write each " inside it as "".',
    HOLDS_ROWS: "a quote opens a cell that seems to hold whole rows. Save the table as CSV or JSON Lines.",
}


class Layout(NamedTuple):
    """As `fs_table_layout`."""

    separator: int
    columns: int
    text_column: int
    id_column: int


class FirstRow(NamedTuple):
    line: int  # its last
    end: int  # in bytes
    separator: str
    cells: list[str]


def read(stream: Stream, options: InputOptions) -> Iterator[Block]:
    if not len(stream.window()):
        return
    layout = _take_header(stream, options.field)
    size = BLOCK_BYTES
    while len(window := stream.window(size + 1)):
        complete, is_long = len(window) <= size, size > BLOCK_BYTES
        status, used, arrays = native.read_table(window[:size], complete, 1 if is_long else size, *layout)
        if not used:
            if status != UNFINISHED or complete:
                raise InputError(f"{stream.name}, line {stream.line}: {FAULTS[status]}")
            size = stream.widened(size)
            continue
        excerpt = stream.take(used)
        rows = Records(*arrays).documents(excerpt.line, stream.id_prefix, options.pretokenized)
        block = excerpt.block(rows)
        yield from cut_record(block.read()) if is_long else [block]
        size = BLOCK_BYTES


def first_rows(stream: Stream) -> Iterator[FirstRow]:
    """The rows among which the header must be, as each separator would cut them."""
    lines = stream.window()[:HEADER_BYTES].tobytes().splitlines(keepends=True)[:HEADER_LINES]
    decoded = [line.decode(errors="replace") for line in lines]
    for separator in SEPARATORS:
        rows = csv.reader(decoded, delimiter=separator, skipinitialspace=True)
        for row in rows:
            end = sum(map(len, lines[: rows.line_num]))
            yield FirstRow(rows.line_num, end, separator, [name.strip() for name in row])


def _take_header(stream: Stream, field: str) -> Layout:
    """The header is the first row that names the field. It also shows which separator the file uses."""
    rows = list(first_rows(stream))
    found = [row for row in rows if _column(row.cells, field) >= 0]
    if not found:
        ends = sorted({row.end for row in rows})
        stream.take((ends[:-1] or ends)[-1]).checked()  # the encoding may be the cause
        widest = max(
            (row.cells for row in rows if row.line <= 3), key=lambda names: len(set(names)), default=[]
        )
        raise InputError(
            f"{stream.name} has no column {field!r} (it starts: {', '.join(widest)[:200]}). "
            "It needs a header row; name the text's column with --field."
        )
    _, end, separator, names = min(found, key=lambda row: (row.line, -len(row.cells), row.separator))
    stream.take(end).checked()
    if names.count(names[_column(names, field)]) > 1:
        raise InputError(f"{stream.name} has several columns called {field!r}. Rename all but one.")
    separator = separator if len(names) > 1 else "\n"
    return Layout(ord(separator), len(names), _column(names, field), _column(names, "id"))


def _column(names: list[str], wanted: str) -> int:
    """The column with exactly this name, or else with it in another letter case, or -1."""
    if wanted not in names:
        names, wanted = [name.casefold() for name in names], wanted.strip().casefold()
    return names.index(wanted) if wanted in names else -1
