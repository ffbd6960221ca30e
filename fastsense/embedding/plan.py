"""What the kernel needs for one training run: how work is cut, and what is sampled."""

import numpy as np
from numpy.typing import NDArray

from fastsense import isa
from fastsense._native import skipgram as native
from fastsense.common.arrays import Ids
from fastsense.embedding.settings import SkipGramSettings
from fastsense.embedding.sharing import plan_sharing
from fastsense.embedding.weights import Weights
from fastsense.text.tokens import Tokens

CHUNK_TOKENS = 8192
CHUNK_MULTIPLY_ADDS = 1e9  # costly settings get shorter chunks, so that Ctrl-C never waits long
TYPICAL_PATH_LENGTH = 16
NOISE_POWER = 0.75
NOISE_LOAD = 20.0  # the pairs that share one draw of noise; word2vec draws for each pair
MAX_ROW_STEP = 1.5

# Threads that each see a large share of an epoch at once would learn little from one another.
MIN_THREAD_CHUNKS = 4


class Plan:
    def __init__(
        self,
        settings: SkipGramSettings,
        tables: list[Weights],
        tokens: Tokens,
        row_of_form: Ids,
        senses: Ids | None,
        threads: int,
    ) -> None:
        """`tables` holds the words' weights, and then the senses' if `senses` is given."""
        if row_of_form.max(initial=-1) >= len(tables[0].counts):
            raise ValueError("row_of_form points outside the vocabulary")
        if senses is not None and len(senses) != len(tokens):
            raise ValueError("senses must have one item a token")
        if len(tokens.sentence_starts) < 1 + bool(len(tokens)):
            raise ValueError("the tokens have no sentences")
        self.settings, self.tables = settings, tables
        self.tokens, self.row_of_form, self.senses = tokens, row_of_form, senses
        self.isa = isa.active()
        # Training with senses follows training without, and should not repeat its random draws.
        self.seed = 2 * int(settings.seed) + (senses is not None)
        self.epoch_chunks = epoch_chunks(settings, len(tokens))
        # The learning rate falls by the chunk, so all are equally long.
        self.chunk_tokens = -(-len(tokens) // max(1, self.epoch_chunks))
        chances = keep_chances(tables[0].counts, settings.sample)
        self.keep = (chances[: np.count_nonzero(chances < 1) + 1] * (2**32 - 1)).astype(np.uint32)
        counts = np.concatenate([table.counts for table in tables])
        noise = counts**NOISE_POWER
        self.noise = None if settings.hs else native.alias_table(noise)
        sharers = safe_sharers(settings, noise.max() / noise.sum())
        self.run_items = max(1, int(sharers))
        self.noise_load = max(1, NOISE_LOAD * min(1, sharers))
        self.threads = max(1, min(threads, self.epoch_chunks // MIN_THREAD_CHUNKS))
        self.sharing = plan_sharing(tables, chances, len(tokens), self.threads, settings.hs)


def epoch_chunks(settings: SkipGramSettings, token_count: int) -> int:
    outputs = TYPICAL_PATH_LENGTH if settings.hs else settings.negative + 1
    token_cost = 3 * settings.dim * (settings.window + 1) * outputs
    return -(-token_count // min(CHUNK_TOKENS, max(2, int(CHUNK_MULTIPLY_ADDS / token_cost))))


def safe_sharers(settings: SkipGramSettings, top_noise_share: float) -> float:
    """How many items may share a block. In a tiny vocabulary one row fills it, and all its steps add up."""
    item_step = settings.alpha * (settings.window + 1) * settings.negative * top_noise_share
    return MAX_ROW_STEP / max(item_step, 1e-3)


def keep_chances(counts: NDArray[np.float64], sample: float) -> NDArray[np.float64]:
    """The chance that a token of each word survives subsampling, as word2vec's code has it."""
    if not sample:
        return np.ones(len(counts))
    rarity = float(sample) * counts.sum() / counts
    chances: NDArray[np.float64] = np.minimum(np.sqrt(rarity) + rarity, 1)
    return chances
