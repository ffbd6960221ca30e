"""Says in words what a sense means. Definitions are not bundled, so they come from an installed WordNet.

This runs on the way to a one-sentence result, so it searches WordNet's sorted files itself: importing NLTK
takes longer than all the rest.
"""

import mmap
import os
import re
import sys
from collections.abc import Iterator
from contextlib import suppress
from functools import cache, lru_cache
from pathlib import Path

import numpy as np

from fastsense.inventory.inventory import FILE_ENDINGS, Inventory, Relation

Database = bytes | mmap.mmap

_WORDING = {
    Relation.HYPERNYM: "a kind of",
    Relation.INSTANCE_HYPERNYM: "an instance of",
    Relation.SIMILAR_TO: "similar to",
    Relation.ANTONYM: "the opposite of",
    Relation.PERTAINYM: "related to",
}


def describe(inventory: Inventory, sense: int) -> str:
    """The inventory's definition, or that of an installed WordNet; else the synonyms and the hypernym."""
    if inventory.wording and (own := inventory.wording.definitions[inventory.sense_synsets[sense]]):
        return own
    pos = inventory.entry_pos[inventory.sense_entries[sense]]
    for place in _places():
        # An unreadable or damaged copy is as good as none.
        with suppress(OSError, ValueError, IndexError):
            if definition := _definition(place, FILE_ENDINGS[pos], inventory.sense_keys[sense]):
                return definition
    return _by_relatives(inventory, sense)


def _places() -> list[Path]:
    return _existing(
        os.environ.get("FASTSENSE_DATA"), os.environ.get("NLTK_DATA", ""), os.environ.get("HOME", "~")
    )


@cache
def _existing(root: str | None, nltk_data: str, home: str) -> list[Path]:
    """Looked for once, as a page describes thousands of senses."""
    return list(filter(os.path.exists, _candidates(root, nltk_data, home)))


def _candidates(root: str | None, nltk_data: str, home: str) -> Iterator[Path]:
    """WordNet folders and archives: ours, those on NLTK's search path, and Debian's."""
    if root:
        yield Path(root, "wordnet")
    nltk_folders = [
        *filter(None, nltk_data.split(os.pathsep)),
        f"{home}/nltk_data",
        *(f"{sys.prefix}/{part}nltk_data" for part in ("", "share/", "lib/")),
        *(f"/usr/{part}/nltk_data" for part in ("share", "local/share", "lib", "local/lib")),
    ]
    for folder in nltk_folders:
        corpora = Path(os.path.expanduser(folder), "corpora")  # noqa: PTH111 (Path's raises without a home)
        yield from (corpora / "wordnet", corpora / "wordnet.zip")
    yield Path("/usr/share/wordnet")


def _definition(place: Path, ending: str, key: str) -> str:
    """Debian's files have other offsets than Princeton's and may lack index.sense, so keys are worked out."""
    lemma, _, rest = key.partition("%")
    _, lexfile, lex_id, head, head_id = rest.split(":")
    index = _index_line(place, ending, lemma)
    data = _open(place, f"data.{ending}")
    for offset in index[-int(index[2]) :] if index else ():
        fields, gloss = _synset(data, offset)
        if fields[1] == lexfile and (lemma, int(lex_id)) in _members(fields):
            heads = _members(_synset(data, fields[fields.index("&") + 1])[0]) if fields[2] == "s" else []
            if heads[:1] == ([(head, int(head_id))] if head else []):
                return re.split(r'[;:] *"', gloss)[0].strip("; ")  # the examples follow
    return ""


@lru_cache(1)  # the senses of a word tend to be asked for together
def _index_line(place: Path, ending: str, lemma: str) -> list[str]:
    return _find_line(_open(place, f"index.{ending}"), f"{lemma} ".encode()).split()


def _synset(data: Database, offset: str) -> tuple[list[str], str]:
    columns, _, gloss = _line_at(data, int(offset)).decode().partition("|")
    return columns.split(), gloss.strip()


def _members(fields: list[str]) -> list[tuple[str, int]]:
    """The synset's lemmas, each with the number that tells it from others in the lexicographer file."""
    words = fields[4 : 4 + 2 * int(fields[3], 16)]
    return [
        (re.sub(r"\(\w+\)$", "", word.lower()), int(number, 16))
        for word, number in zip(words[::2], words[1::2], strict=True)
    ]


@cache
def _open(place: Path, name: str) -> Database:
    if place.suffix != ".zip":
        with (place / name).open("rb") as file:
            return mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    with place.open("rb") as file:
        import zipfile
        import zlib

        try:
            return zipfile.ZipFile(file).read(f"wordnet/{name}")
        except (zipfile.BadZipFile, zlib.error, KeyError):
            return b""


def _line_at(text: Database, start: int) -> bytes:
    end = text.find(b"\n", start)
    return text[start : end if end >= 0 else len(text)]


def _find_line(text: Database, beginning: bytes) -> str:
    """The line of a sorted file that has this beginning, or nothing."""
    low, high = 0, len(text)
    while low < high:
        start = text.rfind(b"\n", 0, (low + high) // 2) + 1
        line = _line_at(text, start)
        if line.startswith(beginning):
            return line.decode()
        low, high = (start + len(line) + 1, high) if line < beginning else (low, start)
    return ""


def _by_relatives(inventory: Inventory, sense: int) -> str:
    synset = int(inventory.sense_synsets[sense])
    synonyms = _lemmas(inventory, synset, but=sense)
    parts = [", ".join(synonyms)] if synonyms else []
    pointers = slice(*inventory.relation_starts[synset : synset + 2])
    for kind, target in zip(
        inventory.relation_kinds[pointers], inventory.relation_targets[pointers], strict=True
    ):
        if wording := _WORDING.get(kind):
            return "; ".join([*parts, f"{wording} {_head(inventory, target)}"])
    return "; ".join(parts) or _head(inventory, synset)


def _lemmas(inventory: Inventory, synset: int, but: int) -> list[str]:
    senses = np.flatnonzero(inventory.sense_synsets == synset)
    lemmas = inventory.entry_lemmas[inventory.sense_entries[senses[senses != but]]]
    return [lemma.replace("_", " ") for lemma in inventory.lemmas.take(lemmas)]


def _head(inventory: Inventory, synset: int) -> str:
    return inventory.synset_names[synset].rsplit(".", 2)[0].replace("_", " ")
