"""A table of example sentences, each with the sense that its term has there."""

import re
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise
from pathlib import Path

import numpy as np

from fastsense.common.arrays import Ids
from fastsense.errors import InputError
from fastsense.inventory.inventory import Inventory
from fastsense.text.analyzer import Analyzer
from fastsense.text.annotated.document import Document, Word
from fastsense.text.readers.sheets import SENSE_ID, Row, read_rows
from fastsense.text.tokenizer import tokenize
from fastsense.text.tokens import Tag, Tokens

ENDINGS = {".csv", ".tsv", ".tab"}
COLUMNS = {"sense id": SENSE_ID, "sentence": ("sentence", "example sentence", "example", "text", "context")}
MARKED = re.compile(r"\[(?=[^\[\]]*?[^\W\d])([^\[\]]+)\]")  # it holds a letter, unlike a footnote's [1]


def read(path: Path, inventory: Inventory, encoding: str) -> Iterator[Document]:
    """A document for each row. Its instances are what brackets mark, or else the one term with that sense."""
    rows = read_rows(path, COLUMNS, {}, encoding)
    senses = inventory.find_senses(row.cells["sense id"] for row in rows)
    splits = [MARKED.split(row.cells["sentence"]) for row in rows]
    tokens = tokenize(["".join(split) for split in splits])
    assert tokens.spans is not None
    widths = _term_widths(tokens, senses, inventory)
    texts = tokens.forms.take(tokens.ids)
    bounds = pairwise(tokens.sentence_starts[tokens.document_starts].tolist())
    for row, sense, split, (first, end) in zip(rows, senses.tolist(), splits, bounds, strict=True):
        if sense < 0:
            raise InputError(
                f"{row.place}: the inventory has no sense {row.cells['sense id'][:80]!r}. Check its spelling."
            )
        if first == end:
            raise InputError(f"{row.place}: this row has no sentence. Every row needs one.")
        starts, ends = tokens.spans[first:end].T
        edges = list(accumulate(map(len, split)))
        targets = [
            range(np.searchsorted(ends, start, "right"), np.searchsorted(starts, stop))
            for start, stop in zip(edges[::2], edges[1::2], strict=False)
        ]
        if not targets:
            targets = [
                range(at, at + int(widths[first + at])) for at in np.flatnonzero(widths[first:end]).tolist()
            ]
            _check_one(targets, row)
        yield Document(row.place, [_words(texts[first:end], targets, row.place, sense, inventory)])


def _term_widths(tokens: Tokens, senses: Ids, inventory: Inventory) -> Ids:
    """Per token, the width of the lemma that starts there if it can have its document's sense, or else 0."""
    analysis = Analyzer(inventory).analyze(tokens)
    lemmas = inventory.entry_lemmas.astype(np.int64)
    possible = lemmas[inventory.sense_entries] << 32 | inventory.first_with_key
    wanted = np.repeat(senses, np.diff(tokens.sentence_starts[tokens.document_starts]))
    fits = (analysis.entries >= 0) & np.isin(lemmas[analysis.entries] << 32 | wanted, possible)
    return np.where(fits, analysis.widths, 0).astype(np.int32)


def _check_one(targets: Sequence[range], row: Row) -> None:
    if len(targets) != 1:
        raise InputError(
            f"{row.place}: the term of {row.cells['sense id'][:80]!r} is "
            f"{'in this sentence more than once' if targets else 'not found in this sentence'}. "
            'Mark it with brackets, as in "two [banks] closed".'
        )


def _words(
    texts: list[str], targets: list[range], place: str, sense: int, inventory: Inventory
) -> list[Word]:
    entry = inventory.sense_entries[sense]
    tag, lemma = Tag(inventory.entry_pos[entry]), inventory.lemmas[inventory.entry_lemmas[entry]]
    words: list[Word] = []
    done = 0
    for target in targets:
        if target.start >= done:  # two marks may lie in one token
            words += map(Word, texts[done : target.start])
            text = " ".join(texts[target.start : target.stop])
            words.append(Word(text, tag, lemma, place, (inventory.sense_keys[sense],)))
            done = target.stop
    return words + list(map(Word, texts[done:]))
