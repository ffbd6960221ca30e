"""The labelled text that a run is given."""

import logging
import os
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

from fastsense.errors import SettingsError
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.annotated.sources import read_labelled
from fastsense.training.settings import Settings
from fastsense.wsd.experts.syntax import parser

LabelledPaths: TypeAlias = str | os.PathLike[str] | Iterable[str | os.PathLike[str]] | None


def read_supervision(given: LabelledPaths, settings: Settings, inventory: Inventory) -> Labelled | None:
    """Reads the files, if there are any, and reports the labels that had to be left out."""
    listed = list(given) if isinstance(given, Iterable) and not isinstance(given, str) else [given]
    paths = [path for path in listed if isinstance(path, str | os.PathLike)]
    if given is None or not listed:
        if settings.syntax:
            raise SettingsError("--syntax is a feature of the experts, which need --labelled.")
        return None
    if len(paths) < len(listed):
        raise SettingsError("labelled must be the path of a file or folder, or a list of such paths.")
    if settings.words_only:
        raise SettingsError("--words-only stops before labelled text is used. Leave out one of the two.")
    if settings.syntax:
        parser()  # if spaCy is missing, say so now
    labelled = read_labelled(map(Path, paths), inventory)
    if labelled.unknown:
        logging.getLogger("fastsense").warning(labelled.unknown_report())
    return labelled
