"""CoNLL-U with the senses in its last column, MISC."""

import re
from collections.abc import Iterable, Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from fastsense.common.strings import Strings
from fastsense.tagging.columns import (
    Picks,
    decimals,
    either,
    grouped,
    numerals,
    side_by_side,
    spans_of,
    spread,
    written,
)
from fastsense.tagging.printable import document_names
from fastsense.tagging.tagger import Tagged, Tagger
from fastsense.text.blocks import Block
from fastsense.text.tokens import Tag

if TYPE_CHECKING:
    from fastsense.text.annotated.blocks import Conllu

UNIVERSAL_TAGS = [{Tag.CONJ: "CCONJ", Tag.OTHER: "X"}.get(tag, tag.name) for tag in Tag]
_OURS = re.compile(r"(Sense|Synset|SenseScore|SenseWords)\d*=")
_ESCAPES = str.maketrans({"\\": "\\\\", "|": "\\p", "\t": "\\t", "\n": "\\n", "\r": "\\r"})


def conllu(tagger: Tagger, blocks: Iterable[Block], threads: int | None) -> Iterator[bytes]:
    from fastsense.text.annotated.blocks import Conllu  # tagging a sentence must start fast

    def render(tagged: Tagged) -> bytes:
        if isinstance(tagged.documents, Conllu):
            return _added_to(tagged.documents, tagged)
        return _from_analysis(tagged)

    return tagger.map(render, blocks, threads)


@lru_cache(maxsize=2)  # one inventory's sense keys and synset names
def _escaped(names: Strings) -> Strings:
    """A glossary's names may hold anything. These are the escapes of Universal Dependencies."""
    data = names.data.tobytes()
    if not any(character in data for character in _ESCAPES):
        return names
    return Strings.of(name.translate(_ESCAPES) for name in names)


def _attributes(tagged: Tagged) -> Strings:
    """For each row, what it adds to MISC."""
    inventory, rows = tagged.inventory, len(tagged.senses)
    columns = []
    for rank, (senses, scores) in enumerate(zip(tagged.senses.T, tagged.scores.T, strict=True), 1):
        listed = np.flatnonzero(senses >= 0)
        bar, number = (b"|", b"%d" % rank) if rank > 1 else (b"", b"")
        choices = side_by_side(
            len(listed),
            b"%bSense%b=" % (bar, number),
            Picks(_escaped(inventory.sense_keys), senses[listed]),
            b"|Synset%b=" % number,
            Picks(_escaped(inventory.synset_names), inventory.sense_synsets[senses[listed]]),
            b"|SenseScore%b=" % number,
            decimals(scores[listed], 4),
        )
        columns.append(spread(choices, listed, rows))
    widths = tagged.analysis.widths[tagged.positions]
    long = np.flatnonzero(widths > 1)
    extents = side_by_side(len(long), b"|SenseWords=", numerals(widths[long]))
    return side_by_side(rows, *columns, spread(extents, long, rows))


def _added_to(documents: "Conllu", tagged: Tagged) -> bytes:
    """The file's own lines. Senses from an earlier run give way."""
    text, spans = np.frombuffer(documents.lines.text, np.uint8), documents.lines.spans[:, 2:]
    given, places = Strings.within(text, spans).distinct()
    if b"Sense=" in given.data.tobytes():
        given, merged = Strings.of(map(_without_senses, given)).distinct()
        places = merged[places]
    words = np.searchsorted(documents.words.token_starts, tagged.positions, "right") - 1
    words, rows = np.unique(words, return_index=True)  # a word with spaces in it may have several senses
    senses = np.full(len(spans) + 1, -1)  # the last row is for what follows the last word
    senses[words] = rows
    places = np.append(places, -1)
    is_empty = places == given.find("_")
    return written(
        len(senses),
        spans_of(text, np.concatenate([[0], spans.ravel(), [len(text)]])),
        Picks(given, np.where(is_empty & (senses >= 0), -1, places)),
        either(~is_empty & (senses >= 0), b"|"),
        Picks(_attributes(tagged), senses),
    )


def _without_senses(misc: str) -> str:
    return "|".join(part for part in misc.split("|") if not _OURS.match(part)) or "_"


def _from_analysis(tagged: Tagged) -> bytes:
    """Our tokens and tags, and the lemmas of the words that have senses."""
    inventory, documents, analysis = tagged.inventory, tagged.documents, tagged.analysis
    tokens, count, starts = analysis.tokens, len(analysis.tokens), analysis.tokens.sentence_starts
    assert tokens.spans is not None and tokens.byte_spans is not None
    forms = spans_of(documents.utf8, tokens.byte_spans)
    is_last = np.zeros(count, np.bool_)
    is_last[starts[1:] - 1] = True
    clings = np.append(tokens.byte_spans[:-1, 1] == tokens.byte_spans[1:, 0], False)[:count]
    clings[starts[tokens.document_starts[tokens.document_starts > 0]] - 1] = False
    has_sense = np.zeros(count, np.bool_)
    has_sense[tagged.positions] = True
    lemmas = np.where(analysis.entries >= 0, inventory.entry_lemmas[analysis.entries], -1)
    lengths = np.diff(starts)
    numbers = Strings.of(map(str, range(1, lengths.max(initial=0) + 1)))
    lines = side_by_side(
        count,
        Picks(numbers, np.arange(count) - np.repeat(starts[:-1], lengths)),
        b"\t",
        forms,
        either(lemmas < 0, b"\t_", b"\t"),
        Picks(inventory.lemmas, lemmas),
        Picks(
            Strings.of(f"\t{tag}\t_\t_\t_\t_\t_\t" for tag in UNIVERSAL_TAGS), analysis.tags.astype(np.int32)
        ),
        spread(_attributes(tagged), tagged.positions, count),
        Picks(Strings.of(["_\n", "\n", "SpaceAfter=No\n", "|SpaceAfter=No\n"]), 2 * clings + has_sense),
    )

    names = document_names(documents)
    sizes = np.diff(tokens.document_starts)
    owners = np.repeat(np.arange(len(sizes)), sizes)
    opened = np.flatnonzero(sizes * (documents.offset == 0))  # the format has no room for an empty document
    titles = side_by_side(len(opened), b"# newdoc id = ", Picks(names, opened), b"\n")
    unspaced = Strings(
        np.where(np.isin(names.data, list(b" /")), np.uint8(ord("_")), names.data), names.starts
    )
    return written(
        len(owners),
        spread(titles, tokens.document_starts[opened], len(owners)),
        b"# sent_id = ",
        Picks(unspaced, owners),
        b"-",
        numerals(tokens.spans[starts[:-1], 0]),
        b"\n# text = ",
        grouped(side_by_side(count, forms, either(~clings & ~is_last, b" ")), starts),
        b"\n",
        grouped(lines, starts),
        b"\n",
    )
