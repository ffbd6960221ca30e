"""fastsense inside other libraries. Each module imports its library, so nothing is imported here."""

import os
from typing import TypeAlias

from fastsense.model import Model
from fastsense.saving import load

ModelSource: TypeAlias = Model | str | os.PathLike[str]


def as_model(source: ModelSource) -> Model:
    return source if isinstance(source, Model) else load(source)
