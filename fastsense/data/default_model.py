"""Rebuilds the bundled model from `FASTSENSE_DATA`: `python -m fastsense.data.default_model [FOLDER]`."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import fastsense
from fastsense.common.parallel import thread_count
from fastsense.common.progress import Progress
from fastsense.datasets import data_path
from fastsense.errors import FastsenseError
from fastsense.inventory import bundled
from fastsense.model import Model
from fastsense.saving import DEFAULT_FOLDER
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.annotated.sources import read_labelled
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions
from fastsense.text.tokens import Tokens
from fastsense.wsd.scorer.training import Trainer

WORD_EPOCHS = 8


@contextmanager
def ingredients(progress: Progress) -> Iterator[tuple[Model, Tokens, Labelled]]:
    """Word vectors, the corpus that they are from, and the labelled text."""
    wikipedia = data_path("wikipedia")
    labelled = read_labelled([data_path("semcor3.0"), data_path("glosstag")], bundled())
    plain = fastsense.train(wikipedia, words_only=True, epochs=WORD_EPOCHS, progress=progress.shown)
    with TemporaryDirectory(prefix="fastsense-") as folder:
        corpus = encode_corpus(wikipedia, InputOptions(), Path(folder), thread_count(None), progress)
        yield plain, corpus.tokens, labelled


def build(folder: Path) -> None:
    progress = Progress(shown=True)
    with ingredients(progress) as (plain, tokens, labelled):
        counts = labelled.inventory.sense_counts
        scorer = Trainer.of(plain.words, tokens, labelled, counts, 1, thread_count(None), progress).train()
    Model.of_scorer(scorer, plain.history | {"labelled_instances": len(labelled)}).save(folder)


if __name__ == "__main__":
    try:
        build(Path(sys.argv[1]) if sys.argv[1:] else DEFAULT_FOLDER)
    except FastsenseError as error:
        raise SystemExit(str(error)) from None
