import mmap

from fastsense.common.strings import Strings

def find_definitions(index: bytes | mmap.mmap, data: bytes | mmap.mmap, keys: Strings) -> list[str]:
    """Empty for a key that the files lack."""
