"""A model as one string of bytes, for sending to another process: its saved folder in a zip archive."""

import io
import zipfile
from pathlib import Path
from tempfile import TemporaryDirectory

from fastsense.errors import ModelError
from fastsense.model import Model
from fastsense.saving import load


def to_bytes(model: Model) -> bytes:
    stream = io.BytesIO()
    with TemporaryDirectory(prefix="fastsense-") as folder, zipfile.ZipFile(stream, "w") as archive:
        model.save(folder)
        for path in Path(folder).rglob("*"):
            archive.write(path, path.relative_to(folder))
    return stream.getvalue()


def from_bytes(data: bytes) -> Model:
    """The model is checked as any saved one is. Its files outlive their folder, because they are mapped."""
    with TemporaryDirectory(prefix="fastsense-") as folder:
        try:
            zipfile.ZipFile(io.BytesIO(data)).extractall(folder)
        except zipfile.BadZipFile as error:
            raise ModelError(f"The model's bytes are damaged ({error}). Restore them from a copy.") from error
        return load(folder)
