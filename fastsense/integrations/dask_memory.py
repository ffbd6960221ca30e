"""glibc's allocator on a worker.

Dask tells it to return freed memory to the system at once. Every block would then have its tens of
megabytes of buffers mapped and cleared anew, which takes about a sixth of a worker's time.
"""

import ctypes
import os
import platform

# The numbers that `mallopt` knows the settings by, with the environment variables that also set them.
TRIM_THRESHOLD, TOP_PAD, MMAP_THRESHOLD = -1, -2, -3
VARIABLES = {
    TRIM_THRESHOLD: "MALLOC_TRIM_THRESHOLD_",
    TOP_PAD: "MALLOC_TOP_PAD_",
    MMAP_THRESHOLD: "MALLOC_MMAP_THRESHOLD_",
}
FIRST_BYTES = 128 << 10  # each setting starts here, and if a variable sets one, the others stay
# Otherwise the thresholds rise by themselves as large arrays are freed, up to these.
SETTLED = {TRIM_THRESHOLD: 64 << 20, TOP_PAD: FIRST_BYTES, MMAP_THRESHOLD: 32 << 20}
REUSING = SETTLED | {TOP_PAD: 64 << 20}  # which keeps a thread's spare heap too


def reuse_freed_memory() -> None:
    _set(REUSING)


def return_freed_memory() -> None:
    """Undoes `reuse_freed_memory`."""
    given = {setting: os.environ.get(name, "") for setting, name in VARIABLES.items()}
    sizes = {setting: int(size) for setting, size in given.items() if size.isdecimal()}
    _set(dict.fromkeys(VARIABLES, FIRST_BYTES) | sizes if sizes else SETTLED)


def _set(sizes: dict[int, int]) -> None:
    if platform.libc_ver()[0] == "glibc":
        libc = ctypes.CDLL(None)
        for setting, size in sizes.items():
            libc.mallopt(setting, size)
        libc.malloc_trim(0)
