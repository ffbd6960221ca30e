"""Which compiled variant of the kernels runs."""

import os
from enum import IntEnum
from functools import cache

import numpy as np

from fastsense._native import block, cpu
from fastsense.common.arrays import Floats
from fastsense.errors import SettingsError


class Isa(IntEnum):
    """Mirrors csrc/common/isa.h."""

    BASELINE = 0
    AVX2 = 1
    AVX512 = 2


def available() -> list[Isa]:
    return [isa for isa in Isa if cpu.supports(isa)]


def active() -> Isa:
    """The widest variant that this machine runs correctly, or the one that `FASTSENSE_ISA` names."""
    return _chosen(os.environ.get("FASTSENSE_ISA", "").lower())


@cache
def _chosen(forced: str) -> Isa:
    choices = {isa.name.lower(): isa for isa in available()}
    if forced and forced not in choices:
        raise SettingsError(f"FASTSENSE_ISA is {forced!r}, but this machine runs: {', '.join(choices)}.")
    if forced:
        return choices[forced]
    return next(filter(_agrees_with_baseline, reversed(choices.values())))


def _agrees_with_baseline(isa: Isa) -> bool:
    """Guards against a compiler or an emulator that gets a variant wrong."""
    return isa == Isa.BASELINE or bool(abs(_tiny_update(isa) - _tiny_update(Isa.BASELINE)).max() < 1e-4)


def _tiny_update(isa: Isa) -> Floats:
    values = np.arange(8 * 48, dtype=np.float32) * 7 % 11 / 11 - 0.5
    rows = values.reshape(8, 48).astype(np.float32)
    block.update(isa, rows[:3], rows[3:], rows[3:, :3].copy(), 0.5)
    return rows
