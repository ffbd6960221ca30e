"""Turns the records that a reader of any source gives into an inventory."""

import hashlib
import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby, pairwise

import numpy as np

from fastsense.common.arrays import Ids
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import FINGERPRINT_BYTES, Inventory, Relation, SenseFlag
from fastsense.inventory.packing import Tails, narrowed
from fastsense.inventory.wording import Terms, Wording
from fastsense.text.function_words import FUNCTION_WORDS
from fastsense.text.tokenizer import tokenize
from fastsense.text.tokens import Tag


@dataclass(frozen=True)
class SynsetRecord:
    name: str
    gloss: str  # the definition and the examples
    lexfile: int = 0
    relations: Iterable[tuple[Relation, str]] = ()  # each with its target's name
    definition: str = ""


@dataclass(frozen=True)
class SenseRecord:
    spellings: Sequence[str]  # the lemma as written, in one or more letter cases
    pos: Tag
    key: str
    synset: str  # its name
    count: int = 0
    cased: bool = False  # whether the lemma means this only in the letter case of its first spelling

    @property
    def entry(self) -> tuple[str, Tag]:
        lemma = "_".join(self.spellings[0].split())
        return lemma if self.cased else lemma.lower(), self.pos


@dataclass(frozen=True, order=True)
class ExceptionRecord:
    form: str
    pos: Tag
    lemma: str


def build_inventory(
    synsets: Sequence[SynsetRecord],
    senses: Iterable[SenseRecord],
    exceptions: Iterable[ExceptionRecord] = (),
    literal: bool = False,
) -> Inventory:
    """The synsets keep their order, and so do the senses of each entry. See `Inventory.is_literal`."""
    senses = sorted(_shared_with_cased(list(senses)), key=lambda sense: sense.entry)
    sizes = {entry: len(list(group)) for entry, group in groupby(sense.entry for sense in senses)}
    entry_ids = {entry: position for position, entry in enumerate(sizes)}
    lemmas = Strings.of(dict.fromkeys(lemma for lemma, _ in sizes))
    synset_ids = {synset.name: position for position, synset in enumerate(synsets)}

    heads = [synset.name.rsplit(".", 2)[0] for synset in synsets]
    name_lemmas = lemmas.find_all(Strings.of(heads))
    name_tails = [
        synset.name.removeprefix(head) if lemma >= 0 else synset.name
        for synset, head, lemma in zip(synsets, heads, name_lemmas, strict=True)
    ]
    glosses = _content_words([synset.gloss for synset in synsets], literal)
    gloss_words = Strings.of(sorted(set().union(*glosses)))
    gloss_ids = gloss_words.find_all(Strings.of(word for gloss in glosses for word in sorted(gloss)))
    pointers = [sorted({(kind, synset_ids[name]) for kind, name in synset.relations}) for synset in synsets]
    exceptions = sorted(set(exceptions))
    keys = "\n".join(sense.key for sense in senses).encode()

    return Inventory(
        lemmas=lemmas,
        entry_lemmas=lemmas.find_all(Strings.of(lemma for lemma, _ in sizes)),
        entry_pos=np.array([pos for _, pos in sizes], np.uint8),
        entry_starts=_starts(sizes.values()),
        sense_synsets=np.array([synset_ids[sense.synset] for sense in senses], np.int32),
        sense_counts=np.array([sense.count for sense in senses], np.int32),
        sense_flags=np.array([_flags(sense) for sense in senses], np.uint8),
        sense_key_tails=Tails.of([sense.key.removeprefix(sense.entry[0]) for sense in senses]),
        synset_lexfiles=np.array([synset.lexfile for synset in synsets], np.uint8),
        synset_name_lemmas=name_lemmas,
        synset_name_tails=Tails.of(name_tails),
        gloss_words=gloss_words,
        gloss_starts=_starts(map(len, glosses)),
        gloss_word_ids=narrowed(gloss_ids, gloss_words),
        relation_starts=_starts(map(len, pointers)),
        relation_targets=np.array([target for group in pointers for _, target in group], np.int32),
        relation_kinds=np.array([kind for group in pointers for kind, _ in group], np.uint8),
        exception_forms=Strings.of(row.form for row in exceptions),
        exception_pos=np.array([row.pos for row in exceptions], np.uint8),
        exception_entries=np.array([entry_ids.get((row.lemma, row.pos), -1) for row in exceptions], np.int32),
        digest=np.frombuffer(hashlib.sha256(keys).digest()[:FINGERPRINT_BYTES], np.uint8),
        wording=Wording.of(
            Strings.of(synset.definition for synset in synsets),
            _terms(senses, exceptions, entry_ids) if literal else {},
        ),
    )


def has_inner_capital(term: str) -> bool:
    """Whether a term is like "IT" or "iOS". A first capital may be only a habit of the list's author."""
    return any(character.isupper() for word in re.findall(r"\w+", term) for character in word[1:])


def _shared_with_cased(senses: list[SenseRecord]) -> list[SenseRecord]:
    """A term that is found in any letter case is also found where a case-sensitive one is."""
    cased: dict[tuple[str, Tag], dict[str, SenseRecord]] = {}
    for sense in senses:
        if sense.cased:
            cased.setdefault(replace(sense, cased=False).entry, {})[sense.entry[0]] = sense
    listed = {(sense.entry, sense.key) for sense in senses} if cased else set()
    return senses + [
        replace(sense, spellings=other.spellings, cased=True)
        for sense in senses
        if cased and not sense.cased
        for other in cased.get(sense.entry, {}).values()
        if (other.entry, sense.key) not in listed
    ]


def _terms(
    senses: Sequence[SenseRecord], forms: Sequence[ExceptionRecord], entry_ids: dict[tuple[str, Tag], int]
) -> Terms:
    """A lemma comes before another lemma's form."""
    terms: Terms = {}
    cased = {sense.entry: sense.cased for sense in senses}
    for sense in senses:
        terms.setdefault((sense.spellings[0], sense.cased), entry_ids[sense.entry])
    for row in forms:
        terms.setdefault((row.form, cased[row.lemma, row.pos]), entry_ids[row.lemma, row.pos])
    return terms


def _starts(sizes: Iterable[int]) -> Ids:
    return np.cumsum([0, *sizes], dtype=np.int32)


def _flags(sense: SenseRecord) -> SenseFlag:
    capitals = [spelling != spelling.lower() for spelling in sense.spellings]
    return SenseFlag(
        SenseFlag.CAPITAL * any(capitals)
        | SenseFlag.NAME * all(capitals)
        | SenseFlag.KEY_HAS_LEMMA * sense.key.startswith(sense.entry[0])
    )


def _content_words(glosses: Sequence[str], literal: bool) -> list[set[str]]:
    """In an unknown language no word can be left out, and letter case may matter."""
    tokens = tokenize(glosses)
    words = list(tokens.forms if literal else tokens.forms.lowered)
    content = {word for word in words if any(map(str.isalpha, word))}
    content -= set() if literal else FUNCTION_WORDS
    ids = tokens.ids.tolist()
    bounds = pairwise(tokens.sentence_starts[tokens.document_starts])
    return [{words[form] for form in ids[start:end]} & content for start, end in bounds]
