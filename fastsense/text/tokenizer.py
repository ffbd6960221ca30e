"""Tokens and sentences from text. The rules are in csrc/text/words.c, and docs/input.md lists them."""

import sys
import unicodedata
from collections.abc import Iterable, Sequence

import numpy as np

from fastsense._native import text as native
from fastsense.common.arrays import Bytes, Ids, Offsets
from fastsense.common.strings import Strings
from fastsense.errors import InputError
from fastsense.text.tokens import Tokens


def tokenize(texts: Sequence[str]) -> Tokens:
    """One document for each text, however long, with spans."""
    utf8, bounds, left = native.pack_texts(iter(texts), sys.maxsize)
    if left:
        raise InputError(f"A text must be a string, not {type(left[0]).__name__}.")
    return split_text(utf8, bounds, pretokenized=False, spans=True)


def from_sentences(documents: Iterable[Iterable[Sequence[str]]]) -> Tokens:
    """Tokens that are already split, with their forms normalised. Empty sentences are left out."""
    sentences: list[Sequence[str]] = []
    document_starts = [0]
    for document in documents:
        sentences.extend(filter(None, map(list, document)))
        document_starts.append(len(sentences))
    utf8, _, byte_spans, sentence_starts, _ = native.pack_token_lists(iter(sentences), sys.maxsize)
    forms, ids = number_forms(utf8, byte_spans, verbatim=False)
    return Tokens(forms, ids, sentence_starts, np.array(document_starts, np.int64))


def split_text(utf8: Bytes, bounds: Offsets, *, pretokenized: bool, spans: bool, offset: int = 0) -> Tokens:
    """The documents at these byte ranges of valid UTF-8. Their spans count from `offset`."""
    data, starts, ids, doubtful, sentences, documents, byte_spans = native.tokenize(
        utf8, bounds, pretokenized, spans
    )
    forms, ids = _composed(Strings(data, starts), ids, doubtful)
    if not spans:
        return Tokens(forms, ids, sentences, documents)
    characters = native.character_spans(utf8, bounds, byte_spans, offset)
    return Tokens(forms, ids, sentences, documents, characters, byte_spans)


def number_forms(utf8: Bytes, byte_spans: Offsets, *, verbatim: bool) -> tuple[Strings, Ids]:
    """The distinct forms of the tokens at these byte ranges, and the form of each token."""
    data, starts, ids, doubtful = native.intern_tokens(utf8, byte_spans, verbatim)
    return _composed(Strings(data, starts), ids, doubtful)


def _composed(forms: Strings, ids: Ids, doubtful: Ids) -> tuple[Strings, Ids]:
    """Brings the doubtful forms into normal form C. That takes Unicode's tables, which Python has."""
    if not len(doubtful):
        return forms, ids
    spellings = forms.take(doubtful)
    if unicodedata.is_normalized("NFC", " ".join(spellings)):
        return forms, ids
    composed = Strings.of(unicodedata.normalize("NFC", spelling) for spelling in spellings)
    forms, places = forms.replaced(doubtful, composed).distinct()
    return forms, places[ids]
