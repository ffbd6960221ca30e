"""Skip-gram's passes over the corpus, first for words and then jointly, which can stop and go on anywhere."""

from contextlib import suppress

import numpy as np

from fastsense.common.arrays import Arrays, Floats, Ids
from fastsense.common.progress import Advance
from fastsense.embedding.skipgram import SkipGram
from fastsense.training.labels import Labels
from fastsense.training.reading import Text
from fastsense.training.run import Run

STATE = "skipgram"
# Joint training refines finished word vectors, and at the full learning rate it would unsettle them.
JOINT_ALPHA_SHARE = 0.4


class _CheckpointIsDue(Exception):
    """Stops the threads, which then merge their own rows into the tables."""


class Passes:
    def __init__(self, run: Run, text: Text) -> None:
        settings, vocabulary = run.settings, text.vocabulary
        self.text, self.settings = text, settings
        self.checkpoints, self.progress = run.checkpoints, run.progress
        self.position = 0  # in chunks, from the start of the first pass
        # Per epoch, the summed loss and the pairs that it is summed over.
        self.losses = np.zeros((settings.epochs + settings.sense_epochs, 2))
        self.restored = saved = run.checkpoints.restored(STATE)
        initial: tuple[Floats, Floats | None] | None = None
        if saved:
            shape = len(vocabulary), settings.dim
            initial = (
                saved.read("word_inputs", np.float32, *shape),
                saved.read("word_outputs", np.float32, *shape),
            )
            self.position = int(saved.read_ids("position", np.int64, 1, below=2**62)[0])
            self.losses[:] = saved.read("losses", np.float64, *self.losses.shape)
        elif run.pretrained:
            initial = run.pretrained.starting_rows(vocabulary, settings.seed), None
        self.skipgram = SkipGram(vocabulary.counts, settings, run.threads, initial)
        self.epoch_chunks = self.skipgram.epoch_chunks(text.tokens)

    @property
    def word_tables(self) -> tuple[Floats, Floats]:
        return self.skipgram.word_inputs, self.skipgram.word_outputs

    @property
    def mean_losses(self) -> list[float]:
        return [loss / (pairs or 1) for loss, pairs in self.losses.tolist()]

    def train_words(self) -> None:
        with self.progress.stage("Word vectors", self.settings.epochs * len(self.text.tokens)) as advance:
            self._train(range(self.settings.epochs), self.settings.alpha, None, advance)

    def add_senses(self, labels: Labels, starting_rows: Floats) -> None:
        saved, outputs = self.restored, None
        if saved and self.position > self.settings.epochs * self.epoch_chunks:
            outputs = saved.read("sense_outputs", np.float32, *starting_rows.shape)
            starting_rows = saved.read("sense_inputs", np.float32, *starting_rows.shape)
        self.skipgram.add_senses(starting_rows, labels.counts)
        if outputs is not None:
            self.skipgram.sense_outputs[:] = outputs

    def train_jointly(self, labels: Labels) -> None:
        epochs = range(self.settings.epochs, len(self.losses))
        with self.progress.stage("Sense vectors", len(epochs) * len(self.text.tokens)) as advance:
            self._train(epochs, JOINT_ALPHA_SHARE * self.settings.alpha, labels.rows, advance)

    def finish(self) -> tuple[Floats, Floats]:
        """The input rows of the words and of the senses. The output rows are let go, to make room."""
        rows = self.skipgram.word_inputs, self.skipgram.sense_inputs
        del self.skipgram
        return rows

    def _train(self, epochs: range, alpha: float, senses: Ids | None, advance: Advance) -> None:
        def watch(done: int, loss: float | None = None) -> None:
            advance(done, loss)
            if done and self.checkpoints.due:
                raise _CheckpointIsDue

        skipgram, chunks = self.skipgram, self.epoch_chunks
        first, end = epochs.start * chunks, epochs.stop * chunks
        advance((min(self.position, end) - first) * len(self.text.tokens) // chunks)
        while self.position < end:
            epoch, before = self.position // chunks, skipgram.tally
            skipgram.position = self.position - first
            try:
                with suppress(_CheckpointIsDue):
                    skipgram.train(
                        self.text.tokens,
                        self.text.row_of_form,
                        watch,
                        senses=senses,
                        epochs=len(epochs),
                        alpha=alpha,
                        start=skipgram.position,
                        stop=(epoch + 1) * chunks - first,
                    )
            finally:
                self.position = first + skipgram.position
                self.losses[epoch] += (
                    skipgram.tally.loss - before.loss,
                    skipgram.tally.loss_pairs - before.loss_pairs,
                )
                self.checkpoints.offer(STATE, self._state)
            self.checkpoints.write_if_due()

    def _state(self) -> Arrays:
        tables = "word_inputs", "word_outputs", "sense_inputs", "sense_outputs"
        progress = {"position": np.array([self.position], np.int64), "losses": self.losses}
        return progress | {name: getattr(self.skipgram, name) for name in tables}
