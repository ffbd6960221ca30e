"""What a training run can be told, and the presets."""

from dataclasses import dataclass, fields, replace
from typing import Any

import numpy as np

from fastsense.common.checks import check_flag, check_real, check_whole
from fastsense.embedding.settings import SkipGramSettings
from fastsense.errors import SettingsError
from fastsense.topics.model import MAX_TOPICS
from fastsense.wsd.experts.settings import ExpertSettings


@dataclass(frozen=True)
class Settings(SkipGramSettings, ExpertSettings):
    """The defaults are the preset `default`. docs/training.md describes each setting."""

    window: int = 8
    sample: float = 1e-4
    alpha: float = 0.04
    min_count: int = 5
    words_only: bool = False
    smooth: bool = True  # whether glosses are mixed with their neighbours', in a centred space
    delta: float = -1.0  # a gloss word counts if its cosine with the lemma is above this
    margin: float = 0.1  # a sense is trusted if its cosine beats the runner-up's by more than this
    focus: float = 2.0  # how many more times a word counts in its own context
    sense_epochs: int = 1
    # False: no shared scorer. Otherwise the bundled one teaches the senses and is copied, unless labelled
    # text trains another: any amount if True, and enough of it if None.
    scorer: bool | None = None
    topics: int = 0
    topic_epochs: int = 1
    independent_topics: bool = False  # whether they start at random, not from the global vectors

    def __post_init__(self) -> None:
        SkipGramSettings.__post_init__(self)
        ExpertSettings.__post_init__(self)
        check_whole("min_count", self.min_count, 1, 2**62)
        check_whole("sense_epochs", self.sense_epochs, 0, 100_000)
        check_whole("topics", self.topics, 0, MAX_TOPICS)
        check_whole("topic_epochs", self.topic_epochs, 1, 100_000)
        check_real("delta", self.delta, -1, 1)
        check_real("margin", self.margin, 0, 2)
        check_real("focus", self.focus, 0, 100)
        check_flag("words_only", self.words_only)
        if self.scorer is not None:
            check_flag("scorer", self.scorer)
        check_flag("smooth", self.smooth)
        check_flag("independent_topics", self.independent_topics)


PRESETS = {
    "default": Settings(),
    # The paper uses "the default parameters of word2vec", which in 2014 were these.
    "chen2014": Settings(
        hs=True,
        window=5,
        sample=0,
        alpha=0.025,
        epochs=1,
        smooth=False,
        delta=0,
        margin=0.1,
        focus=0,
        scorer=False,
    ),
    # What the paper states, and otherwise the defaults of gensim, which it used.
    "twe2021": Settings(
        dim=400,
        window=5,
        negative=10,
        sample=1e-3,
        alpha=0.025,
        sense_epochs=0,
        scorer=False,
        topics=100,
        topic_epochs=5,
        independent_topics=True,
        fallback_weight=0,
    ),
}


def choose_settings(preset: str, overrides: dict[str, Any]) -> Settings:
    """The preset, with each setting that is given and not None in place of its own."""
    if preset not in PRESETS:
        raise SettingsError(f"There is no preset {preset!r}. Choose from: {', '.join(PRESETS)}.")
    # NumPy's numbers become Python's, which JSON can hold.
    given = {
        name: value.item() if isinstance(value, np.generic) else value
        for name, value in overrides.items()
        if value is not None
    }
    names = [field.name for field in fields(Settings)]
    if unknown := given.keys() - names:
        raise SettingsError(f"There is no setting {min(unknown)!r}. Choose from: {', '.join(names)}.")
    if given.get("negative"):
        if given.get("hs"):
            raise SettingsError("negative and hs are different objectives. Choose one.")
        given["hs"] = False
    if given.get("words_only"):
        if given.get("topics"):
            raise SettingsError("--words-only stops before topics are found. Leave out one of the two.")
        given["topics"] = 0
    return replace(PRESETS[preset], **given)


def check_needed(overrides: dict[str, Any], settings: Settings, has_labels: bool) -> None:
    """Refuses a setting whose stage will not run."""
    idle = {field.name: "--labelled" for field in fields(ExpertSettings) if not has_labels}
    if not settings.topics:
        idle |= dict.fromkeys(
            ("topic_epochs", "independent_topics", "top_topics", "topic_context"), "--topics"
        )
    for name, option in idle.items():
        if overrides.get(name) is not None:
            raise SettingsError(f"{name} has no effect without {option}. Add that, or leave it out.")
