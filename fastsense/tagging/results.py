"""Tagged spans as Python objects."""

from collections.abc import Iterable, Iterator
from functools import partial
from itertools import islice, pairwise, repeat
from typing import Any, NamedTuple

import numpy as np

from fastsense.arrays import Floats, Ids
from fastsense.inventory.inventory import POS_LETTERS, Inventory
from fastsense.tagging.columns import excerpts
from fastsense.tagging.tagger import Tagged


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
    columns = (
        *tagged.spans.T.tolist(),
        excerpts(tagged.documents.utf8, tagged.byte_spans),
        inventory.lemmas.take(inventory.entry_lemmas[entries]),
        map(POS_LETTERS.__getitem__, inventory.entry_pos[entries].tolist()),
        *_choice_columns(inventory, best, tagged.scores[:, 0]),
        _alternatives(tagged),
    )
    return list(map(partial(tuple.__new__, Sense), zip(*columns, strict=True)))


def _choice_columns(inventory: Inventory, senses: Ids, scores: Floats) -> tuple[list[Any], ...]:
    synsets = inventory.synset_names.take(inventory.sense_synsets[senses])
    return inventory.sense_keys.take(senses), synsets, scores.tolist()


def _alternatives(tagged: Tagged) -> Iterable[tuple[Alternative, ...]]:
    senses, scores = tagged.senses[:, 1:], tagged.scores[:, 1:]
    if not senses.size:
        return repeat((), len(senses))
    listed = senses >= 0
    flat = map(Alternative, *_choice_columns(tagged.inventory, senses[listed], scores[listed]))
    return [tuple(islice(flat, count)) for count in np.count_nonzero(listed, axis=1).tolist()]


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
