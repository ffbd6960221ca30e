"""From annotated documents to the arrays that trainers and disambiguators read."""

import re
from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import NamedTuple

import numpy as np

from fastsense.arrays import Ids, Offsets
from fastsense.inventory.inventory import Inventory, SenseFlag
from fastsense.strings import Strings
from fastsense.text.analyzer import Analyzer
from fastsense.text.annotated import glosstag
from fastsense.text.annotated.document import TREEBANK_MARKS, Document, Word
from fastsense.text.annotated.labelled import Labelled, starts_of
from fastsense.text.tokenizer import from_sentences
from fastsense.text.tokens import Analysis, Tag, Tokens

_POSSESSIVE = re.compile(r"(?<=\w)(?=['’]s(?: |$))|(?<=\ws)(?=['’](?: |$))", re.IGNORECASE)
_UNKNOWN = -1
_MAX_WIDTH = 255


class _Token(NamedTuple):
    """What a file says of one of our tokens."""

    tag: int
    entry: int
    width: int
    has_lemma: bool  # its own or, in a multiword lemma, a share of one


def to_labelled(documents: Iterable[Document], inventory: Inventory) -> Labelled:
    """The documents with all their instances, also those that have no entry or no gold sense.

    The file's tokens, tags and lemmas are used. Our analyser supplies those that it leaves out.
    """
    # Words repeat, so each distinct one is cut and looked up once.
    kinds: dict[tuple[str, Tag | None, str], int] = {}
    words, instance_words, key_counts = array("q"), array("q"), array("q")
    sentence_starts, document_starts = array("q", [0]), array("q", [0])
    ids: list[str] = []
    keys: list[str] = []
    headers = []
    for document in _with_headwords(documents, inventory):
        for sentence in filter(None, document.sentences):
            for text, tag, lemma, instance, right, is_name, _ in sentence:
                if instance and not is_name:
                    instance_words.append(len(words))
                    ids.append(instance)
                    keys += right
                    key_counts.append(len(right))
                words.append(kinds.setdefault((text, tag, lemma), len(kinds)))
            sentence_starts.append(len(words))
        document_starts.append(len(sentence_starts) - 1)
        headers.append((document.id, document.source, document.synset))

    parts = [_cut(text) for text, _, _ in kinds]
    part_counts = np.array([len(texts) for texts in parts], np.int64)
    word_kinds = np.asarray(words)
    word_starts = starts_of(part_counts[word_kinds])
    shifts = starts_of(part_counts)[word_kinds] - word_starts[:-1]
    token_parts = np.repeat(shifts, part_counts[word_kinds]) + np.arange(word_starts[-1])

    spelt = from_sentences([parts])
    tokens = Tokens(
        spelt.forms, spelt.ids[token_parts], word_starts[sentence_starts], np.array(document_starts)
    )
    given = [
        token
        for (_, tag, lemma), texts in zip(kinds, parts, strict=True)
        for token in _given(texts, tag, lemma, inventory)
    ]
    columns = np.array(given, np.int32).reshape(-1, len(_Token._fields)).T
    positions = word_starts[instance_words]
    analysis = _analysis(tokens, inventory, *(column[token_parts] for column in columns))

    owners = np.repeat(np.arange(len(ids)), key_counts)
    senses = inventory.find_senses(keys)
    known = (senses >= 0) & (inventory.sense_entries[senses] == analysis.entries[positions[owners]])
    gold_starts, gold = _grouped(owners[known], senses[known], len(ids))
    return Labelled(
        inventory,
        analysis,
        document_ids=Strings.of(name for name, _, _ in headers),
        document_sources=np.array([source for _, source, _ in headers], np.uint8),
        document_synsets=np.array([synset for _, _, synset in headers], np.int32),
        ids=Strings.of(ids),
        positions=positions,
        gold_starts=gold_starts,
        gold=gold,
        unknown=Counter(keys[position] for position in np.flatnonzero(~known)),
    )


