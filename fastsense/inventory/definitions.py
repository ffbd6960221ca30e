"""Says in words what a sense means. Definitions are not bundled, so they come from an installed WordNet.

This runs on the way to a one-sentence result, so it searches WordNet's sorted files itself: importing NLTK
takes longer than all the rest.
"""

import mmap
import os
import sys
from collections import defaultdict
from collections.abc import Iterator
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from fastsense._native.definitions import find_definitions
from fastsense.common.arrays import Ids, ranges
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
    return describe_all(inventory, np.array([sense], np.int32))[0]


def describe_all(inventory: Inventory, senses: Ids) -> list[str]:
    """The inventory's definitions, or those of an installed WordNet; else the synonyms and the hypernym."""
    meanings = np.full(len(senses), "", object)
    if inventory.wording:
        meanings[:] = inventory.wording.definitions.take(inventory.sense_synsets[senses])
    parts_of_speech = inventory.entry_pos[inventory.sense_entries[senses]]
    for place in _places():
        for pos, ending in enumerate(FILE_ENDINGS):
            if len(wanted := np.flatnonzero((meanings == "") & (parts_of_speech == pos))):
                with suppress(OSError, ValueError):  # an unreadable or empty copy is as good as none
                    index, data = _open(place, f"index.{ending}"), _open(place, f"data.{ending}")
                    meanings[wanted] = find_definitions(
                        index, data, inventory.sense_keys.subset(senses[wanted])
                    )
    if len(wanted := np.flatnonzero(meanings == "")):
        meanings[wanted] = _by_relatives(inventory, senses[wanted])
    return list(meanings)


def _places() -> list[Path]:
    return _existing(
        os.environ.get("FASTSENSE_DATA"), os.environ.get("NLTK_DATA", ""), os.environ.get("HOME", "~")
    )


@cache
def _existing(root: str | None, nltk_data: str, home: str) -> list[Path]:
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


def _by_relatives(inventory: Inventory, senses: Ids) -> list[str]:
    synsets = inventory.sense_synsets[senses]
    members, relatives = _members(inventory, synsets), _relatives(inventory, synsets)
    meanings = []
    for sense, synset, relative, head in zip(
        senses.tolist(), synsets.tolist(), relatives, _heads(inventory, synsets), strict=True
    ):
        synonyms = ", ".join([lemma for member, lemma in members[synset] if member != sense])
        meaning = f"{synonyms}; {relative}" if synonyms and relative else synonyms or relative or head
        meanings.append(meaning.replace("_", " "))
    return meanings


def _members(inventory: Inventory, synsets: Ids) -> dict[int, list[tuple[int, str]]]:
    """The senses of each synset, with their lemmas."""
    senses = np.flatnonzero(np.isin(inventory.sense_synsets, synsets))
    lemmas = inventory.lemmas.take(inventory.entry_lemmas[inventory.sense_entries[senses]])
    members = defaultdict(list)
    for synset, sense, lemma in zip(
        inventory.sense_synsets[senses].tolist(), senses.tolist(), lemmas, strict=True
    ):
        members[synset].append((sense, lemma))
    return members


def _relatives(inventory: Inventory, synsets: Ids) -> list[str]:
    """For each synset, the first of its pointers that has a wording, or nothing."""
    starts = inventory.relation_starts[synsets]
    counts = inventory.relation_starts[synsets + 1] - starts
    owners = np.repeat(np.arange(len(synsets)), counts)
    pointers = ranges(starts, counts)
    worded = np.flatnonzero(np.isin(inventory.relation_kinds[pointers], list(_WORDING)))
    owners, firsts = np.unique(owners[worded], return_index=True)
    pointers = pointers[worded[firsts]]
    kinds, heads = (
        inventory.relation_kinds[pointers].tolist(),
        _heads(inventory, inventory.relation_targets[pointers]),
    )
    relatives = np.full(len(synsets), "", object)
    relatives[owners] = [f"{_WORDING[kind]} {head}" for kind, head in zip(kinds, heads, strict=True)]
    return list(relatives)


def _heads(inventory: Inventory, synsets: Ids) -> list[str]:
    return [name.rsplit(".", 2)[0] for name in inventory.synset_names.take(synsets)]
