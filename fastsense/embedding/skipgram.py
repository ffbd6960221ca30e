"""Skip-gram for words and senses. docs/kernel.md explains how it works."""

import math
from concurrent.futures import FIRST_EXCEPTION, ThreadPoolExecutor, wait
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastsense._native import skipgram as native
from fastsense.common.arrays import Counts, Floats, Ids
from fastsense.common.parallel import thread_count
from fastsense.common.progress import Advance
from fastsense.embedding.plan import Plan, epoch_chunks
from fastsense.embedding.settings import SkipGramSettings
from fastsense.embedding.weights import Weights, table_bytes
from fastsense.errors import TrainingError
from fastsense.text.tokens import Tokens

__all__ = ["SkipGram", "SkipGramSettings", "Tally", "table_bytes"]

POLL_SECONDS = 0.1
# Healthy training stays orders of magnitude below both, and divergence passes them long before it overflows.
MAX_LOSS = 1e4
MAX_WEIGHT = 1e4


class Tally(NamedTuple):
    """Work done. Mirrors fs_tally in csrc/embedding/skipgram.h."""

    tokens: float = 0  # read, whether or not they were kept
    pairs: float = 0  # of an input and the word or sense that it predicts
    multiply_adds: float = 0
    shared_writes: float = 0  # of rows that other threads may write too
    loss: float = 0
    loss_pairs: float = 0  # the sample of pairs over which `loss` is summed

    @property
    def mean_loss(self) -> float:
        return self.loss / self.loss_pairs if self.loss_pairs else 0.0


class SkipGram:
    """Input and output vectors, and their training. Under `hs`, outputs are a Huffman tree's inner nodes."""

    def __init__(
        self,
        counts: Counts,
        settings: SkipGramSettings,
        threads: int,
        initial: tuple[Floats, Floats | None] | None = None,
    ) -> None:
        """`counts` is per word, descending. `initial` holds the input and output vectors to start from."""
        if not len(counts):
            raise TrainingError("There are no words to train. Give more text, or lower min_count.")
        self.settings = settings
        self.threads = thread_count(threads)
        self.position = 0  # the chunks that the last `train` had finished when it returned or was interrupted
        self.tally = Tally()  # of all training so far
        self._words = Weights(counts, settings, self.threads, *(initial or ()))
        self._senses = Weights(counts[:0], settings, 1)

    def add_senses(self, initial: Floats, counts: Counts) -> None:
        """Gives each sense an input row, started from `initial`, and an output row. `counts` descends."""
        self._senses = Weights(counts, self.settings, self.threads, initial)

    @property
    def word_inputs(self) -> Floats:
        return self._words.inputs[:, : self.settings.dim]

    @property
    def word_outputs(self) -> Floats:
        return self._words.outputs[:, : self.settings.dim]

    @property
    def sense_inputs(self) -> Floats:
        return self._senses.inputs[:, : self.settings.dim]

    @property
    def sense_outputs(self) -> Floats:
        return self._senses.outputs[:, : self.settings.dim]

    def epoch_chunks(self, tokens: Tokens) -> int:
        """How many positions one epoch spans."""
        return epoch_chunks(self.settings, len(tokens))

    def train(
        self,
        tokens: Tokens,
        row_of_form: Ids,
        advance: Advance,
        *,
        senses: Ids | None = None,
        epochs: int | None = None,
        alpha: float | None = None,
        start: int = 0,
        stop: int | None = None,
    ) -> list[float]:
        """Trains, and returns the mean loss of a pair in each epoch that it worked on.

        `row_of_form` gives each form's word and `senses` each token's sense, or -1. `epochs` and `alpha`
        override the settings. `advance` is told of every token read, once an epoch. `start` and `stop` pick
        a part of the run, in chunks from its beginning; on one thread the parts add up to the whole, exactly.
        """
        settings = replace(
            self.settings,
            epochs=self.settings.epochs if epochs is None else epochs,
            alpha=self.settings.alpha if alpha is None else alpha,
        )
        if senses is not None and not len(self._senses.counts):
            if senses.max(initial=-1) >= 0:
                raise ValueError("call add_senses before training senses")
            senses = None
        if start < 0:
            raise ValueError("start must not be negative")
        tables = [self._words] if senses is None else [self._words, self._senses]
        plan = Plan(settings, tables, tokens, row_of_form, senses, self.threads)
        job = native.Job(plan)
        end = settings.epochs * plan.epoch_chunks
        stop = end if stop is None else min(stop, end)
        self.position = start
        losses = []
        while self.position < stop:
            epoch_end = (self.position // plan.epoch_chunks + 1) * plan.epoch_chunks
            job.assign(self.position, min(stop, epoch_end))
            losses.append(self._run(job, plan, advance))
        if not all(table.all_below(MAX_WEIGHT) for table in tables):
            raise _diverged(settings)
        return losses

    def _run(self, job: native.Job, plan: Plan, advance: Advance) -> float:
        """Watches the threads work. They stay in C, so this one is free for signals and progress."""
        tallies = np.zeros((plan.threads, len(Tally._fields)))
        reported = 0
        pool = ThreadPoolExecutor(len(tallies))
        try:
            working = {pool.submit(job.work, tally) for tally in tallies}
            while working:
                finished, working = wait(working, POLL_SECONDS, FIRST_EXCEPTION)
                for future in finished:
                    future.result()
                tally = Tally(*tallies.sum(axis=0).tolist())
                if math.isnan(tally.loss) or tally.mean_loss > MAX_LOSS:
                    raise _diverged(plan.settings)
                advance(int(tally.tokens) - reported, tally.mean_loss)
                reported = int(tally.tokens)
            return tally.mean_loss
        finally:
            job.stop()
            pool.shutdown()
            self.position = job.position
            self.tally = Tally(*(tallies.sum(axis=0) + self.tally).tolist())


def _diverged(settings: SkipGramSettings) -> TrainingError:
    return TrainingError(f"Training diverged with alpha={settings.alpha:g}. Lower alpha.")
