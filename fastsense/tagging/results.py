"""Tagged spans as Python objects."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

from fastsense._native.results import named_tuples
from fastsense.common.arrays import Floats, Ids, starts_of
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import POS_LETTERS, Inventory
from fastsense.tagging.columns import Picks, spans_of
from fastsense.tagging.tagger import Tagged

_LETTERS = Strings.of(POS_LETTERS)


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
    texts = spans_of(tagged.documents.utf8, tagged.byte_spans)
    return make_senses(tagged.inventory, (*tagged.spans.T, texts), tagged.senses, tagged.scores)


def make_senses(inventory: Inventory, spans: Sequence[Any], senses: Ids, scores: Floats) -> list[Sense]:
    """One for each row. `spans` holds three columns: starts, ends and texts.

    They are made a column at a time, which keeps the loops out of Python.
    """
    best = senses[:, 0]
    entries = inventory.sense_entries.take(best)
    return named_tuples(
        Sense,
        len(best),
        *spans,
        Picks(inventory.lemmas, inventory.entry_lemmas.take(entries)),
        Picks(_LETTERS, inventory.entry_pos.take(entries)),
        *_choice_columns(inventory, best, scores[:, 0]),
        _alternatives(inventory, senses[:, 1:], scores[:, 1:]),
    )


def _choice_columns(inventory: Inventory, senses: Ids, scores: Floats) -> tuple[Picks, Picks, Floats]:
    synsets = Picks(inventory.synset_names, inventory.sense_synsets.take(senses))
    return Picks(inventory.sense_keys, senses), synsets, scores


def _alternatives(inventory: Inventory, senses: Ids, scores: Floats) -> list[tuple[Alternative, ...]]:
    if not senses.size:
        return [()] * len(senses)
    listed = senses >= 0
    starts = starts_of(listed.sum(axis=1)).tolist()
    columns = _choice_columns(inventory, senses[listed], scores[listed])
    flat = tuple(named_tuples(Alternative, starts[-1], *columns))
    return [flat[start:end] for start, end in pairwise(starts)]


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
