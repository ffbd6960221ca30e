"""Recognises annotated files and folders by their names."""

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TypeAlias

import numpy as np

from fastsense.errors import InputError, SettingsError
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated import examples, glosstag, semcor, unified
from fastsense.text.annotated.convert import to_labelled
from fastsense.text.annotated.document import Document
from fastsense.text.annotated.labelled import Labelled

LabelledPaths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None

_FORMS = (
    "Give SemCor's tag files (br-*), the gloss corpus's folder, X.data.xml with X.gold.key.txt, "
    "or a table of examples (.csv, .tsv)."
)


def labelled_paths(given: LabelledPaths) -> list[Path]:
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    paths = [Path(path) for path in listed if isinstance(path, str | os.PathLike)]
    if given is not None and len(paths) < len(listed):
        raise SettingsError("labelled must be the path of a file or folder, or a list of such paths.")
    return paths


def read_labelled(paths: Iterable[Path | str], inventory: Inventory, encoding: str = "utf-8") -> Labelled:
    """Training data: every instance has an entry, and at least one right sense among that entry's."""
    given = list(map(Path, paths))
    # A list, so that a wrong path fails at once. Only tables leave their encoding open.
    readers = [reader for path in given for reader in _readers(path, inventory, encoding)]
    labelled = to_labelled((document for reader in readers for document in reader), inventory)
    if not len(labelled.gold):
        names = ", ".join(map(str, given))
        raise InputError(
            f"No word in {names} has a sense of this inventory. {labelled.unknown_report()}".strip()
        )
    return labelled.select_instances(np.diff(labelled.gold_starts) > 0)


def _readers(path: Path, inventory: Inventory, encoding: str) -> list[Iterator[Document]]:
    if not path.exists():
        raise InputError(f"{path} does not exist. {_FORMS}")
    if path.is_file():
        if ".xml" in path.name.lower():
            return [unified.read_with_keys(path)]
        if {ending.lower() for ending in path.suffixes} & examples.ENDINGS:
            return [examples.read(path, inventory, encoding)]
        readers = [semcor.read(path)] if path.name.startswith("br-") else []
    elif glosstag.find_index(path):
        return [glosstag.read(path)]
    else:
        xml_files = sorted(file for file in path.rglob("*") if ".data.xml" in file.name.lower())
        readers = [*map(semcor.read, semcor.tag_files(path)), *map(unified.read_with_keys, xml_files)]
    if not readers:
        raise InputError(f"{path} is not labelled text that fastsense knows. {_FORMS}")
    return readers
