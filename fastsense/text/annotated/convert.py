"""From annotated documents to the arrays that trainers and disambiguators read."""

from array import array
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from itertools import chain, count

import numpy as np

from fastsense.common.arrays import Ids, Offsets, starts_of
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import Inventory, SenseFlag
from fastsense.text.analyzer import Analyzer
from fastsense.text.annotated import glosstag
from fastsense.text.annotated.document import Document, Word
from fastsense.text.annotated.labelled import Labelled
from fastsense.text.annotated.words import Words
from fastsense.text.tokens import Tag


def to_labelled(documents: Iterable[Document], inventory: Inventory) -> Labelled:
    """The documents with all their instances, also those that have no entry or no gold sense.

    The file's tokens, tags and lemmas are used. Our analyser supplies those that it leaves out.
    """
    instance_words, key_counts = array("q"), array("q")
    ids: list[str] = []
    keys: list[str] = []
    headers = []

    def noted() -> Iterator[Document]:
        numbers = count()
        for document in _with_headwords(documents, inventory):
            for word, number in zip(chain.from_iterable(document.sentences), numbers, strict=False):
                if word.id and not word.is_name:
                    instance_words.append(number)
                    ids.append(word.id)
                    keys.extend(word.keys)
                    key_counts.append(len(word.keys))
            headers.append((document.id, document.source, document.synset))
            yield document

    words = Words.of(noted())
    positions = words.token_starts[instance_words]
    analysis = Analyzer(inventory).analyze(replace(words.tokens, given=words.given(inventory)))
    analysis = replace(analysis, tokens=words.tokens)

    owners = np.repeat(np.arange(len(ids)), key_counts)
    senses = inventory.within_entries(inventory.find_senses(keys), analysis.entries[positions[owners]])
    known = senses >= 0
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


def _grouped(owners: Offsets, senses: Ids, instances: int) -> tuple[Offsets, Ids]:
    """Each instance's senses, without the repeats that two spellings of one key would give."""
    pairs = np.unique(owners << 32 | senses)
    return starts_of(np.bincount(pairs >> 32, minlength=instances)), (pairs & 0xFFFFFFFF).astype(np.int32)
