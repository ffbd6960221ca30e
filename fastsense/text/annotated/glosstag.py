"""The Princeton WordNet Gloss Corpus, in its standoff form.

Each chunk of 100 glosses is a text file, and XML files that point into it. They are written by one program
in one layout, so patterns pick out the few fields we need, several times faster than an XML parser visits
all 500 MB. The corpus's automatic parts of speech are left out: the examples have none.
"""

import re
from bisect import bisect_left
from collections.abc import Iterator
from functools import lru_cache
from html import unescape
from pathlib import Path

from fastsense.errors import InputError
from fastsense.text.annotated.document import Document, Source, Word
from fastsense.text.annotated.tagsets import tag_of_key

SYNSETS = 117_659  # in WordNet 3.0

_INDEX = "index.byid.tab"
_SPAN = re.compile(r'<struct from="(\d+)" id="[^"]*" to="(\d+)"')
_PART = re.compile(r'<struct from="\d+" id="([nvar]\d{8})_[^"]*" to="(\d+)"')
_LABEL = re.compile(
    r'<struct from="(\d+)" id="([^"]*)" to="(\d+)"[^>]*>'
    r'((?:\s*<feat name="wnsk"[^>]*>)+)\s*<feat name="text" value="([^"]*)"'
)
_KEY = re.compile(r'value="(?!purposefully_ignored)([^"]*)"')

_plain_word = lru_cache(1 << 16)(Word)


def find_index(folder: Path) -> Path | None:
    """The corpus's list of synsets, if the folder is the gloss corpus or its `standoff` folder."""
    return next((path for path in (folder / _INDEX, folder / "standoff" / _INDEX) if path.is_file()), None)


def read(folder: Path) -> Iterator[Document]:
    """One document a gloss, in which the definition and each example is a sentence."""
    index = find_index(folder)
    if index is None:
        raise InputError(f"{folder} is not the gloss corpus: it has no standoff/{_INDEX}.")
    path = index
    try:
        chunks = dict(line.split() for line in index.read_text("ascii").splitlines())
        in_order = sorted(chunks, key=lambda name: ("nvar".index(name[0]), name))
        synsets = {name: place for place, name in enumerate(in_order)}
        for chunk in sorted(set(chunks.values())):
            path = index.parent / f"{chunk}.txt"
            for name, sentences in _read_chunk(path).items():
                yield Document(name, sentences, Source.GLOSSES, synsets[name])
    except (OSError, ValueError, LookupError) as error:
        raise InputError(f"Cannot read the gloss corpus at {path} ({error}). Unpack it again.") from error


def _layer(chunk: Path, name: str) -> str:
    path = chunk.with_name(f"{chunk.stem}-{name}.xml")
    if name == "wncoll" and not path.exists():  # a chunk without collocations
        return ""
    return path.read_bytes().decode()


def _read_chunk(chunk: Path) -> dict[str, list[list[Word]]]:
    text = chunk.read_bytes().decode("utf-16")
    spans = [(int(start), int(end)) for start, end in _SPAN.findall(_layer(chunk, "wnann"))]
    starts = [start for start, _ in spans]
    words: list[Word | None] = [_plain_word(text[start:end]) for start, end in spans]
    _add_labels(words, starts, text, _layer(chunk, "wnword") + _layer(chunk, "wncoll"))

    glosses: dict[str, list[list[Word]]] = {}
    first = 0
    for synset, end in _PART.findall(_layer(chunk, "wngloss")):
        after = bisect_left(starts, int(end))
        glosses.setdefault(synset, []).append(list(filter(None, words[first:after])))
        first = after
    return glosses


@lru_cache(1 << 16)
def _keys(features: str) -> tuple[str, ...]:
    return tuple(map(unescape, _KEY.findall(features)))


def _add_labels(words: list[Word | None], starts: list[int], text: str, layers: str) -> None:
    """Replaces each labelled word. A collocation becomes one word, with None for the rest of its tokens."""

    def is_free(token: int) -> bool:
        word = words[token]
        return word is not None and not word.id

    scattered = []
    for start, name, end, features, spelling in _LABEL.findall(layers):
        if not (keys := _keys(features)):
            continue
        span = text[int(start) : int(end)]
        word = Word(span, tag_of_key(keys[0]), keys[0].partition("%")[0], name, keys)
        tokens = range(bisect_left(starts, int(start)), bisect_left(starts, int(end)))
        if len(tokens) == 1 and is_free(tokens[0]):
            words[tokens[0]] = word
        elif len(span) <= len(spelling) and all(map(is_free, tokens)):
            words[tokens[0] : tokens.stop] = [word] + [None] * (len(tokens) - 1)
        else:
            scattered.append((word, tokens))

    # As in "putting two things together" or "North or South America": one end carries the label.
    for word, tokens in scattered:
        for token in (tokens[0], tokens[-1]):
            if (carrier := words[token]) and not carrier.id:
                words[token] = word._replace(text=carrier.text)
                break
