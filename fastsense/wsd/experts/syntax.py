"""Syntactic relations, from spaCy's parser."""

import threading
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsense.errors import SettingsError
from fastsense.text.tokens import Tokens

PIPELINE = "en_core_web_sm"
MOST_TOKENS = 256  # a longer sentence is parsed in parts, which bounds the parser's memory
BATCH_SENTENCES = 128

_parsing = threading.Lock()  # a memory zone belongs to the whole pipeline


@cache
def parser() -> Any:
    try:
        import spacy

        return spacy.load(PIPELINE, exclude=["ner"])
    except (ImportError, OSError) as error:
        raise SettingsError(
            f"Syntactic features need spaCy and its model {PIPELINE}.\n"
            f"In the clone, run `pip install '.[spacy]'` and `python -m spacy download {PIPELINE}`."
        ) from error


def relations(tokens: Tokens) -> NDArray[np.uint64]:
    """(tokens, 3): spaCy's hashes of the lemma and tag of each token's head, and of its relation to it."""
    found = np.empty((len(tokens), 3), np.uint64)
    with _parsing, parser().memory_zone():  # or it would remember every word that it has seen
        at = 0
        for parsed in parser().pipe(_sentences(tokens), batch_size=BATCH_SENTENCES):
            columns = parsed.to_array(["LEMMA", "TAG", "DEP", "HEAD"])
            heads = np.arange(len(parsed)) + columns[:, 3].astype(np.int64)
            found[at : at + len(parsed)] = np.column_stack([columns[heads, :2], columns[:, 2]])
            at += len(parsed)
    return found


def _sentences(tokens: Tokens) -> Iterator[Any]:
    from spacy.tokens import Doc

    for start, end in pairwise(tokens.sentence_starts.tolist()):
        for first in range(start, end, MOST_TOKENS):
            words = [
                word or " " for word in tokens.forms.take(tokens.ids[first : min(first + MOST_TOKENS, end)])
            ]
            yield Doc(parser().vocab, words, sent_starts=[not at for at in range(len(words))])
