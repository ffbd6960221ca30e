"""SemCor as right answers for the analyser.

SemCor joins names and multiword lemmas into one token, and the tags of its unlabelled words are often those
of a phrase that was later cut up. So a token gets the set of tags that could be right, which may be all.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsense._native.analyzer import UNLABELLED
from fastsense.common.arrays import Bytes, Ids, Offsets
from fastsense.inventory.inventory import Inventory
from fastsense.text.annotated.document import Document, Word
from fastsense.text.function_words import FUNCTION_WORDS, NEVER_NOUNS
from fastsense.text.lexicon import are_instances
from fastsense.text.tokenizer import from_sentences
from fastsense.text.tokens import Tag, Tokens

ANY_TAG = 0
MODALS = frozenset({"can", "could", "may", "might", "must", "shall", "should", "will", "would"})


@dataclass(frozen=True, eq=False)
class Answers:
    tokens: Tokens
    tags: NDArray[np.uint16]  # per token, a bit for each tag that could be right
    entries: Ids  # per token, -1 for none and UNLABELLED where SemCor does not say
    widths: Bytes
    senses: Ids  # per token, the sense that starts there, or -1


class _Answer(NamedTuple):
    text: str
    tags: int
    entry: int = UNLABELLED
    width: int = 1
    sense: int = -1


def answers_of(documents: Sequence[Document], wordnet: Inventory) -> Answers:
    teacher = _Teacher(documents, wordnet)
    answer = cache(lambda word: list(teacher.answer(word)))
    rows = [
        [
            [row for word in sentence for row in answer(word._replace(id=""))]
            for sentence in document.sentences
        ]
        for document in documents
    ]
    tokens = from_sentences([[row.text for row in sentence] for sentence in document] for document in rows)
    flat = np.array([row[1:] for document in rows for sentence in document for row in sentence], np.int32)
    tags, entries, widths, senses = np.ascontiguousarray(flat.T)
    tags[_doubtful_auxiliaries(tags)] = ANY_TAG
    return Answers(tokens, tags.astype(np.uint16), entries, widths.astype(np.uint8), senses)


def _doubtful_auxiliaries(tags: Ids) -> Offsets:
    """Those with an object and no verb after them, as in "he did it": main verbs that went unlabelled."""
    objects = [_bits(Tag.PRON), _bits(Tag.DET), _bits(Tag.NOUN)]
    verb_follows = np.zeros(len(tags), np.bool_)
    for ahead in (np.roll(tags, -distance) for distance in (4, 3, 2, 1)):
        verb_follows = (ahead & _bits(Tag.VERB, Tag.AUX) > 0) | (verb_follows & (ahead != _bits(Tag.PUNCT)))
    return np.flatnonzero((tags == _bits(Tag.AUX)) & ~verb_follows & np.isin(np.roll(tags, -1), objects))


def _bits(*tags: Tag) -> int:
    return sum(1 << tag for tag in set(tags))


class _Teacher:
    def __init__(self, documents: Sequence[Document], wordnet: Inventory) -> None:
        self.wordnet = wordnet
        self.instances = are_instances(wordnet, wordnet.sense_synsets)
        words = Counter(
            (word.text, word.tag) for d in documents for sentence in d.sentences for word in sentence
        )
        self.closed_tags: dict[str, Counter[Tag]] = defaultdict(Counter)
        for (text, tag), count in words.items():
            if tag is not None and tag > Tag.PROPN:
                self.closed_tags[text.lower()][tag] += count

    def answer(self, word: Word) -> Iterator[_Answer]:
        assert word.tag is not None
        texts = ["can", "not"] if word.text.lower() == "cannot" else word.text.split()
        sense = self.wordnet.find_sense(word.keys[0]) if word.keys and not word.is_name else -1
        is_name = word.tag is Tag.PROPN or (sense >= 0 and self.instances[sense] and word.text[0].isupper())
        if is_name:
            tags = [self._in_name(text, len(texts)) for text in texts]
        elif len(texts) > 1:
            tags = self._in_phrase(word, texts)
        else:
            tags = [_bits(word.tag) if word.keys else self._unlabelled(word.text, word.tag)]

        if sense >= 0:
            entry = int(self.wordnet.sense_entries[sense])
        elif is_name:
            entry = self._name_entry(word.text) if len(texts) > 1 else -1
        else:
            entry = UNLABELLED if word.keys else -1
        yield _Answer(texts[0], tags[0], entry, len(texts), sense)
        yield from map(_Answer, texts[1:], tags[1:])

    def _name_entry(self, text: str) -> int:
        entry = self.wordnet.find_entry(text, Tag.NOUN)
        return entry if entry >= 0 else UNLABELLED

    def _in_name(self, text: str, width: int) -> int:
        is_small = text.lower() in NEVER_NOUNS and (width > 1 or text.islower())
        return _bits(Tag.PROPN) if text[0].isupper() and not is_small else ANY_TAG

    def _in_phrase(self, word: Word, texts: list[str]) -> list[int]:
        tags = [ANY_TAG] * len(texts)
        if word.tag is Tag.VERB and word.keys and texts[0].lower() not in MODALS:
            tags[0] = _bits(Tag.VERB)
        elif word.text.lower() in ("have to", "has to", "had to", "going to"):
            tags[0] = _bits(Tag.AUX)
        elif word.tag is Tag.NOUN and word.keys and FUNCTION_WORDS.isdisjoint(map(str.lower, texts)):
            names = [_bits(Tag.PROPN) * text[0].isupper() for text in texts]
            tags = [name | _bits(Tag.NOUN, Tag.ADJ) for name in names[:-1]] + [names[-1] | _bits(Tag.NOUN)]
        return tags

    def _unlabelled(self, text: str, tag: Tag) -> int:
        lowered = text.lower()
        if tag > Tag.PROPN:
            return _bits(tag)
        if lowered in MODALS and tag is Tag.VERB:
            return _bits(Tag.AUX)
        if lowered in NEVER_NOUNS:
            usual = self.closed_tags[lowered].most_common(1)
            return _bits(usual[0][0]) if usual else _bits(Tag.PRON) * (tag is Tag.NOUN)
        return ANY_TAG if tag is Tag.VERB or self.wordnet.find_entry(text, tag) >= 0 else _bits(tag)
