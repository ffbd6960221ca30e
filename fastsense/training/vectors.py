"""Chen, Liu and Sun's three stages: word vectors, senses labelled by a teacher, and joint training.

The topics' vectors are learned here too, since they start from skip-gram's output rows.
"""

from dataclasses import dataclass
from typing import Self

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays
from fastsense.embedding.words import WordVectors
from fastsense.topics.topics import Topics
from fastsense.training import twe
from fastsense.training.labels import Labels, label_corpus, scorer_teacher, substitution_teacher
from fastsense.training.passes import Passes
from fastsense.training.reading import Text
from fastsense.training.run import Run
from fastsense.training.sense_tables import LearnedSenses, from_glosses, starting_rows
from fastsense.wsd.scorer import Scorer
from fastsense.wsd.substitution import Substitution


@dataclass(frozen=True, eq=False)
class Learned:
    words: WordVectors
    losses: list[float]  # the mean of each epoch, the joint ones last
    senses: LearnedSenses | None
    topics: Topics | None

    @classmethod
    def read(cls, folder: ArrayFolder, run: Run, text: Text) -> Self:
        rows = folder.read("word_rows", np.float32, len(text.vocabulary), run.settings.dim)
        words = WordVectors(text.vocabulary, rows)
        return cls(
            words,
            folder.read("losses", np.float64, None).tolist(),
            LearnedSenses.read(folder, run.inventory, words.dim) if _trains_jointly(run) else None,
            Topics.read(folder, words) if run.settings.topics else None,
        )

    def arrays(self) -> Arrays:
        arrays = {"word_rows": self.words.vectors, "losses": np.array(self.losses)}
        for part in self.senses, self.topics:
            arrays.update(part.arrays() if part else {})
        return arrays


def learn_vectors(run: Run, text: Text, scorer: Scorer | None, found: twe.FoundTopics | None) -> Learned:
    """The teacher is `scorer`, or without one S2C."""
    return run.checkpoints.stage(
        "vectors", lambda: _learn(run, text, scorer, found), lambda saved: Learned.read(saved, run, text)
    )


def _trains_jointly(run: Run) -> bool:
    return bool(run.settings.sense_epochs) and not run.settings.words_only and not run.inventory.is_literal


def _learn(run: Run, text: Text, scorer: Scorer | None, found: twe.FoundTopics | None) -> Learned:
    passes, labels = Passes(run, text), None
    passes.train_words()
    if _trains_jointly(run):
        labels = _start_senses(run, text, passes, scorer)
        passes.train_jointly(labels)
    topics = found and twe.kept_topic_vectors(run, text, found, passes.word_tables)
    run.checkpoints.wind_up()
    word_rows, sense_rows = passes.finish()
    words = WordVectors(text.vocabulary, np.ascontiguousarray(word_rows))
    senses = LearnedSenses(labels.senses, labels.counts, sense_rows, labels.uses) if labels else None
    return Learned(words, passes.mean_losses, senses, topics)


def _start_senses(run: Run, text: Text, passes: Passes, scorer: Scorer | None) -> Labels:
    """Labels the corpus, and gives each sense that was found rows to train, started from its gloss."""
    words, forms = WordVectors(text.vocabulary, passes.word_tables[0]), text.tokens.forms
    glosses = from_glosses(words, run.inventory, run.settings, run.threads)
    teacher = (
        scorer_teacher(scorer, forms)
        if scorer
        else substitution_teacher(Substitution(words, glosses, backoff=False), forms)
    )
    labels = label_corpus(run, text.tokens, teacher)
    passes.add_senses(labels, starting_rows(glosses, labels.senses, run.settings))
    return labels
