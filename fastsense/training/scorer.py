"""The stage that learns a shared scorer from labelled text."""

import logging

from fastsense.embedding.words import WordVectors
from fastsense.progress import Progress
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.tokens import Tokens
from fastsense.training.checkpoints import Checkpoints
from fastsense.training.settings import Settings
from fastsense.wsd.scorer import Scorer

LEAST_INSTANCES = 100_000  # a scorer starts from nothing, and about half of SemCor is the least worth trying


def is_scorer_wanted(labelled: Labelled, settings: Settings) -> bool:
    if settings.scorer is None and len(labelled) < LEAST_INSTANCES:
        logging.getLogger("fastsense").warning(
            f"The {len(labelled):,} labels go to `--method experts` alone. "
            f"To train `best` anew takes {LEAST_INSTANCES:,}: add SemCor to --labelled."
        )
        return False
    return settings.scorer is not False


def learn_scorer(
    words: WordVectors,
    tokens: Tokens,
    labelled: Labelled,
    seed: int,
    checkpoints: Checkpoints,
    threads: int,
    progress: Progress,
) -> Scorer:
    from fastsense.wsd.scorer.training import Trainer  # SciPy is slow to import

    counts = labelled.inventory.sense_counts
    return checkpoints.stage(
        "scorer",
        lambda: Trainer.of(words, tokens, labelled, counts, seed, threads, progress).train(),
        lambda saved: Scorer.read(saved, labelled.inventory),
    )
