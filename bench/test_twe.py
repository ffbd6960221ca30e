"""Topics, topical vectors, experts and tagging with them, each beside the usual tools."""

import multiprocessing
import warnings
from collections import defaultdict
from itertools import pairwise

import numpy as np
import pytest
from gensim.matutils import Sparse2Corpus
from gensim.models import LdaMulticore, Word2Vec
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.feature_extraction import DictVectorizer
from sklearn.svm import LinearSVC

import fastsense
from bench import processes
from bench.lesk import race_lesk
from bench.topics import read_corpus
from fastsense.common.arrays import places_in
from fastsense.common.progress import SILENT
from fastsense.datasets import data_path
from fastsense.inventory import bundled
from fastsense.text.annotated.sources import read_labelled
from fastsense.text.tokens import Tag
from fastsense.topics import lda
from fastsense.training import twe
from fastsense.training.settings import choose_settings
from fastsense.wsd.experts import training
from fastsense.wsd.experts.context import Contexts
from fastsense.wsd.experts.features import Targets
from tests.wsd.experts.collocations import COLLOCATIONS

THREADS = 2
# One epoch, not the preset's five. That makes LDA, where we gain least, a larger part of the whole.
BRIEF = {"epochs": 1, "topic_epochs": 1}
SETTINGS = choose_settings("twe2021", BRIEF)


@pytest.fixture(scope="module")
def shards(wikipedia):
    """Ten million words, which are 11.7 million tokens."""
    return sorted(wikipedia.iterdir())[:2]


@pytest.fixture(scope="module")
def model_path(shards, tmp_path_factory):
    path = tmp_path_factory.mktemp("twe") / "model"
    fastsense.train(shards, path, preset="twe2021", labelled=data_path("semcor3.0"), **BRIEF)
    return path


def coherence(bags, topic_words):
    """The mean NPMI, by documents, of the pairs among each topic's ten most probable words."""
    present, pairs, scores = (bags > 0).astype(float).tocsc(), np.triu_indices(10, 1), []
    for row in topic_words:
        columns = present[:, np.argsort(-row)[:10]].toarray()
        joint = columns.T @ columns / len(columns) + 1e-12
        scores.append(
            np.mean(
                np.log(joint / np.outer(joint.diagonal(), joint.diagonal()))[pairs] / -np.log(joint[pairs])
            )
        )
    return np.mean(scores)


def gensim_vectors(path):
    shared = {
        name: getattr(SETTINGS, name) for name in ("window", "negative", "sample", "alpha", "min_count")
    }
    return len(
        Word2Vec(corpus_file=str(path), sg=1, vector_size=SETTINGS.dim, epochs=1, workers=1, **shared).wv
    )


def test_topics_and_vectors_beside_gensim(race, report, shards, tmp_path):
    """Both start from tokens in memory, and use the same words for LDA and the same skip-gram settings.

    gensim's LDA has the paper's settings. It is given its bags of words ready made, and each topic's Word2Vec
    runs in a process of its own, largest first, which is quicker than sharing one topic between threads.
    """
    tokens, vocabulary, row_of_form = read_corpus(shards, tmp_path, SETTINGS, THREADS)
    words, bounds = lda.telling_words(vocabulary), lda.document_bounds(tokens)
    columns = places_in(words, row_of_form)[tokens.ids]
    owners = np.repeat(np.arange(len(bounds) - 1), np.diff(bounds))[columns >= 0]
    bags = sparse.csr_matrix((np.ones(len(owners)), (owners, columns[columns >= 0])))
    listed_bags = list(Sparse2Corpus(bags, documents_columns=False))
    spelt = np.array(list(tokens.forms.lowered), object)
    lines = [" ".join(spelt[tokens.ids[start:end]]) + "\n" for start, end in pairwise(tokens.sentence_starts)]
    texts = ["".join(lines[first:end]) for first, end in pairwise(tokens.document_starts)]
    found = {}

    def ours():
        model, chosen = twe.find_topics(tokens, vocabulary, row_of_form, SETTINGS, THREADS, SILENT)
        partition = twe.partition_corpus(tokens, row_of_form, chosen, SETTINGS, None)
        sizes = np.diff(twe.learn_topics(vocabulary, model, partition, THREADS, SILENT).vectors.starts)
        found[""] = model.word_topics.T * vocabulary.counts[words], sizes[sizes > 0]

    def peer():
        model = LdaMulticore(listed_bags, SETTINGS.topics, workers=THREADS, iterations=1000, random_state=1)
        chosen = model.inference(listed_bags)[0].argmax(axis=1)
        paths = []
        for topic in np.flatnonzero(np.bincount(chosen) >= lda.LEAST_DOCUMENTS):
            paths.append(tmp_path / f"{topic}.txt")
            paths[-1].write_text("".join(texts[at] for at in np.flatnonzero(chosen == topic)), "utf-8")
        paths.sort(key=lambda path: -path.stat().st_size)
        with multiprocessing.get_context("fork").Pool(THREADS) as pool:
            found["gensim_"] = model.get_topics(), pool.map(gensim_vectors, paths, chunksize=1)

    race(ours, peer, rounds=1)
    for name, (topic_words, sizes) in found.items():
        figures = {"npmi": coherence(bags, topic_words), "topics": len(sizes), "vectors": sum(sizes)}
        report(**{name + figure: value for figure, value in figures.items()})


