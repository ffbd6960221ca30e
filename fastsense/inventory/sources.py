"""From what a user names as the inventory to the inventory."""

import os
from pathlib import Path
from typing import TypeAlias

from fastsense.errors import InputError, SettingsError
from fastsense.inventory import bundled
from fastsense.inventory.glossary import read_glossary
from fastsense.inventory.inventory import Inventory
from fastsense.inventory.lexicons import read_lexicon
from fastsense.inventory.wordnet import read_wordnet

InventorySource: TypeAlias = str | os.PathLike[str] | Inventory | None

_FORMS = "a WordNet folder, a glossary table, or wn: and the name of a lexicon"


def read_inventory(source: InventorySource, encoding: str = "utf-8") -> Inventory:
    if source is None or isinstance(source, Inventory):
        return source or bundled()
    if not isinstance(source, str | os.PathLike):
        raise SettingsError(f"inventory must be {_FORMS}, not {type(source).__name__}.")
    if isinstance(source, str) and source.startswith("wn:"):
        return read_lexicon(source.removeprefix("wn:"))
    path = Path(source)
    if not path.exists():
        raise InputError(f"{path} does not exist. An inventory is {_FORMS}.")
    if not path.is_dir():
        return read_glossary(path, encoding)
    for folder in path, path / "dict":  # Princeton's archives keep the database there
        if (folder / "data.noun").exists():
            return read_wordnet(folder)
    raise InputError(f"{path} has no data.noun, so it is not a WordNet. An inventory is {_FORMS}.")
