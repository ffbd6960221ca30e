"""Where corpora and benchmarks are found."""

import os
from pathlib import Path

from fastsense.errors import InputError


def data_path(relative: str) -> Path:
    """A file or folder under `FASTSENSE_DATA`, which must exist."""
    root = os.environ.get("FASTSENSE_DATA")
    if not root:
        raise InputError(f"Set FASTSENSE_DATA to the folder that holds {relative}.")
    path = Path(root, relative)
    if not path.exists():
        raise InputError(f"{path} does not exist. Does FASTSENSE_DATA name the right folder?")
    return path
