"""Online LDA (Hoffman, Blei and Bach 2010) on samples of the documents, and each document's topic."""

import math
from typing import Any

import numpy as np

from fastsense.common.arrays import ArrayFolder, Arrays, Counts, Ids, Offsets, places_in
from fastsense.common.parallel import ordered_map
from fastsense.common.progress import SILENT, Progress
from fastsense.common.resuming import FORGETFUL, Keeper, Steps, random_arrays, read_random
from fastsense.embedding.words import Vocabulary
from fastsense.errors import TrainingError
from fastsense.text.function_words import FUNCTION_WORDS
from fastsense.text.tokens import Tokens
from fastsense.topics.model import TopicModel

LEAST_DOCUMENTS = 10  # a topic with fewer gets no vectors
LDA_WORDS = 10_000
LEAST_LETTERS = 3
SAMPLE_TOKENS = 512  # drawn from a longer document each time that it is visited
BATCH_DOCUMENTS = 256
# One pass over the documents, but within these many batches.
LEAST_BATCHES = 40
MOST_BATCHES = 1000
ASSIGNMENT_TOKENS = 2048
ASSIGNMENT_STEPS = 10
ASSIGNMENT_DOCUMENTS = 512  # in one native call
# With scikit-learn's gentler steps, a third of the topics are still empty after so few batches.
SOLVER = {"learning_offset": 1.0, "learning_decay": 0.5, "mean_change_tol": 0.01}
SOLVER_TABLES = "components_", "exp_dirichlet_component_"


def document_bounds(tokens: Tokens) -> Offsets:
    """Where each document's tokens start, and where the last one's end."""
    bounds: Offsets = tokens.sentence_starts[tokens.document_starts]
    return bounds


def check_documents(tokens: Tokens, topics: int) -> None:
    documents = np.count_nonzero(np.diff(tokens.document_starts))
    if documents < topics * LEAST_DOCUMENTS:
        raise TrainingError(
            f"{topics:,} topics need at least {topics * LEAST_DOCUMENTS:,} documents, but the corpus has "
            f"{documents:,}.\nSplit plain text with --documents line or paragraph, or lower --topics."
        )


def telling_words(vocabulary: Vocabulary) -> Ids:
    """The rows of the most frequent words that can tell a topic."""
    from sklearn.feature_extraction.text import ENGLISH_STOP_WORDS

    stop_words = FUNCTION_WORDS | ENGLISH_STOP_WORDS
    frequent = vocabulary.strings.take(np.arange(min(len(vocabulary), 2 * LDA_WORDS)))
    rows = [
        row
        for row, word in enumerate(frequent)
        if word[:1].isalpha() and len(word.encode()) >= LEAST_LETTERS and word.lower() not in stop_words
    ]
    if not rows:
        raise TrainingError("The corpus has no content words to find topics by. Leave out --topics.")
    return np.array(rows[:LDA_WORDS], np.int32)


def fit_topics(
    tokens: Tokens,
    row_of_form: Ids,
    words: Ids,
    topics: int,
    seed: int,
    progress: Progress,
    keeper: Keeper = FORGETFUL,
) -> TopicModel:
    """LDA over `words`, which are ascending rows of the vocabulary. One batch is in memory at a time."""
    from sklearn.decomposition import LatentDirichletAllocation
    from threadpoolctl import threadpool_limits

    random = np.random.default_rng(seed)
    bounds, word_of_form = document_bounds(tokens), places_in(words, row_of_form)
    documents = np.flatnonzero(np.diff(bounds))
    size = min(BATCH_DOCUMENTS, len(documents))
    batches = min(max(math.ceil(len(documents) / size), LEAST_BATCHES), MOST_BATCHES)
    drawn = random.choice(documents, min(len(documents), batches * size), replace=False)
    lda = LatentDirichletAllocation(
        topics,
        total_samples=len(documents),
        batch_size=size,
        random_state=int(random.integers(2**32)),
        **SOLVER,
    )
    steps = Steps(keeper, "solver", lambda: _solver_state(lda), random)
    if steps.saved:
        _restore_solver(lda, steps.saved, len(words), steps.done)
    # The products are too small to gain from the threads of BLAS.
    with threadpool_limits(1), progress.stage("Topics", batches * size, "documents") as advance:
        advance(steps.units)
        for batch in steps.left(np.resize(drawn, (batches, size))):
            with steps.step(size):
                owners, positions = _sample(bounds[batch], bounds[batch + 1], random)
                lda.partial_fit(_bags(owners, word_of_form[tokens.ids[positions]], (size, len(words))))
            advance(size)
    counts = np.ascontiguousarray(lda.components_.T, np.float32)
    return TopicModel(words, counts / counts.sum(axis=1, keepdims=True), counts.sum(axis=0) / counts.sum())


