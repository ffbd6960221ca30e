"""Senses, glosses and relations as immutable arrays."""

from functools import cache
from pathlib import Path

from fastsense.inventory.inventory import Inventory

BUNDLED_FOLDER = Path(__file__).parents[1] / "data" / "inventory"


@cache
def bundled() -> Inventory:
    """WordNet 3.0, as the package carries it."""
    return Inventory.read(BUNDLED_FOLDER)
