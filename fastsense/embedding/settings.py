"""The settings of skip-gram, and their limits."""

from dataclasses import dataclass
from numbers import Real

from fastsense.common.checks import check_flag, check_whole, is_number
from fastsense.errors import SettingsError

WHOLE_NUMBER_RANGES = {
    "dim": (1, 10_000),
    "window": (1, 1_000),
    "negative": (0, 1_000),
    "epochs": (1, 100_000),
    "seed": (0, 2**63 - 1),
}
MAX_ALPHA = 10


@dataclass(frozen=True)
class SkipGramSettings:
    """These mean what they mean in word2vec."""

    dim: int = 200
    window: int = 5  # each token looks a random 1 to `window` tokens to either side, within its sentence
    negative: int = 5  # the weight of noise for each pair; not used with `hs`
    hs: bool = False  # hierarchical softmax in place of negative sampling
    sample: float = 1e-3  # words above about this share of the corpus are thinned out; 0 keeps all
    epochs: int = 5
    alpha: float = 0.025  # the first learning rate, which falls linearly to nearly zero
    seed: int = 1

    def __post_init__(self) -> None:
        for name, (least, most) in WHOLE_NUMBER_RANGES.items():
            check_whole(name, getattr(self, name), least, most)
        check_flag("hs", self.hs)
        if not (is_number(self.sample, Real) and 0 <= self.sample < 1):
            raise SettingsError(f"sample must be at least 0 (off) and below 1, not {self.sample!r}.")
        if not (is_number(self.alpha, Real) and 0 < self.alpha <= MAX_ALPHA):
            raise SettingsError(f"alpha must be above 0 and at most {MAX_ALPHA}, not {self.alpha!r}.")
        if self.negative == 0 and not self.hs:
            raise SettingsError("negative=0 leaves nothing to learn from. Use 1 or more, or choose hs.")
