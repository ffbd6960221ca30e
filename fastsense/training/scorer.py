"""Where a new model's scorer comes from: it is the bundled one, adapted, or is learned from labelled text."""

import logging

from fastsense.embedding.words import WordVectors
from fastsense.inventory import bundled
from fastsense.saving import load
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.tokens import Tokens
from fastsense.training.adapting import adapt_scorer
from fastsense.training.run import Run
from fastsense.training.sense_tables import LearnedSenses
from fastsense.training.settings import Settings
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.scorer.adaptation import with_uses

LEAST_INSTANCES = 100_000  # a scorer starts from nothing, and about half of SemCor is the least worth trying


def borrowed_scorer(run: Run) -> Scorer | None:
    """The bundled scorer, if the run is to have it. It knows WordNet 3.0 alone."""
    is_wanted = not run.settings.words_only and run.settings.scorer is not False
    return load().scorer if is_wanted and run.inventory.fingerprint == bundled().fingerprint else None


def adapted_copy(run: Run, tokens: Tokens, scorer: Scorer, taught: LearnedSenses | None) -> Scorer:
    """A scorer that has `taught` the senses has seen the whole corpus, and need not read it again."""
    if taught:
        return with_uses(scorer, taught.uses)
    return adapt_scorer(scorer, tokens, run.checkpoints, run.threads, run.progress)


def is_scorer_wanted(labelled: Labelled | None, settings: Settings) -> bool:
    """Whether a new one is to be learned. It warns if the labels are too few."""
    if not labelled or labelled.inventory.is_literal:
        return False
    if settings.scorer is None and len(labelled) < LEAST_INSTANCES:
        logging.getLogger("fastsense").warning(
            f"The {len(labelled):,} labels go to `--method experts` alone. "
            f"To train `best` anew takes {LEAST_INSTANCES:,}: add SemCor to --labelled."
        )
        return False
    return settings.scorer is not False


def learn_scorer(run: Run, tokens: Tokens, words: WordVectors) -> Scorer:
    from fastsense.wsd.scorer.training import Trainer  # SciPy is slow to import

    def learn() -> Scorer:
        assert run.labelled
        counts, seed = run.labelled.inventory.sense_counts, run.settings.seed
        return Trainer.of(
            words, tokens, run.labelled, counts, seed, run.threads, run.progress, run.checkpoints
        ).train()

    return run.checkpoints.stage("scorer", learn, lambda saved: Scorer.read(saved, run.inventory))
