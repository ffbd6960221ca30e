from fastsense.common.arrays import Bytes, Offsets
from fastsense.common.strings import Strings

BZIP2_BLOCK: int
BZIP2_END: int

def wiki_prose(
    markup: Bytes,
    bounds: Offsets,
    entities: Strings,
    characters: Strings,
    files: Strings,
    categories: Strings,
) -> tuple[Bytes, Offsets]:
    """The prose of the pages at these ranges, which have at least one byte between them, and its ranges."""

def next_bzip2_mark(data: bytes, start: int) -> int: ...