def dictionary_features(labelled):
    """The features of the experts, as one would write them in Python."""
    analysis, tokens = labelled.analysis, labelled.analysis.tokens
    spelt, tags, widths = (
        tokens.forms.lowered.take(tokens.ids),
        analysis.tags.tolist(),
        analysis.widths.tolist(),
    )
    names, lemmas = list(labelled.inventory.lemmas), labelled.inventory.entry_lemmas.tolist()
    words = [
        names[lemmas[entry]] if entry >= 0 else form
        for entry, form in zip(analysis.entries.tolist(), spelt, strict=True)
    ]
    starts, firsts = tokens.sentence_starts.tolist(), set(tokens.document_starts.tolist())
    targets = Targets.at(tokens, labelled.positions)
    for position, sentence in zip(targets.positions.tolist(), targets.sentences.tolist(), strict=True):
        near = {offset: position + offset + (widths[position] - 1) * (offset > 0) for offset in range(-3, 4)}
        near = {offset: at for offset, at in near.items() if starts[sentence] <= at < starts[sentence + 1]}
        features = {
            f"tag{offset}={tags[near[offset]] if offset in near else ''}": 1 for offset in range(-3, 4)
        }
        features[f"form={spelt[position]}"] = 1
        for first, last in COLLOCATIONS:
            parts = (
                spelt[near[offset]] if offset in near else "" for offset in range(first, last + 1) if offset
            )
            features[f"{first},{last}={' '.join(parts)}"] = 1
        around = range(
            starts[sentence - (sentence not in firsts)], starts[sentence + 1 + (sentence + 1 not in firsts)]
        )
        yield features | {words[at]: 1 for at in around if tags[at] <= Tag.PROPN}


@pytest.mark.parametrize("context_weight", [0, SETTINGS.context_weight], ids=["features", "with_vectors"])
def test_experts_beside_linear_svc(race, model_path, context_weight):
    """One thread each, and the same stopping tolerance. The peer is given our context vectors ready made."""
    semcor = read_labelled([data_path("semcor3.0")], bundled())
    settings = choose_settings("twe2021", {"context_weight": context_weight})
    contexts = Contexts(fastsense.load(model_path).words, None, settings)
    labelled = training.Examples.of(semcor, syntax=False).labelled
    vectors = contexts.prepare(labelled.analysis)(Targets.at(labelled.analysis.tokens, labelled.positions))
    senses = labelled.gold[labelled.gold_starts[:-1]]

    def peer():
        by_entry = defaultdict(dict)
        for instance, features in enumerate(dictionary_features(labelled)):
            by_entry[labelled.entries[instance]][instance] = features
        for examples in by_entry.values():
            instances = list(examples)
            if len(set(senses[instances])) > 1:
                rows = DictVectorizer(sort=False).fit_transform(examples.values())
                rows = sparse.hstack([rows, vectors[instances]], "csr") if context_weight else rows
                rows.indices, rows.indptr = rows.indices.astype(np.int32), rows.indptr.astype(np.int32)
                svm = LinearSVC(
                    dual=True, fit_intercept=False, tol=training.TOLERANCE, max_iter=training.MOST_PASSES
                )
                svm.fit(rows, senses[instances])

    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        race(lambda: training.train_experts(training.Examples.of(semcor, False), contexts, 1), peer, rounds=1)


@pytest.mark.parametrize("method", ["experts", "twe"])
def test_tagging_beside_lesk(benchmark, report, wikipedia, model_path, method):
    race_lesk(benchmark, report, max(wikipedia.iterdir()), "-m", model_path, f"--method={method}")


def test_memory_of_the_preset(benchmark, report, wikipedia, tmp_path):
    """All resident memory, the mapped corpus included."""
    command = processes.fastsense("train", wikipedia, "-o", tmp_path / "twe2021", f"--threads={THREADS}")
    command += ["--preset=twe2021", f"--labelled={data_path('semcor3.0')}"]
    report(peak_mb=benchmark.pedantic(processes.peak_megabytes, [command, "VmHWM"]))
