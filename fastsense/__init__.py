"""Word and sense vectors, and word sense disambiguation, on the CPU."""

from fastsense.errors import (
    ClusterError,
    FastsenseError,
    InputError,
    ModelError,
    NotFoundError,
    SettingsError,
    TrainingError,
)
from fastsense.model import Model
from fastsense.saving import load
from fastsense.tagging.results import Alternative, Sense
from fastsense.training import train
from fastsense.version import VERSION

__version__ = VERSION
__all__ = [
    "Alternative",
    "ClusterError",
    "FastsenseError",
    "InputError",
    "Model",
    "ModelError",
    "NotFoundError",
    "Sense",
    "SettingsError",
    "TrainingError",
    "load",
    "train",
]
