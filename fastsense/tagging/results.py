"""Tagged spans as Python objects."""

from collections.abc import Iterable, Iterator
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from fastsense._native.results import named_tuples
from fastsense.arrays import Floats, Ids, starts_of
from fastsense.inventory.inventory import POS_LETTERS, Inventory
from fastsense.strings import Strings
from fastsense.tagging.columns import spans_of
from fastsense.tagging.tagger import Tagged

SHARING_ROWS = 2**14  # with fewer, finding the repeats costs more than it saves
_LETTERS = np.array(list(POS_LETTERS), object)


class Alternative(NamedTuple):
    sense_key: str
    synset: str
    score: float

    def to_nltk(self, wordnet: Any = None) -> Any:
        return _to_nltk(self.sense_key, wordnet)


class Sense(NamedTuple):
    """One tagged span. `start` and `end` count code points in the text as it was given."""

    start: int
    end: int
    text: str
    lemma: str
    pos: str  # n, v, a or r
    sense_key: str
    synset: str  # NLTK's name for it
    score: float
    alternatives: tuple[Alternative, ...] = ()  # the next best senses, if `top` asked for more than one

    def to_nltk(self, wordnet: Any = None) -> Any:
        """NLTK's `Synset`, from this WordNet reader or else the one that is installed."""
        return _to_nltk(self.sense_key, wordnet)


def _to_nltk(sense_key: str, wordnet: Any) -> Any:
    from fastsense.integrations.nltk import to_synset

    return to_synset(sense_key, wordnet)


def senses_of(tagged: Tagged) -> list[Sense]:
    """One for each row. They are made a column at a time, which keeps the loops out of Python."""
    inventory, best = tagged.inventory, tagged.senses[:, 0]
    entries = inventory.sense_entries[best]
    pieces, words = spans_of(tagged.documents.utf8, tagged.byte_spans)
    return named_tuples(
        Sense,
        *tagged.spans.T.tolist(),
        pieces.take(words),
        _shared(inventory.lemmas, inventory.entry_lemmas[entries]),
        _LETTERS[inventory.entry_pos[entries]].tolist(),
        *_choice_columns(inventory, best, tagged.scores[:, 0]),
        _alternatives(tagged),
    )


def _shared(strings: Strings, positions: Ids) -> list[str]:
    """The same as `take`, but a string that repeats is made once."""
    if len(positions) < SHARING_ROWS:
        return strings.take(positions)
    distinct = np.flatnonzero(np.bincount(positions))
    made = np.empty(distinct[-1] + 1, object)
    made[distinct] = strings.take(distinct)
    texts: list[str] = made[positions].tolist()
    return texts


def _choice_columns(inventory: Inventory, senses: Ids, scores: Floats) -> tuple[list[Any], ...]:
    synsets = _shared(inventory.synset_names, inventory.sense_synsets[senses])
    return _shared(inventory.sense_keys, senses), synsets, scores.tolist()


def _alternatives(tagged: Tagged) -> list[tuple[Alternative, ...]]:
    senses, scores = tagged.senses[:, 1:], tagged.scores[:, 1:]
    if not senses.size:
        return [()] * len(senses)
    listed = senses >= 0
    flat = tuple(
        named_tuples(Alternative, *_choice_columns(tagged.inventory, senses[listed], scores[listed]))
    )
    return [flat[start:end] for start, end in pairwise(starts_of(listed.sum(axis=1)).tolist())]


def by_document(blocks: Iterable[Tagged]) -> Iterator[list[Sense]]:
    """Each document's senses, with the pieces of a long one put together."""
    earlier: list[Sense] = []
    for tagged in blocks:
        senses = senses_of(tagged)
        if tagged.documents.continues:
            earlier += senses
        elif earlier:
            yield earlier + senses
            earlier = []
        else:
            yield from (senses[start:end] for start, end in pairwise(tagged.document_starts.tolist()))
