"""Word similarity and analogies, scored as in gensim, on its `KeyedVectors`."""

import math
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Floats, Offsets
from fastsense.datasets import data_path
from fastsense.embedding.geometry import normalise
from fastsense.embedding.neighbours import nearest
from fastsense.errors import InputError
from fastsense.evaluation.metrics import Interval, Marks, score
from fastsense.evaluation.report import VectorReport, VectorRow
from fastsense.text.annotated.files import read_text

ANALOGY_VOCABULARY = 30_000  # the most frequent words, as in word2vec's own script
_ANALOGY_CANDIDATES = 3 + 5  # the question's words, and as many others as gensim looks at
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
    """Google's analogy questions (Mikolov and others, 2013), by gensim's rules, but answered in batches."""
    words = [word.upper() for word in vectors.index_to_key[:ANALOGY_VOCABULARY]]
    row_of_word = {word: row for row, word in reversed(list(enumerate(words)))}  # its most frequent spelling
    questions, syntactic = [], []
    for section in read_text(_gensim_file("questions-words.txt")).upper().split(": ")[1:]:
        name, *lines = section.splitlines()
        questions += [[row_of_word.get(word, -1) for word in line.split()] for line in lines]
        syntactic += [name.startswith("GRAM")] * len(lines)
    rows, is_syntactic = np.array(questions), np.array(syntactic)
    asked, right = (rows >= 0).all(axis=1), np.zeros(len(rows), np.bool_)
    spellings = np.array([row_of_word[word] for word in words])
    right[asked] = _answers(vectors.vectors[: len(words)], spellings, rows[asked, :3]) == rows[asked, 3]
    parts = {"total": np.ones_like(asked), "semantic": ~is_syntactic, "syntactic": is_syntactic}
    measure = f"accuracy on the questions within the {ANALOGY_VOCABULARY:,} most frequent words"
    report = {name: _accuracy_row(right[part & asked], int(part.sum())) for name, part in parts.items()}
    return VectorReport("analogies", measure, report)


def _answers(vectors: Floats, spellings: Offsets, questions: Offsets) -> list[int]:
    """For each row (a, b, c), the word nearest to b - a + c that is none of them, in any letter case."""
    units = normalise(vectors.copy())
    queries = units[questions[:, 1]] - units[questions[:, 0]] + units[questions[:, 2]]
    found = nearest(units, np.ones(len(units), np.float32), queries, _ANALOGY_CANDIDATES)
    return [
        next((word for word in spellings[rows].tolist() if word not in question), -1)
        for question, (rows, _) in zip(questions.tolist(), found, strict=True)
    ]


def _accuracy_row(right: NDArray[np.bool_], questions: int) -> VectorRow:
    if not len(right):
        return VectorRow(questions, None, None, 0.0)
    answered = np.ones_like(right)
    accuracy = score(Marks(right.astype(float), answered, answered))
    return VectorRow(questions, accuracy.f1, accuracy.interval, 100 * len(right) / questions)


def _gensim_file(name: str) -> Path:
    from gensim.test.utils import datapath

    return Path(datapath(name))
