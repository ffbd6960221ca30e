"""The output formats of `fastsense tag`. Each turns blocks of input into chunks of output, lazily."""

from collections.abc import Callable, Iterable, Iterator
from functools import lru_cache

import numpy as np

from fastsense._native import tagged_json
from fastsense.common.strings import Strings
from fastsense.errors import InputError
from fastsense.inventory.inventory import Inventory
from fastsense.tagging.columns import Picks, written
from fastsense.tagging.conllu import conllu
from fastsense.tagging.page import page
from fastsense.tagging.table import table
from fastsense.tagging.tagger import Tagged, Tagger
from fastsense.text.blocks import Block

Format = Callable[[Tagger, Iterable[Block], int | None], Iterator[bytes]]


def json_lines(tagger: Tagger, blocks: Iterable[Block], threads: int | None) -> Iterator[bytes]:
    def render(tagged: Tagged) -> tuple[bytes, bool, bool]:
        return tagged_json.encode(tagged), len(tagged.senses) > 0, tagged.documents.continues

    in_list = False  # whether earlier pieces of this document have written a sense
    for chunk, has_senses, continues in tagger.map(render, blocks, threads):
        if in_list and has_senses:
            yield b", "
        yield chunk
        in_list = continues and (in_list or has_senses)


def key(tagger: Tagger, blocks: Iterable[Block], threads: int | None) -> Iterator[bytes]:
    """A line for each answered instance. The scorer shares the credit among all the keys on a line."""
    return tagger.map(_answers, blocks, threads)


def _answers(tagged: Tagged) -> bytes:
    from fastsense.text.annotated.blocks import WithInstances  # tagging a sentence must start fast

    documents = tagged.documents
    if not isinstance(documents, WithInstances):
        raise InputError(
            f"--format key answers the instances of unified WSD XML or SemCor, and the document "
            f"{str(documents.ids()[0])[:300]!r} is neither. Give only such files, or choose another format."
        )
    ids, positions = documents.instances()
    _, answered, rows = np.intersect1d(positions, tagged.positions, assume_unique=True, return_indices=True)
    columns: list[bytes | Picks] = [Picks(Strings.of(ids), answered)]
    spaced = Strings.of([" "])
    for senses in tagged.senses[rows].T:
        columns += Picks(spaced, np.minimum(senses, 0)), Picks(_unspaced(tagged.inventory), senses)
    return written(len(rows), *columns, b"\n")


@lru_cache(maxsize=1)
def _unspaced(inventory: Inventory) -> Strings:
    """White space parts the keys on a line, and a glossary's may hold some."""
    keys = inventory.sense_keys
    return Strings.of("_".join(key.split()) for key in keys) if inventory.wording else keys


FORMATS: dict[str, Format] = {"table": table, "jsonl": json_lines, "key": key, "conllu": conllu, "html": page}
