"""spaCy's tokens, tags, lemmas and parse as an `Analysis`. Our analyser supplies whatever spaCy left out."""

from collections.abc import Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.strings import StringStore, get_string_id
from spacy.tokens import Doc

from fastsense.arrays import Bytes, Ids, Offsets
from fastsense.inventory.inventory import Inventory
from fastsense.tagging.tagger import Tagger
from fastsense.text.analyzer import Analyzer
from fastsense.text.annotated.tagsets import tag_named
from fastsense.text.blocks import Documents, numbered_ids
from fastsense.text.tokenizer import from_sentences, number_forms
from fastsense.text.tokens import Analysis, Tag, Tokens

Mask = NDArray[np.bool_]

ATTRIBUTES = ("IDX", "LENGTH", "IS_SPACE", "SENT_START", "ORTH", "LEMMA", "POS", "TAG", "DEP", "HEAD")
UNTAGGED = len(Tag)
TAG_OF_POS = np.full(max(POS_IDS.values()) + 1, UNTAGGED, np.uint8)
TAG_OF_POS[list(POS_IDS.values())] = [tag_named(name) if name else UNTAGGED for name in POS_IDS]
# WordNet counts "two" and "all" as adjectives, and "not" as an adverb.
MAY_HAVE_SENSES = np.isin(list(Tag), [Tag.NOUN, Tag.VERB, Tag.ADJ, Tag.ADV, Tag.NUM, Tag.DET, Tag.PART])


def _is(column: NDArray[Any], *strings: str) -> Mask:
    """Where a column of spaCy's string ids holds one of these."""
    wanted = np.array([get_string_id(string) for string in strings], np.uint64).view(np.int64)
    found: Mask = (column[:, None] == wanted).any(axis=1)
    return found


class Parse(NamedTuple):
    """The tokens of several `Doc`s, end to end. The fields are `ATTRIBUTES`, and then each token's `Doc`."""

    starts: Offsets
    lengths: Offsets
    is_space: Offsets
    is_sentence_start: Offsets  # 1 if so; -1 if not, and 0 if nothing has decided
    texts: Offsets
    lemmas: Offsets
    pos: Offsets
    penn: Offsets
    relations: Offsets
    heads: Offsets  # relative to the token
    docs: Offsets

    @classmethod
    def of(cls, docs: Sequence[Doc]) -> Self:
        table = np.concatenate([doc.to_array([*ATTRIBUTES]) for doc in docs]).view(np.int64)
        return cls._make((*table.T, np.repeat(np.arange(len(docs)), list(map(len, docs)))))


def analyze_docs(docs: Sequence[Doc], tagger: Tagger) -> tuple[Documents, Analysis]:
    parse, strings = Parse.of(docs), docs[0].vocab.strings
    texts = [doc.text for doc in docs]
    firsts, lasts = _words(parse, texts, tagger.analyzer)
    documents, tokens = _tokens(parse, texts, firsts, lasts)
    found = tagger.analyzer.analyze(tokens)
    if tagger.inventory.is_literal:
        return documents, found
    tags = _tags(parse, found, firsts, lasts)
    entries = _entries(tags, np.where(firsts == lasts, parse.lemmas[firsts], 0), strings, tagger.inventory)
    analysis = _with_lemmas(found, tags, entries, tagger.inventory)
    _join_particles(analysis, parse, firsts, tagger.inventory)
    return documents, analysis


def _words(parse: Parse, texts: list[str], analyzer: Analyzer) -> tuple[Offsets, Offsets]:
    """Each word's first and last token. spaCy cuts at hyphens, which is undone in lemmas: "well-known"."""
    ends, is_word = parse.starts + parse.lengths, parse.is_space == 0
    touches = (ends[:-1] == parse.starts[1:]) & is_word[:-1] & is_word[1:]  # never so across two Docs
    hyphens = np.flatnonzero(_is(parse.texts[1:-1], "-") & touches[:-1] & touches[1:]) + 1
    lasts = np.arange(len(ends))
    if len(hyphens):
        opens = np.diff(hyphens, prepend=-3) > 2
        runs = np.stack([hyphens[opens] - 1, hyphens[np.roll(opens, -1)] + 1], axis=1)
        alone = [[texts[parse.docs[first]][parse.starts[first] : ends[last]]] for first, last in runs]
        for first, last in runs[analyzer.analyze(from_sentences([alone])).entries >= 0]:
            lasts[first], is_word[first + 1 : last + 1] = last, False
    return np.flatnonzero(is_word), lasts[is_word]


def _tokens(parse: Parse, texts: list[str], firsts: Offsets, lasts: Offsets) -> tuple[Documents, Tokens]:
    utf8 = np.frombuffer("".join(texts).encode(), np.uint8)
    byte_of_character = np.append(np.flatnonzero(utf8 & 0xC0 != 0x80), len(utf8))
    text_starts = np.cumsum([0, *map(len, texts)])
    owners = parse.docs[firsts]
    spans = np.stack([parse.starts[firsts], parse.starts[lasts] + parse.lengths[lasts]], axis=1)
    byte_spans = byte_of_character[spans + text_starts[owners, None]]

    # Without a parser or a sentencizer, only a Doc's first token starts a sentence.
    is_undecided = parse.is_sentence_start[1:] == 0
    follows_stop = np.append(False, is_undecided & _is(parse.texts[:-1], ".", "?", "!"))[: len(parse.docs)]
    sentences = np.cumsum((parse.is_sentence_start == 1) | follows_stop)[firsts] + owners
    sentence_starts = np.append(np.flatnonzero(np.diff(sentences, prepend=-1)), len(firsts))
    document_starts = np.searchsorted(owners[sentence_starts[:-1]], np.arange(len(texts) + 1))

    bounds = byte_of_character[np.stack([text_starts[:-1], text_starts[1:]], axis=1)]
    documents = Documents(utf8, bounds, numbered_ids(np.arange(len(texts))), pretokenized=False)
    forms, ids = number_forms(utf8, byte_spans, verbatim=False)
    return documents, Tokens(forms, ids, sentence_starts, document_starts, spans, byte_spans)


