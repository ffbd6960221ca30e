"""The model folder: one JSON manifest that names one subfolder of arrays. See docs/model-format.md.

Saving writes a new subfolder and then replaces the manifest, which is atomic. Until that moment the old
model is untouched, and processes that have it mapped keep working afterwards.
"""

import fcntl
import json
import os
import re
import secrets
import shutil
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastsense.common.arrays import ArrayFolder, Arrays, write_arrays
from fastsense.common.files import flush_to_disk, replacing
from fastsense.common.parallel import run_all
from fastsense.errors import ModelError

FORMAT = "fastsense-model"
FORMAT_VERSION = 1
MANIFEST = "model.json"
CHECKPOINT_FOLDER = "fastsense-checkpoint"
ARRAYS_FOLDER = re.compile(r"arrays-[0-9a-f]{8}")
LEFTOVER = re.compile(rf"{ARRAYS_FOLDER.pattern}|\.model\.json\.[0-9a-f]{{8}}")
WRITERS = 4  # files that are written at once; the system takes the writes to one file in turn


@dataclass(frozen=True)
class SavedModel:
    path: Path
    manifest: dict[str, Any]

    def damaged(self, fault: str) -> ModelError:
        return ModelError(
            f"{self.path / MANIFEST} is damaged ({fault}). Restore it from a copy, or train again."
        )

    def holds(self, part: str) -> bool:
        return part in self.manifest["parts"]

    def part(self, part: str) -> ArrayFolder:
        return ArrayFolder(self.path / self.manifest["arrays"] / part)


def open_model(path: Path) -> SavedModel:
    saved = SavedModel(path, _read_manifest(path))
    version = saved.manifest.get("version")
    if type(version) is not int or version < 1:
        raise saved.damaged("it has no format version")
    if version > FORMAT_VERSION:
        raise ModelError(
            f"{path} has format version {version}, but this fastsense reads up to {FORMAT_VERSION}. "
            "Upgrade fastsense."
        )
    if not ARRAYS_FOLDER.fullmatch(str(saved.manifest.get("arrays"))):
        raise saved.damaged("it names no folder of arrays")
    if not isinstance(saved.manifest.get("parts"), list):
        raise saved.damaged("it lists no parts")
    return saved


def _read_manifest(path: Path) -> dict[str, Any]:
    if not path.exists():
        raise ModelError(f"There is no model at {path}. Make one with `fastsense train CORPUS -o {path}`.")
    if not (path / MANIFEST).is_file():
        if (path / CHECKPOINT_FOLDER).exists():
            raise ModelError(
                f"Training into {path} has not finished. If it was stopped, go on with --resume."
            )
        raise ModelError(f"{path} is not a fastsense model: a model is a folder that holds {MANIFEST}.")
    try:
        manifest = json.loads((path / MANIFEST).read_bytes())
    except (ValueError, RecursionError) as error:
        raise SavedModel(path, {}).damaged(str(error)) from error
    if not isinstance(manifest, dict) or manifest.get("format") != FORMAT:
        raise ModelError(f"{path} is not a fastsense model: its {MANIFEST} belongs to something else.")
    return manifest


def is_model_folder(path: Path) -> bool:
    """Whether a model is saved here, or being trained."""
    return (path / CHECKPOINT_FOLDER).exists() or ((path / MANIFEST).exists() and any(path.glob("arrays-*")))


def belongs_to_model(file: Path) -> bool:
    in_arrays = any(ARRAYS_FOLDER.fullmatch(folder.name) for folder in file.parents)
    return in_arrays or (file.name == MANIFEST and is_model_folder(file.parent))


def check_destination(path: Path) -> None:
    """Raises unless a model can be saved here without harm to anything but an older model."""
    nearest = next(folder for folder in (path, *path.absolute().parents) if folder.exists())
    if not nearest.is_dir():
        raise ModelError(f"Cannot save a model at {path}: {nearest} is a file. Choose another path.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise ModelError(f"Cannot save a model at {path}: {nearest} is not writable. Choose another path.")
    names = {child.name for child in path.iterdir()} - {CHECKPOINT_FOLDER} if path.exists() else set()
    if not all(map(LEFTOVER.fullmatch, names)):
        try:
            _read_manifest(path)
        except ModelError as error:
            raise ModelError(
                f"{path} holds files but no fastsense model, so it is left alone. Choose another folder."
            ) from error


@contextmanager
def locked(folder: Path, wait: bool = True) -> Iterator[None]:
    """Keeps two writers from deleting each other's files. Raises BlockingIOError rather than `wait`."""
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        fcntl.flock(descriptor, fcntl.LOCK_EX if wait else fcntl.LOCK_EX | fcntl.LOCK_NB)
        yield
    finally:
        os.close(descriptor)


def delete(path: Path) -> None:
    """A file, or as much of a folder as will go: NFS holds on to the files that are mapped."""
    if path.is_dir():
        shutil.rmtree(path, ignore_errors=True)
    else:
        path.unlink(missing_ok=True)


def save_model(
    path: Path, description: Mapping[str, Any], parts: Mapping[str, Arrays], durable: bool = False
) -> None:
    """If `durable`, or if an old model goes next, this waits until the new one would outlast a power cut."""
    check_destination(path)
    folder = path / f"arrays-{secrets.token_hex(4)}"
    manifest = {"format": FORMAT, "version": FORMAT_VERSION, "arrays": folder.name, "parts": list(parts)}
    try:
        path.mkdir(parents=True, exist_ok=True)
        with locked(path):
            _commit(folder, parts, {**manifest, **description}, durable or (path / MANIFEST).exists())
            for child in path.iterdir():
                if child != folder and LEFTOVER.fullmatch(child.name):
                    delete(child)
    except OSError as error:
        raise ModelError(f"Could not save the model at {path}: {error.strerror or error}.") from error


def _commit(folder: Path, parts: Mapping[str, Arrays], manifest: Mapping[str, Any], durable: bool) -> None:
    def write(file: tuple[str, str]) -> None:
        part, name = file
        write_arrays(folder / part, {name: parts[part][name]})
        if durable:
            flush_to_disk(folder / part / f"{name}.npy")

    files = [(part, name) for part, arrays in parts.items() for name in arrays]
    files.sort(key=lambda file: -parts[file[0]][file[1]].nbytes)
    try:
        run_all(write, files, WRITERS)
        if durable:
            for written in (*folder.iterdir(), folder):
                flush_to_disk(written)
        with replacing(folder.with_name(MANIFEST), durable) as stream:
            stream.write(json.dumps(manifest, indent=2).encode() + b"\n")
    except OSError:
        delete(folder)
        raise
    if durable:
        flush_to_disk(folder.parent)