def _with_headwords(documents: Iterable[Document], inventory: Inventory) -> Iterator[Document]:
    """Leads each gloss with its synset's first lemma and a colon, so that every synset has an instance."""
    heads = None
    for document in documents:
        if document.synset < 0:
            yield document
        elif len(inventory.synset_lexfiles) != glosstag.SYNSETS:  # its labels may still serve
            yield document._replace(synset=-1)
        else:
            heads = heads or _headwords(inventory)
            lead = [heads[document.synset]._replace(id=f"{document.id}_head"), Word(":", Tag.PUNCT)]
            yield document._replace(sentences=[lead + document.sentences[0], *document.sentences[1:]])


def _headwords(inventory: Inventory) -> dict[int, Word]:
    lemmas = inventory.entry_lemmas[inventory.sense_entries]
    senses = np.flatnonzero(lemmas == inventory.synset_name_lemmas[inventory.sense_synsets])
    tags = list(Tag)
    rows = zip(
        inventory.sense_synsets[senses].tolist(),
        inventory.lemmas.take(lemmas[senses]),
        inventory.entry_pos[inventory.sense_entries[senses]].tolist(),
        inventory.sense_keys.take(senses),
        (inventory.sense_flags[senses] & SenseFlag.NAME.value).tolist(),
        strict=True,
    )
    return {
        synset: Word(_spelt(lemma, is_name), tags[pos], lemma, keys=(key,))
        for synset, lemma, pos, key, is_name in rows
    }


def _spelt(lemma: str, is_name: bool) -> str:
    return " ".join(word.capitalize() if is_name else word for word in lemma.split("_"))


def _cut(text: str) -> list[str]:
    """A file's token as ours: the words of a multiword token, with possessive endings apart."""
    return [TREEBANK_MARKS.get(part, part) for part in _POSSESSIVE.sub(" ", text).split()] or [text]


def _given(texts: list[str], tag: Tag | None, lemma: str, inventory: Inventory) -> list[_Token]:
    if tag is Tag.PROPN:  # the analyser knows which names have senses
        return [_Token(tag, -1, 1, False)] * len(texts)
    if tag is None or (len(texts) > 1 and not lemma):
        return [_Token(_UNKNOWN, -1, 1, False)] * len(texts)
    entry = inventory.find_entry(lemma, tag) if lemma and len(texts) <= _MAX_WIDTH else -1
    width = len(texts)
    if width > 1 and texts[-1][0] in "'’" and "'" not in lemma:
        width -= 1  # "person's", labelled as "person"
    inner = _Token(_UNKNOWN, -1, 1, bool(lemma))
    first = _Token(tag, entry, width if entry >= 0 else 1, bool(lemma))
    return [first] + [inner] * (width - 1) + [_Token(_UNKNOWN, -1, 1, False)] * (len(texts) - width)


def _analysis(
    tokens: Tokens, inventory: Inventory, tags: Ids, entries: Ids, widths: Ids, has_lemma: Ids
) -> Analysis:
    """What the file says, laid over what our analyser finds."""
    found = Analyzer(inventory).analyze(tokens)
    # SemCor leaves an idiom's tag on each of its words, so that "in which" is two adverbs.
    is_function_word = (tags <= Tag.ADV) & (has_lemma == 0) & (found.tags > Tag.PROPN)
    tags = np.where((tags == _UNKNOWN) | is_function_word, found.tags, tags)
    lemmas_before = starts_of(has_lemma)
    overlaps = lemmas_before[np.arange(len(tokens)) + found.widths] > lemmas_before[:-1]
    fills = (tags == found.tags) & ~overlaps
    return Analysis(
        tokens,
        tags.astype(np.uint8),
        np.where(fills, found.entries, entries),
        np.where(fills, found.widths, widths).astype(np.uint8),
    )


def _grouped(owners: Offsets, senses: Ids, instances: int) -> tuple[Offsets, Ids]:
    """Each instance's senses, without the repeats that two spellings of one key would give."""
    pairs = np.unique(owners << 32 | senses)
    return starts_of(np.bincount(pairs >> 32, minlength=instances)), (pairs & 0xFFFFFFFF).astype(np.int32)
