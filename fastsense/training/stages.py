"""The stages of a run, in order. Each has a module of its own."""

from dataclasses import asdict, replace
from typing import Any

from fastsense.embedding.senses import SenseVectors
from fastsense.embedding.words import WordVectors
from fastsense.model import Model
from fastsense.text.sources import InputOptions, Source
from fastsense.training import twe
from fastsense.training.reading import Text, read_text
from fastsense.training.run import Run
from fastsense.training.scorer import adapted_copy, borrowed_scorer, is_scorer_wanted, learn_scorer
from fastsense.training.sense_tables import from_glosses, with_learned
from fastsense.training.terms import learn_terms, suits_experts
from fastsense.training.vectors import Learned, learn_vectors
from fastsense.version import VERSION
from fastsense.wsd.experts.training import Examples
from fastsense.wsd.terms.vectors import TermVectors


def train_model(run: Run, source: Source, options: InputOptions) -> Model:
    settings, labelled = run.settings, run.labelled
    # What can fail on the user's input comes before the long work.
    if run.client is not None:
        twe.check_client(run.client, settings)
    text = read_text(run, source, options)
    found = twe.kept_topics(run, text) if settings.topics else None
    examples = Examples.of(labelled, settings.syntax) if labelled and suits_experts(labelled) else None
    has_own_scorer = is_scorer_wanted(labelled, settings)

    scorer = borrowed_scorer(run)
    learned = learn_vectors(run, text, scorer, found)
    words, topics = learned.words, learned.topics
    if run.pretrained:
        words = run.pretrained.added_to(words, text.cased)
        topics = topics and replace(topics, vocabulary=words.vocabulary)
    senses = None if settings.words_only else _sense_vectors(run, text, words, learned)
    if has_own_scorer:
        scorer = learn_scorer(run, text.tokens, words)
    elif scorer:
        scorer = adapted_copy(run, text.tokens, scorer, learned.senses)
    model = Model(words, senses, run.inventory, _history(run, text, learned), topics=topics, scorer=scorer)
    return twe.with_experts(run, model, examples) if examples else model


def _sense_vectors(run: Run, text: Text, words: WordVectors, learned: Learned) -> SenseVectors:
    settings, inventory = run.settings, run.inventory
    if inventory.is_literal:
        return run.checkpoints.stage(
            "terms",
            lambda: learn_terms(
                words,
                inventory,
                text.tokens,
                run.labelled,
                settings,
                run.threads,
                run.progress,
                run.checkpoints,
            ),
            lambda saved: TermVectors.read(saved, words, inventory),
        )
    senses = from_glosses(words, inventory, settings, run.threads)
    return with_learned(senses, learned.senses, settings) if learned.senses else senses


def _history(run: Run, text: Text, learned: Learned) -> dict[str, Any]:
    history: dict[str, Any] = {"starting_vectors": run.pretrained.checksum} if run.pretrained else {}
    history.update(
        fastsense=VERSION,
        settings=asdict(run.settings),
        threads=run.threads,
        documents=len(text.tokens.document_starts) - 1,
        tokens=len(text.tokens),
        word_losses=learned.losses[: run.settings.epochs],
    )
    if learned.senses:
        history["labelled_tokens"] = int(learned.senses.counts.sum())
        history["sense_losses"] = learned.losses[run.settings.epochs :]
    return history
