"""The table that people read in a terminal."""

import shutil
from collections.abc import Iterable, Iterator
from itertools import chain, islice
from typing import NamedTuple

import numpy as np

from fastsense.common.arrays import Ids, Offsets, starts_of
from fastsense.common.strings import Strings
from fastsense.inventory.definitions import describe_all
from fastsense.tagging.columns import Picks, decimals, grouped, side_by_side, written
from fastsense.tagging.printable import document_names, printables
from fastsense.tagging.tagger import Tagged, Tagger
from fastsense.text.blocks import Block

WORD_COLUMN = 14
NAMES_WIDTH = 38  # the word and the synset together
HEADER = f"{'word':{WORD_COLUMN}} {'synset':{NAMES_WIDTH - WORD_COLUMN}}score  "

# Any number of spaces, and last the way on from names that are too long: the other columns stay in line.
_GAPS = Strings.of([*(" " * size for size in range(NAMES_WIDTH + 1)), "\n" + " " * NAMES_WIDTH])


class _Lines(NamedTuple):
    """The lines of one block, as far as their meanings."""

    beginnings: Strings
    senses: Ids
    document_starts: Offsets
    names: Strings | None  # of the documents, unless this goes on with a long one


def table(tagger: Tagger, blocks: Iterable[Block], threads: int | None) -> Iterator[bytes]:
    """For people: one line a span, with as much of the definition as the terminal has room for."""
    room = max(shutil.get_terminal_size().columns - len(HEADER), 1)

    def ending(meaning: str) -> str:
        return f"{meaning}\n" if len(meaning) <= room else f"{meaning[: room - 1]}…\n"

    # A long first document is written before we know whether it is alone, so a second block must do.
    has_more_blocks = False

    def looking_ahead(rest: Iterator[Block]) -> Iterator[Block]:
        """Lazy, so that a cluster is reached before any input is awaited."""
        nonlocal has_more_blocks
        head = list(islice(rest, 2))
        has_more_blocks = len(head) > 1
        yield from chain(head, rest)

    results = tagger.map(_lines, looking_ahead(iter(blocks)), threads)
    endings = Strings.of([])  # each sense is described once, when it is first met
    places = np.full(len(tagger.full_inventory.sense_synsets), -1, np.int32)
    for number, (beginnings, senses, starts, names) in enumerate(results):
        new = np.unique(senses[places[senses] < 0])
        places[new] = np.arange(len(new)) + len(endings)
        meanings = printables(Strings.of(describe_all(tagger.full_inventory, new)))
        endings = Strings.chained([endings, Strings.of(map(ending, meanings))])
        lines = grouped(side_by_side(len(senses), beginnings, Picks(endings, places[senses])), starts)
        if not number:
            yield (HEADER + ending("meaning")).encode()
        if names is not None and (has_more_blocks or len(names) > 1):
            yield written(len(lines), b"# ", names, b"\n", lines)
        else:
            yield written(len(lines), lines)


def _lines(tagged: Tagged) -> _Lines:
    inventory, documents, listed = tagged.inventory, tagged.documents, tagged.senses >= 0
    rows, ranks = np.nonzero(listed)
    senses = tagged.senses[listed]
    words = printables(Strings.within(documents.utf8, tagged.byte_spans))
    synsets = printables(inventory.synset_names.subset(inventory.sense_synsets[senses]))
    word_widths = np.where(ranks, 0, _widths(words)[rows])
    gaps = np.maximum(WORD_COLUMN - word_widths, 0) + 1
    spare = NAMES_WIDTH - word_widths - gaps - _widths(synsets)
    beginnings = side_by_side(
        len(senses),
        Picks(words, np.where(ranks, -1, rows)),
        Picks(_GAPS, gaps),
        synsets,
        Picks(_GAPS, np.where(spare < 0, len(_GAPS) - 1, spare)),
        b"  ",
        decimals(tagged.scores[listed], 2),
        b"  ",
    )
    starts = starts_of(listed.sum(axis=1))[tagged.document_starts]
    return _Lines(beginnings, senses, starts, None if documents.offset else document_names(documents))


def _widths(strings: Strings) -> Offsets:
    """In code points."""
    continuations = np.flatnonzero(strings.data & 0xC0 == 0x80)
    return np.diff(strings.starts - np.searchsorted(continuations, strings.starts))
