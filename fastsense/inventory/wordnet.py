"""Reads a folder in WordNet's database format, through NLTK."""

import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from fastsense.errors import InputError
from fastsense.inventory.builder import ExceptionRecord, SenseRecord, SynsetRecord, build_inventory
from fastsense.inventory.inventory import FILE_ENDINGS, POS_LETTERS, Inventory, Relation, normalised_key
from fastsense.text.tokens import Tag


def read_wordnet(folder: Path) -> Inventory:
    try:
        with warnings.catch_warnings(action="error", category=UserWarning):  # of a synset that is missing
            return _read(open_wordnet(folder), folder)
    except MemoryError:
        raise
    except Exception as error:  # NLTK's parser raises whatever a damaged line leads to
        raise InputError(
            f"NLTK cannot read {folder} as a WordNet: {error}\n"
            "It needs whole lexnames, index.*, data.* and *.exc files. If it refuses their links or "
            "permissions, as it does conda's, give it a copy: cp -r FOLDER COPY && chmod -R go-w COPY"
        ) from error


def _read(reader: Any, folder: Path) -> Inventory:
    lexfiles = {line.split()[1]: int(line.split()[0]) for line in _lines(folder / "lexnames")}
    synsets = [
        SynsetRecord(
            synset.name(),
            "; ".join([synset.definition(), *synset.examples()]),
            lexfiles[synset.lexname()],
            list(_relations(synset)),
            synset.definition(),
        )
        for letter in POS_LETTERS
        for synset in reader.all_synsets(letter)
    ]
    return build_inventory(synsets, _senses(reader, folder), _exceptions(folder))


def open_wordnet(folder: Path) -> Any:
    """NLTK's reader on this folder."""
    import nltk
    from nltk.corpus.reader.wordnet import WordNetCorpusReader

    class Reader(WordNetCorpusReader):  # type: ignore[misc]
        def map_wn(self, version: str = "wordnet") -> None:
            """The map serves other languages only, and needs a second WordNet in NLTK's own folders."""

    root = str(folder.resolve())
    if root not in nltk.data.path:
        nltk.data.path.append(root)  # NLTK's way to name a folder that it may read
    with warnings.catch_warnings(action="ignore"):  # that there are no other languages
        return Reader(root, None)


def _lines(path: Path) -> list[str]:
    return path.read_text(encoding="utf-8").splitlines()


def _relations(synset: Any) -> Iterator[tuple[Relation, str]]:
    for kind in Relation:
        method = f"{kind.name.lower()}s"  # the kinds are named after NLTK's methods
        if kind < Relation.ANTONYM:
            yield from ((kind, target.name()) for target in getattr(synset, method)())
        for lemma in synset.lemmas():
            yield from ((kind, target.synset().name()) for target in getattr(lemma, method)())


def _senses(reader: Any, folder: Path) -> Iterator[SenseRecord]:
    # NLTK's own `count` misses the satellites whose heads carry a position marker in this file.
    count_file = folder / "cntlist.rev"
    rows = map(str.split, _lines(count_file) if count_file.exists() else [])
    counts = {normalised_key(key): int(count) for key, _, count in rows}
    for pos, letter in enumerate(POS_LETTERS):
        for name in reader.all_lemma_names(letter):
            # `synsets` also gives those of the lemmas that `name` could be an inflection of.
            for synset in dict.fromkeys(reader.synsets(name, letter, check_exceptions=False)):
                if lemmas := [lemma for lemma in synset.lemmas() if lemma.name().lower() == name]:
                    key = lemmas[0].key()
                    spellings = [lemma.name() for lemma in lemmas]
                    yield SenseRecord(spellings, Tag(pos), key, synset.name(), counts.get(key, 0))


def _exceptions(folder: Path) -> Iterator[ExceptionRecord]:
    for pos, ending in enumerate(FILE_ENDINGS):
        for form, *lemmas in map(str.split, _lines(folder / f"{ending}.exc")):
            yield from (ExceptionRecord(form, Tag(pos), lemma) for lemma in lemmas)
