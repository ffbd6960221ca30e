"""Which compiled variant of the kernels runs."""

import os
from enum import IntEnum

from fastsense._native import cpu
from fastsense.errors import SettingsError


class Isa(IntEnum):
    """Mirrors csrc/isa.h."""

    BASELINE = 0
    AVX2 = 1
    AVX512 = 2


def available() -> list[Isa]:
    return [isa for isa in Isa if cpu.supports(isa)]


def active() -> Isa:
    """The widest variant that this machine runs, or the one that `FASTSENSE_ISA` names."""
    choices = {isa.name.lower(): isa for isa in available()}
    forced = os.environ.get("FASTSENSE_ISA", "").lower()
    if forced and forced not in choices:
        raise SettingsError(f"FASTSENSE_ISA is {forced!r}, but this machine runs: {', '.join(choices)}.")
    return choices[forced] if forced else max(choices.values())
