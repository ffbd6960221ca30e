"""What the readers of JSON Lines and of tables share."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Bytes, Offsets
from fastsense.common.strings import Strings
from fastsense.text.blocks import Block, Documents, Pieces, numbered_ids


class Records(NamedTuple):
    """The arrays of `fs_records`."""

    utf8: Bytes
    bounds: Offsets
    ids: Bytes
    id_starts: NDArray[np.uint32]
    lines: Offsets

    def documents(self, first_line: int, id_prefix: str, pretokenized: bool) -> Documents:
        """A record without an id is known by its line."""

        def json_ids() -> Strings:
            given = Strings(self.ids, self.id_starts)
            missing = np.flatnonzero(np.diff(self.id_starts) == 0).astype(np.int32)
            if not len(missing):
                return given
            return given.replaced(missing, numbered_ids(self.lines[missing] + first_line, id_prefix)())

        return Documents(self.utf8, self.bounds, json_ids, pretokenized)


def cut_record(record: Documents) -> Iterator[Block]:
    """The pieces of one long record, or nothing if it was blank."""
    ids = record.json_ids()  # or each piece would hold the whole record, and take it along to a Dask worker
    for start, end in record.bounds:
        yield from Pieces(lambda: ids, record.pretokenized).cut(record.utf8[start:end])
