"""The weights of all the experts, end to end. csrc/wsd/experts/experts.h describes the layout."""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Floats, Ids, Offsets, starts_of
from fastsense.common.caching import cached_property
from fastsense.embedding.words import WordVectors
from fastsense.wsd.experts.features import Keys
from fastsense.wsd.experts.settings import ExpertSettings


class Expert(NamedTuple):
    """One entry's classifier."""

    senses: Ids  # those that were labelled; ascending
    keys: Keys
    key_weights: Floats  # (keys, senses)
    context_weights: Floats  # (senses, dim)


@dataclass(frozen=True, eq=False)
class Experts:
    settings: ExpertSettings
    entries: Ids  # per expert; ascending
    sense_starts: Offsets
    senses: Ids
    key_starts: Offsets
    keys: Keys
    key_weights: Floats
    context_weights: Floats

    @classmethod
    def joined(cls, settings: ExpertSettings, entries: Ids, experts: list[Expert]) -> Self:
        return cls(
            settings,
            entries,
            starts_of(np.array([len(expert.senses) for expert in experts])),
            np.concatenate([expert.senses for expert in experts]),
            starts_of(np.array([len(expert.keys) for expert in experts])),
            np.concatenate([expert.keys for expert in experts]),
            np.concatenate([expert.key_weights.ravel() for expert in experts]),
            np.concatenate([expert.context_weights for expert in experts]),
        )

    @classmethod
    def read(cls, folder: ArrayFolder, words: WordVectors) -> Self:
        # Entries, senses and keys are only ever compared, so no value in them can do harm.
        settings = ExpertSettings.read(folder)
        entries = folder.read("entries", np.int32, None)
        if not entries.size:
            raise folder.damaged("entries", "it is empty")
        senses, keys = folder.read("senses", np.int32, None), folder.read("keys", np.uint32, None)
        sense_starts = folder.read_starts("sense_starts", np.int64, len(entries), len(senses))
        key_starts = folder.read_starts("key_starts", np.int64, len(entries), len(keys))
        key_weights = folder.read("key_weights", np.float32, int(np.diff(sense_starts) @ np.diff(key_starts)))
        dim = words.dim if settings.context_weight else 0
        context_weights = folder.read("context_weights", np.float32, len(senses), dim)
        return cls(settings, entries, sense_starts, senses, key_starts, keys, key_weights, context_weights)

    def arrays(self) -> Arrays:
        names = "entries", "sense_starts", "senses", "key_starts", "keys", "key_weights", "context_weights"
        return {**self.settings.arrays(), **{name: getattr(self, name) for name in names}}

    @cached_property
    def weight_starts(self) -> Offsets:
        return starts_of(np.diff(self.sense_starts) * np.diff(self.key_starts))
