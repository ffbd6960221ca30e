"""What the kernel needs for one training run: how work is cut, what is sampled, and what threads share."""

import numpy as np
from numpy.typing import NDArray

from fastsense import isa
from fastsense._native import skipgram as native
from fastsense.arrays import Ids
from fastsense.embedding.settings import SkipGramSettings
from fastsense.embedding.weights import Weights
from fastsense.text.tokens import Tokens

CHUNK_TOKENS = 8192
CHUNK_MULTIPLY_ADDS = 1e9  # costly settings get shorter chunks, so that Ctrl-C never waits long
TYPICAL_PATH_LENGTH = 16
NOISE_POWER = 0.75
NOISE_LOAD = 20.0  # the pairs that share one draw of noise; word2vec draws for each pair
MAX_ROW_STEP = 1.5

# See csrc/embedding/rows.h. More hot rows cost more to merge than they save.
HOT_ROWS = 64
HOT_TREE_NODES = 256
MERGE_ITEMS = 2048
MIN_THREAD_CHUNKS = (
    4  # threads that each see a large share of an epoch at once would learn little from another
)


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
        self.chunk_tokens = chunk_tokens(settings)
        self.epoch_chunks = epoch_chunks(settings, len(tokens))
        self.keep = (keep_chances(tables[0].counts, settings.sample) * (2**32 - 1)).astype(np.uint32)
        counts = np.concatenate([table.counts for table in tables])
        noise = counts**NOISE_POWER
        self.noise = None if settings.hs else native.alias_table(noise)
        sharers = safe_sharers(settings, noise.max() / noise.sum())
        self.run_items = max(1, int(sharers))
        self.noise_load = max(1, NOISE_LOAD * min(1, sharers))
        self.threads = max(1, min(threads, self.epoch_chunks // MIN_THREAD_CHUNKS))
        self.hot_inputs = HOT_ROWS if self.threads > 1 else 0
        self.hot_outputs = HOT_TREE_NODES if settings.hs and self.threads > 1 else self.hot_inputs
        self.merge_items = MERGE_ITEMS


def chunk_tokens(settings: SkipGramSettings) -> int:
    outputs = TYPICAL_PATH_LENGTH if settings.hs else settings.negative + 1
    token_cost = 3 * settings.dim * (settings.window + 1) * outputs
    return min(CHUNK_TOKENS, max(2, int(CHUNK_MULTIPLY_ADDS / token_cost)))


def epoch_chunks(settings: SkipGramSettings, token_count: int) -> int:
    return -(-token_count // chunk_tokens(settings))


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