def _solver_state(lda: Any) -> Arrays:
    drawn = random_arrays(lda.random_state_.get_state(legacy=False), "solver_random")
    return {**drawn, **{name: getattr(lda, name) for name in SOLVER_TABLES}}


def _restore_solver(lda: Any, saved: ArrayFolder, words: int, batches: int) -> None:
    lda.partial_fit(np.zeros((1, words), np.float32))  # makes the attributes
    for name in SOLVER_TABLES:
        setattr(lda, name, saved.read(name, np.float32, lda.n_components, words).copy())
    lda.random_state_.set_state(read_random(saved, "solver_random"))
    lda.n_batch_iter_ = 1 + batches


def _sample(starts: Offsets, ends: Offsets, random: np.random.Generator) -> tuple[Offsets, Offsets]:
    """The document and position of sampled tokens: one from each of a document's equal stretches."""
    sizes = np.minimum(ends - starts, SAMPLE_TOKENS)
    owners = np.repeat(np.arange(len(starts)), sizes)
    stretches = np.arange(len(owners)) - (np.cumsum(sizes) - sizes)[owners]
    lengths = (ends - starts)[owners]
    return owners, starts[owners] + (stretches * lengths + random.integers(lengths)) // sizes[owners]


def _bags(owners: Offsets, words: Ids, shape: tuple[int, int]) -> Any:
    from scipy.sparse import csr_matrix

    known = words >= 0
    return csr_matrix((np.ones(known.sum(), np.float32), (owners[known], words[known])), shape)


def document_counts(document_topics: Ids, topics: int) -> Counts:
    return np.bincount(document_topics + 1, minlength=topics + 1)[1:]


def assign_documents(
    model: TopicModel,
    tokens: Tokens,
    row_of_form: Ids,
    threads: int,
    progress: Progress = SILENT,
    keeper: Keeper = FORGETFUL,
) -> Ids:
    """Each document's most probable topic, or -1 if it has no word that LDA used."""
    bounds, word_of_form = document_bounds(tokens), places_in(model.words, row_of_form)

    def assign(first: int) -> Ids:
        starts = bounds[first : first + ASSIGNMENT_DOCUMENTS + 1]
        topics, _ = model.largest(word_of_form, tokens.ids, starts, 1, ASSIGNMENT_STEPS, ASSIGNMENT_TOKENS)
        return topics[:, 0]

    chosen = np.full(len(bounds) - 1, -1, np.int32)
    steps = Steps(keeper, "documents", lambda: {"chosen": chosen})
    if steps.saved:
        chosen[:] = steps.saved.read_ids("chosen", np.int32, len(chosen), below=len(model), optional=True)
    with progress.stage("Topics of documents", len(chosen), "documents") as advance:
        advance(steps.units)
        for topics in ordered_map(assign, steps.left(range(0, len(chosen), ASSIGNMENT_DOCUMENTS)), threads):
            with steps.step(len(topics)):
                chosen[steps.units : steps.units + len(topics)] = topics
            advance(len(topics))
    return chosen
