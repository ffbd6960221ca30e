"""Reads a table of terms, sense ids and definitions. docs/inventories.md describes it."""

import re
import unicodedata
from collections.abc import Iterator, Sequence
from pathlib import Path

from fastsense.errors import InputError
from fastsense.inventory.builder import (
    ExceptionRecord,
    SenseRecord,
    SynsetRecord,
    build_inventory,
    has_inner_capital,
)
from fastsense.inventory.inventory import Inventory
from fastsense.text.function_words import FUNCTION_WORDS
from fastsense.text.readers.sheets import SENSE_ID, Row, read_rows
from fastsense.text.tokens import Tag

COLUMNS = {
    "term": ("term", "word", "lemma", "abbreviation", "acronym"),
    "sense id": SENSE_ID,
    "definition": ("definition", "gloss", "meaning", "description"),
}
CASE_COLUMN = {"case sensitive": ("case sensitive", "match case")}
ANSWERS = dict.fromkeys(("yes", "y", "true", "1", "x"), True) | dict.fromkeys(
    ("no", "n", "false", "0"), False
)
MAX_TERM_CHARACTERS = 200


def read_glossary(path: Path, encoding: str = "utf-8", plurals: bool = False) -> Inventory:
    """Rows that share a sense id are synonyms. With `plurals`, each term's English plural is found too."""
    rows = read_rows(path, COLUMNS, CASE_COLUMN, encoding)
    senses: dict[tuple[tuple[str, Tag], str], SenseRecord] = {}
    for sense in map(_sense, rows):
        senses.setdefault((sense.entry, sense.key), sense)
    listed = list(senses.values())
    return build_inventory(list(_synsets(rows)), listed, _plurals(listed) if plurals else (), literal=True)


def _sense(row: Row) -> SenseRecord:
    term, key = " ".join(unicodedata.normalize("NFC", row.cells["term"]).split()), row.cells["sense id"]
    if not term or not key:
        raise InputError(
            f"{row.place}: this row has no {'sense id' if term else 'term'}. Every row needs one."
        )
    if len(term) > MAX_TERM_CHARACTERS:
        raise InputError(
            f"{row.place}: this term has over {MAX_TERM_CHARACTERS} characters. Are the columns in order?"
        )
    answer = row.cells["case sensitive"]
    if answer and answer.lower() not in ANSWERS:
        raise InputError(f"{row.place}: 'case sensitive' must be yes, no or empty, not {answer[:40]!r}.")
    return SenseRecord([term], Tag.NOUN, key, key, cased=ANSWERS.get(answer.lower(), has_inner_capital(term)))


def _synsets(rows: Sequence[Row]) -> Iterator[SynsetRecord]:
    defined: dict[str, tuple[str, str]] = {}  # per sense id, its definition and where that stands
    for place, cells in rows:
        key, definition = cells["sense id"], " ".join(cells["definition"].split())
        earlier, earlier_place = defined.setdefault(key, (definition, place))
        if not earlier and definition:
            defined[key] = definition, place
        elif definition not in ("", earlier):
            line = earlier_place.rpartition(", ")[2]
            raise InputError(
                f"{place}: the sense id {key[:80]!r} has another definition on {line}. "
                "Give each meaning an id of its own in the whole table."
            )
    for key, (definition, place) in defined.items():
        if not definition:
            raise InputError(f"{place}: the sense {key[:80]!r} has no definition. A few keywords will do.")
        yield SynsetRecord(key, definition, definition=definition)


def _plurals(senses: Sequence[SenseRecord]) -> Iterator[ExceptionRecord]:
    for sense in senses:
        term = sense.spellings[0]
        if re.search("[^aeiou]y$", term):
            plural = term[:-1] + "ies"
        else:
            plural = term + ("es" if term.endswith(("s", "x", "z", "ch", "sh")) else "s")
        if term[-1].isalpha() and plural.lower() not in FUNCTION_WORDS:  # "its", "As"
            yield ExceptionRecord(plural, sense.pos, sense.entry[0])
