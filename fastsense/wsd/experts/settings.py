"""The settings of the word experts, which are saved with them."""

from dataclasses import dataclass

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays
from fastsense.common.checks import check_flag, check_real, check_whole
from fastsense.errors import SettingsError

TOPIC_CONTEXTS = ("document", "sentence")
MAX_TOP_TOPICS = 100


@dataclass(frozen=True)
class ExpertSettings:
    cost: float = 1.0  # the SVM's C
    context_weight: float = 8.0  # the length of the context vector; with 0 the experts use no vectors at all
    fallback_weight: float = 0.3  # how much the sense vectors' opinion counts for a word that has an expert
    top_topics: int = 5  # the paper's p
    topic_context: str = "document"  # what the topic distribution is taken from
    syntax: bool = False

    def __post_init__(self) -> None:
        check_real("cost", self.cost, 0.0001, 1000)
        check_real("context_weight", self.context_weight, 0, 100)
        check_real("fallback_weight", self.fallback_weight, 0, 10)
        check_whole("top_topics", self.top_topics, 1, MAX_TOP_TOPICS)
        check_flag("syntax", self.syntax)
        if self.topic_context not in TOPIC_CONTEXTS:
            raise SettingsError(f"topic_context must be document or sentence, not {self.topic_context!r}.")

    @staticmethod
    def read(folder: ArrayFolder) -> "ExpertSettings":
        cost, context, fallback = folder.read("cost_and_weights", np.float64, 3).tolist()
        top, unit, syntax = folder.read("choices", np.int64, 3).tolist()
        try:
            return ExpertSettings(cost, context, fallback, top, TOPIC_CONTEXTS[bool(unit)], bool(syntax))
        except SettingsError as error:
            raise folder.damaged("choices", str(error).rstrip(".")) from error

    def arrays(self) -> Arrays:
        unit = TOPIC_CONTEXTS.index(self.topic_context)
        return {
            "cost_and_weights": np.array([self.cost, self.context_weight, self.fallback_weight], np.float64),
            "choices": np.array([self.top_topics, unit, self.syntax], np.int64),
        }
