"""Small tables that are read whole, by the names of their columns: glossaries and example sentences."""

import logging
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

import orjson

from fastsense._native import text as native
from fastsense.common.strings import Strings
from fastsense.errors import InputError
from fastsense.text.options import InputOptions
from fastsense.text.readers.files import find_files
from fastsense.text.readers.records import Records
from fastsense.text.readers.stream import MAX_RECORD_BYTES, Excerpt, Stream, UndecodableError
from fastsense.text.readers.tables import FAULTS, READ, first_rows

SENSE_ID = ("sense id", "sense key", "sense", "id", "key")
RULE = re.compile(r"[-=_:`~ ]*")  # an empty row, a line drawn across the table, or Markdown's fence

Columns = Mapping[str, Sequence[str]]  # each column's names, the likeliest first


class Row(NamedTuple):
    place: str  # the file and the line, for messages
    cells: dict[str, str]  # without the space around them; empty for a column that the table lacks


def read_rows(path: Path, required: Columns, optional: Columns, encoding: str) -> list[Row]:
    """The rows that have anything in these columns."""
    try:
        stream = _open(path, encoding)
    except UndecodableError as error:
        error.option = "--table-encoding"
        raise
    separator, width, places = _take_header(stream, required, optional)
    data, columns = stream.window(MAX_RECORD_BYTES), {}
    for name in {**required, **optional}:
        # As an id, a cell is stripped, and may be missing from a short row.
        status, used, arrays = native.read_table(
            data, True, len(data), ord(separator), width, 0, places.get(name, -1)
        )
        if status != READ:
            raise InputError(
                f"{stream.name}, line {stream.line + native.count_lines(data[:used])}: {FAULTS[status]}"
            )
        records = Records(*arrays)
        cells = Strings(records.ids, records.id_starts)
        columns[name] = [orjson.loads(cell or '""').strip() for cell in cells]
    rows = [
        Row(f"{stream.name}, line {stream.line + line}", dict(zip(columns, cells, strict=True)))
        for line, *cells in zip(records.lines.tolist(), *columns.values(), strict=True)
        if not RULE.fullmatch("".join(cells)) and not _is_header(cells, required)  # each page may repeat it
    ]
    if not rows:
        raise _no_rows(stream.name, required)
    return rows


def _open(path: Path, encoding: str) -> Stream:
    """With all of the file in its window, and checked."""
    if path.is_dir():
        raise InputError(f"{path} is a folder. Name the table itself.")
    (file,) = find_files([path])
    InputOptions(encoding=encoding)  # refuses an unknown one
    stream = Stream(file.name, (chunk for chunk, _ in file.chunks()), encoding, alone=True)
    if len(stream.window(MAX_RECORD_BYTES + 1)) > MAX_RECORD_BYTES:
        raise InputError(f"{file.name} is over {MAX_RECORD_BYTES >> 20} MB. Is it the right file?")
    Excerpt(file.name, stream.line, stream.window(MAX_RECORD_BYTES)).checked()
    return stream


def _no_rows(name: str, required: Columns) -> InputError:
    return InputError(f"{name} has no rows. It needs the columns {', '.join(required)}.")


def _take_header(stream: Stream, required: Columns, optional: Columns) -> tuple[str, int, dict[str, int]]:
    """The separator, the number of columns, and the place of each that is there."""
    rows = [row for row in first_rows(stream) if any(row.cells)]
    if not rows:
        raise _no_rows(stream.name, required)
    headers = [row for row in rows if _is_header(row.cells, required)]
    if headers:
        header = min(headers, key=lambda row: (row.end, -len(row.cells)))
        stream.take(header.end)
        places = _places(header.cells, {**required, **optional})
        names = list(map(_plain, header.cells))
        if repeated := [header.cells[place] for place in places.values() if names.count(names[place]) > 1]:
            raise InputError(f"{stream.name} has several columns called {repeated[0]!r}. Rename all but one.")
        return header.separator, len(names), places
    firsts = [row for row in rows if row.end == min(other.end for other in rows)]
    fitting = [row for row in firsts if len(row.cells) == len(required)]
    wanted = ", ".join(required)
    if not fitting or any(len(_places(row.cells, required)) >= len(required) - 1 for row in fitting):
        start = ", ".join(max(firsts, key=lambda row: len(row.cells)).cells)
        raise InputError(
            f"{stream.name} needs a header row with the columns {wanted}. It starts: {start[:100]!r}."
        )
    logging.getLogger("fastsense").warning(
        f"{stream.name} has no header, so its columns are taken as {wanted}."
    )
    # A definition may well hold two commas, but hardly two tabs.
    separator = max(fitting, key=lambda row: row.separator == "\t").separator
    return separator, len(required), {name: place for place, name in enumerate(required)}


def _is_header(cells: Sequence[str], required: Columns) -> bool:
    return len(_places(cells, required)) == len(required)


def _places(cells: Sequence[str], columns: Columns) -> dict[str, int]:
    names = list(map(_plain, cells))
    return {
        column: names.index(alias)
        for column, aliases in columns.items()
        for alias in map(_plain, reversed(aliases))
        if alias in names
    }


def _plain(name: str) -> str:
    """The same for "Sense ID", "sense_id" and "sense-ids"."""
    return re.sub(r"[\W_]", "", name[:100].casefold()).removesuffix("s")
