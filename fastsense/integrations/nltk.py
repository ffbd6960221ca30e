"""Our senses as NLTK's synsets, and a stand-in for `nltk.wsd.lesk`."""

import os
from collections import Counter
from collections.abc import Iterable
from functools import cache, lru_cache
from typing import Any

from nltk.corpus import wordnet as installed
from nltk.corpus.reader.wordnet import Synset, WordNetError

from fastsense.datasets import data_path
from fastsense.errors import InputError, NotFoundError, SettingsError
from fastsense.integrations import ModelSource
from fastsense.inventory.inventory import POS_LETTERS, POS_OF_LETTER, Inventory
from fastsense.inventory.wordnet import open_wordnet
from fastsense.model import Model
from fastsense.saving import load
from fastsense.text.tokenizer import from_sentences, tokenize
from fastsense.text.tokens import Analysis, Tag
from fastsense.wsd.terms.layer import revised

CACHED_WORDS = 1 << 12

_load = lru_cache(maxsize=1)(load)  # lesk is called once a word


@cache
def find_wordnet() -> Any:
    """NLTK's own WordNet, or else the one under FASTSENSE_DATA."""
    try:
        installed.ensure_loaded()
    except (LookupError, OSError, ValueError) as error:
        try:
            folder = data_path("wordnet")
        except InputError:
            raise InputError(
                "NLTK finds no WordNet that it may read. Run `python -m nltk.downloader wordnet`.\n"
                "NLTK refuses one that conda installed: copy its nltk_data, and run `chmod -R go-w` on that."
            ) from error
        return open_wordnet(folder)
    return installed


def to_synset(sense_key: str, wordnet: Any = None) -> Synset:
    """By sense key, because offsets and names differ between builds of WordNet."""
    reader = wordnet or find_wordnet()
    try:
        return reader.lemma_from_key(sense_key).synset()
    except (WordNetError, ValueError, KeyError) as error:
        raise NotFoundError(
            f"NLTK's WordNet has no sense {sense_key!r}. Pass the model's own WordNet as `wordnet`."
        ) from error


def lesk(
    context_sentence: Iterable[str],
    ambiguous_word: str,
    pos: str | None = None,
    synsets: Iterable[Synset] | None = None,
    lang: str = "eng",
    *,
    model: ModelSource = "default",
    wordnet: Any = None,
) -> Synset | None:
    """The word's synset in a context of tokens or text, or None if it has none. Arguments are as in NLTK."""
    if lang != "eng":
        raise SettingsError(f"lesk works in English (lang='eng'), not {lang!r}.")
    if pos and pos not in POS_OF_LETTER:
        raise SettingsError(f"There is no part of speech {pos!r}. Choose from: {', '.join(POS_OF_LETTER)}.")
    if synsets is None:
        synsets = (wordnet or find_wordnet()).synsets(ambiguous_word)
    kinds = "as" if pos == "a" else pos  # satellites are adjectives too
    offered = [synset for synset in synsets if not kinds or synset.pos() in kinds]
    if not offered:
        return None
    loaded = model if isinstance(model, Model) else _load(os.fspath(model))
    synset_of, entries = _senses_of(tuple(offered), loaded.inventory, id(offered[0]))
    if not synset_of:
        raise NotFoundError(f"The model's inventory has none of the synsets of {ambiguous_word!r}.")

    analysis, position = _locate(loaded, context_sentence, ambiguous_word)
    _settle_entry(analysis, position, entries, loaded.inventory)
    _, choices = revised(analysis, loaded.disambiguator().disambiguate(analysis), loaded.glossaries)
    candidates = choices.candidates
    target = candidates.positions.searchsorted(position, "right") - 1  # the word, or a term that holds it
    own = slice(*candidates.starts[target : target + 2].tolist())
    ranked = candidates.senses[own][(-choices.probabilities[own]).argsort(kind="stable")].tolist()
    if ranked and ranked[0] >= len(loaded.inventory.sense_synsets):
        return None  # an added glossary's sense, for which NLTK has no synset
    return next((synset_of[sense] for sense in ranked if sense in synset_of), offered[0])


@lru_cache(CACHED_WORDS)
def _senses_of(
    synsets: tuple[Synset, ...], inventory: Inventory, _identity: int
) -> tuple[dict[int, Synset], Counter[int]]:
    """The synsets by our senses, and how many each entry is in.

    The identity of one is in the cache's key, since NLTK compares the synsets of different readers by name.
    """
    lemmas = [lemma for synset in synsets for lemma in synset.lemmas()]
    senses = inventory.find_senses(lemma.key() for lemma in lemmas).tolist()
    synset_of = {sense: lemma.synset() for sense, lemma in zip(senses, lemmas, strict=True) if sense >= 0}
    return synset_of, Counter(inventory.sense_entries[list(synset_of)].tolist())


def _locate(model: Model, context: Iterable[str], word: str) -> tuple[Analysis, int]:
    """The first place of the word, as written or as a lemma. A word that is not there is put at the end."""
    tokens = tokenize([context]) if isinstance(context, str) else from_sentences([[list(context)]])
    analysis = model.analyzer.analyze(tokens)
    # Forms are numbered in order of first use.
    if (form := tokens.forms.lowered.find(word.lower())) >= 0:
        return analysis, tokens.ids.tolist().index(form)
    entries = {model.inventory.find_entry(word, pos) for pos in range(len(POS_LETTERS))} - {-1}
    for position, entry in enumerate(analysis.entries.tolist()):
        if entry in entries:
            return analysis, position
    return model.analyzer.analyze(from_sentences([[[*tokens.forms.take(tokens.ids), word]]])), len(tokens)


def _settle_entry(analysis: Analysis, position: int, entries: Counter[int], inventory: Inventory) -> None:
    """Makes the word one of these entries."""
    if analysis.entries[position] not in entries:
        tag = Tag.NOUN if analysis.tags[position] == Tag.PROPN else analysis.tags[position]
        entry = max(entries, key=lambda entry: (inventory.entry_pos[entry] == tag, entries[entry]))
        analysis.entries[position], analysis.tags[position] = entry, inventory.entry_pos[entry]
        analysis.widths[position] = 1
    for start, width in enumerate(analysis.widths[:position].tolist()):
        if start + width > position:
            analysis.entries[start], analysis.widths[start] = -1, 1
