"""The labelled text that a run is given."""

import logging

from fastsense.errors import SettingsError
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.annotated.sources import LabelledPaths, labelled_paths, read_labelled
from fastsense.training.settings import Settings
from fastsense.wsd.experts.syntax import parser


def read_supervision(
    given: LabelledPaths, settings: Settings, inventory: Inventory, encoding: str
) -> Labelled | None:
    """Reads the files, if there are any, and reports the labels that had to be left out."""
    paths = labelled_paths(given)
    if not paths:
        return None
    if settings.words_only:
        raise SettingsError("--words-only stops before labelled text is used. Leave out one of the two.")
    if settings.syntax:
        parser()  # if spaCy is missing, say so now
    labelled = read_labelled(paths, inventory, encoding)
    if labelled.unknown:
        logging.getLogger("fastsense").warning(labelled.unknown_report())
    return labelled