def _tags(parse: Parse, found: Analysis, firsts: Offsets, lasts: Offsets) -> Bytes:
    tags = TAG_OF_POS[parse.pos]
    # spaCy calls every "be" an auxiliary, but one that heads its clause is a verb with senses.
    heads_clause = (parse.relations != 0) & ~_is(parse.relations, "aux", "auxpass") & ~_is(parse.penn, "MD")
    tags[(tags == Tag.AUX) & heads_clause] = Tag.VERB
    tags, relations = tags[firsts], parse.relations[firsts]
    is_ours = (tags == UNTAGGED) | (firsts != lasts)
    is_ours |= (tags == Tag.AUX) & (found.tags == Tag.VERB) & (relations == 0)  # no parse to decide it
    is_ours |= (tags == Tag.VERB) & (found.tags == Tag.ADJ) & _is(relations, "amod")  # "powdered milk"
    return np.where(is_ours, found.tags, tags)


def _with_lemmas(found: Analysis, tags: Bytes, entries: Ids, inventory: Inventory) -> Analysis:
    """spaCy's entries where it has them, and else ours; and our multiwords where they fit its tags."""
    has_entry = (found.entries >= 0) & (found.widths == 1)
    is_ours = has_entry & (entries < 0) & MAY_HAVE_SENSES[tags]
    # WordNet has senses of "troops" and "best" that spaCy's lemmas, "troop" and "good", would hide.
    as_written = inventory.lemmas.find_all(found.tokens.forms.lowered)[found.tokens.ids]
    is_own_lemma = has_entry & (inventory.entry_lemmas[found.entries] == as_written)
    is_ours |= is_own_lemma & (tags == found.tags) & (tags != Tag.VERB)

    for name in np.flatnonzero(tags == Tag.PROPN).tolist():
        if found.tags[name] == Tag.PROPN:  # our analyser knows that "Mr Bush" is not WordNet's Bush
            is_ours[name], entries[name] = has_entry[name], -1
        elif not _can_be_name(entries[name], inventory):  # and "Apple said" is not about the fruit
            is_ours[name], entries[name] = (
                has_entry[name] and _can_be_name(found.entries[name], inventory),
                -1,
            )

    in_multiword = _in_multiwords(found, tags)
    is_ours |= in_multiword
    return Analysis(
        found.tokens,
        np.where(is_ours, found.tags, tags),
        np.where(is_ours, found.entries, entries),
        np.where(in_multiword, found.widths, np.uint8(1)),
    )


def _can_be_name(entry: int, inventory: Inventory) -> bool:
    return entry >= 0 and bool(inventory.sense_capitals[inventory.senses(entry)].any())


def _in_multiwords(found: Analysis, tags: Bytes) -> Mask:
    """The tokens of our multiwords, but for verbs that start with no verb and nouns that hold no noun."""
    inside = np.zeros(len(tags), np.bool_)
    for start in np.flatnonzero(found.widths > 1).tolist():
        span = slice(start, start + int(found.widths[start]))
        kind, given = found.tags[start], tags[span].tolist()
        if kind == Tag.VERB:
            inside[span] = given[0] == Tag.VERB
        else:
            inside[span] = kind != Tag.NOUN or Tag.NOUN in given or Tag.PROPN in given
    return inside


def _entries(tags: Bytes, lemmas: Offsets, strings: StringStore, inventory: Inventory) -> Ids:
    entries = np.full(len(tags), -1, np.int32)
    wanted = np.flatnonzero((tags <= Tag.PROPN) & (lemmas != 0))
    spelt = from_sentences([[[strings[lemma] for lemma in lemmas[wanted].view(np.uint64).tolist()]]])
    rows = inventory.lemmas.find_all(spelt.forms.lowered)[spelt.ids]
    wanted, rows = wanted[rows >= 0], rows[rows >= 0]
    entries[wanted] = inventory.lemma_entries[rows, np.where(tags == Tag.PROPN, Tag.NOUN, tags)[wanted]]
    return entries


def _join_particles(analysis: Analysis, parse: Parse, firsts: Offsets, inventory: Inventory) -> None:
    """Gives the verb in "gave the plan up" the lemma give_up, and leaves the particle without a sense."""
    for particle in np.flatnonzero(_is(parse.relations[firsts], "prt")).tolist():
        token = firsts[particle]
        head = token + parse.heads[token]
        verb = np.searchsorted(firsts, head, "right") - 1
        is_free = analysis.widths[verb] == analysis.widths[particle] == 1 and analysis.entries[verb] >= 0
        if not is_free or analysis.tags[verb] != Tag.VERB:
            continue
        lemma = inventory.lemmas[inventory.entry_lemmas[analysis.entries[verb]]]
        word = analysis.tokens.forms[analysis.tokens.ids[particle]]
        if (entry := inventory.find_entry(f"{lemma} {word}", Tag.VERB)) >= 0:
            analysis.entries[verb], analysis.entries[particle] = entry, -1
            analysis.tags[particle] = Tag.PART
            analysis.widths[verb] = 2 if particle == verb + 1 else 1
