"""Word similarity and analogies, scored by gensim on a `KeyedVectors`."""

import math
from pathlib import Path
from typing import Any

import numpy as np

from fastsense.datasets import data_path
from fastsense.errors import InputError
from fastsense.evaluation.metrics import Interval, Marks, score
from fastsense.evaluation.report import VectorReport, VectorRow
from fastsense.text.annotated.files import read_text

ANALOGY_VOCABULARY = 30_000  # the most frequent words, as in word2vec's own script
_MIN_PAIRS = 4
_IN_GENSIM = {"WordSim-353": "wordsim353.tsv", "SimLex-999": "simlex999.txt"}
_IN_DATA = {"MEN": "EN-MEN-TR-3k.txt", "Rare Words": "EN-RW-STANFORD.txt"}


def evaluate_wordsim(vectors: Any) -> VectorReport:
    """The two sets that gensim ships, and MEN and Rare Words if `FASTSENSE_DATA` holds them."""
    rows = {name: word_pairs_row(vectors, _gensim_file(file)) for name, file in _IN_GENSIM.items()}
    for name, file in _IN_DATA.items():
        try:
            path = data_path(f"evaluation/wordsim/{file}")
        except InputError:
            rows[f"{name} (not in FASTSENSE_DATA)"] = VectorRow(0, None, None, 0.0)
        else:
            rows[name] = word_pairs_row(vectors, path)
    return VectorReport("wordsim", "Spearman's correlation, over the pairs that are covered", rows)


def word_pairs_row(vectors: Any, path: Path) -> VectorRow:
    """Scores a file of `word TAB word TAB rating` lines."""
    lines = read_text(path).upper().splitlines()
    pairs = [line.split("\t")[:2] for line in lines if "\t" in line and line[0] != "#"]
    known = {word.upper() for word in vectors.index_to_key}  # as gensim ignores case
    covered = sum(map(known.issuperset, pairs))
    coverage = 100 * covered / len(pairs)
    if covered < _MIN_PAIRS:
        return VectorRow(len(pairs), None, None, coverage)
    _, (rho, _), _ = vectors.evaluate_word_pairs(str(path), restrict_vocab=len(vectors))
    # gensim keeps the single similarities to itself, so Fisher's transform stands in for the bootstrap.
    centre = math.atanh(np.clip(rho, -1 + 1e-12, 1 - 1e-12))
    reach = 1.96 * math.sqrt((1 + rho**2 / 2) / (covered - 3))
    interval = Interval(100 * math.tanh(centre - reach), 100 * math.tanh(centre + reach))
    return VectorRow(len(pairs), 100 * float(rho), interval, coverage)


def evaluate_analogies(vectors: Any) -> VectorReport:
    """Google's analogy questions (Mikolov and others, 2013)."""
    path = _gensim_file("questions-words.txt")
    sizes: dict[str, int] = {}
    for section in read_text(path).split(": ")[1:]:
        name, *questions = section.splitlines()
        sizes[name] = len(questions)
    _, sections = vectors.evaluate_word_analogies(str(path), restrict_vocab=ANALOGY_VOCABULARY)
    syntactic = {name for name in sizes if name.startswith("gram")}
    rows = {}
    for part, names in ("total", set(sizes)), ("semantic", set(sizes) - syntactic), ("syntactic", syntactic):
        right, wrong = (
            sum(len(section[verdict]) for section in sections if section["section"] in names)
            for verdict in ("correct", "incorrect")
        )
        rows[part] = _accuracy_row(right, wrong, sum(sizes[name] for name in names))
    measure = f"accuracy on the questions within the {ANALOGY_VOCABULARY:,} most frequent words"
    return VectorReport("analogies", measure, rows)


def _accuracy_row(right: int, wrong: int, questions: int) -> VectorRow:
    if not right + wrong:
        return VectorRow(questions, None, None, 0.0)
    answered = np.ones(right + wrong, np.bool_)
    accuracy = score(Marks(np.repeat([1.0, 0.0], [right, wrong]), answered, answered))
    return VectorRow(questions, accuracy.f1, accuracy.interval, 100 * len(answered) / questions)


def _gensim_file(name: str) -> Path:
    from gensim.test.utils import datapath

    return Path(datapath(name))
