"""Scores the bundled analyser on held-out SemCor documents: `python -m fastsense.data.tagger_report`."""

from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from fastsense.common.strings import Strings
from fastsense.data.tagger_labels import answers_of
from fastsense.data.tagger_training import without_counts
from fastsense.datasets import data_path
from fastsense.text.analyzer import Analyzer, PosTagger, bundled_tagger
from fastsense.text.annotated import semcor
from fastsense.text.annotated.document import Document
from fastsense.text.tokens import Tag

CASES: dict[str, Callable[[str], str]] = {
    "as written": str,
    "lower": str.lower,
    "upper": str.upper,
    "title": str.capitalize,
}


class Accuracy(NamedTuple):
    tags: float  # of the words whose tag SemCor settles, punctuation aside
    recall: float  # of the labelled words, those given the right span, lemma and part of speech
    precision: float  # of the entries given, those that are labelled so


def development_documents() -> list[Document]:
    files = semcor.tag_files(data_path("semcor3.0"))
    return [document for file in files if file.name in semcor.DEVELOPMENT for document in semcor.read(file)]


def measure(tagger: PosTagger, documents: Sequence[Document], case: Callable[[str], str] = str) -> Accuracy:
    answers = answers_of(documents, tagger.wordnet)
    unseen = without_counts(tagger.wordnet, answers.senses)
    tokens = replace(answers.tokens, forms=Strings.of(map(case, answers.tokens.forms)))
    analysis = Analyzer(unseen, PosTagger(tagger.weights, unseen)).analyze(tokens)
    settled = (np.bitwise_count(answers.tags) == 1) & (answers.tags != 1 << Tag.PUNCT)
    labelled = answers.senses >= 0
    right = np.count_nonzero(
        labelled & (analysis.entries == answers.entries) & (analysis.widths == answers.widths)
    )
    return Accuracy(
        float(np.mean((answers.tags >> analysis.tags & 1)[settled])),
        right / np.count_nonzero(labelled),
        right / (np.count_nonzero(analysis.entries >= 0) or 1),
    )


if __name__ == "__main__":
    held_out = development_documents()
    for name, change in CASES.items():
        figures = measure(bundled_tagger(), held_out, change)._asdict()
        print(f"{name:11}", *(f"{figure} {100 * value:.1f}" for figure, value in figures.items()), sep="  ")
