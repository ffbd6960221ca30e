"""spaCy's tokens, tags, lemmas and parse as an `Analysis`. Our analyser supplies whatever spaCy left out.

These are plain loops on purpose. They cost little beside spaCy's own work on each token, whereas the fixed
cost of array operations is large for the single sentences that spaCy is often called on.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import accumulate, pairwise

import numpy as np
from spacy.attrs import DEP, HEAD, IS_SPACE, LEMMA, ORTH, POS, SENT_START, SPACY, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.strings import get_string_id
from spacy.tokens import Doc

from fastsense.inventory.inventory import Inventory
from fastsense.tagging.tagger import Tagger
from fastsense.text.annotated.tagsets import tag_named
from fastsense.text.blocks import Documents, numbered_ids
from fastsense.text.tokenizer import number_forms
from fastsense.text.tokens import Analysis, Tag, Tokens

ATTRIBUTES: list[int | str] = [ORTH, SPACY, IS_SPACE, SENT_START, LEMMA, POS, TAG, DEP, HEAD]
UNTAGGED = -1
TAG_OF_POS = {int(pos): int(tag_named(name)) if name else UNTAGGED for name, pos in POS_IDS.items()}
NOUN, VERB, ADJ, PROPN, AUX = map(int, (Tag.NOUN, Tag.VERB, Tag.ADJ, Tag.PROPN, Tag.AUX))  # for speed
# WordNet counts "two" and "all" as adjectives, and "not" as an adverb.
MAY_HAVE_SENSES = frozenset(map(int, (NOUN, VERB, ADJ, Tag.ADV, Tag.NUM, Tag.DET, Tag.PART)))
MODAL, MODIFIER, PARTICLE = map(get_string_id, ("MD", "amod", "prt"))
AUXILIARY_RELATIONS = frozenset(map(get_string_id, ("aux", "auxpass")))
CACHED_LEMMAS = 1 << 16


@dataclass(slots=True)
class Word:
    """What spaCy says of a token. The relation is one of its string ids, or 0 without a parse."""

    text: str
    start: int
    end: int
    opens_sentence: bool
    lemma: str
    tag: int
    relation: int
    particle_of: "Word | None" = None
    position: int = -1  # among the words of all the Docs


class DocAnalyzer:
    def __init__(self, tagger: Tagger) -> None:
        self.analyzer, self.inventory = tagger.analyzer, tagger.inventory
        self._entry = lru_cache(CACHED_LEMMAS)(self._find_entry)

    def analyze(self, docs: Sequence[Doc]) -> tuple[Documents, Analysis]:
        texts, by_doc = [], []
        for text, words in map(_words, docs):
            texts.append(text)
            by_doc.append(list(self._rejoined(words)) if "-" in text else words)
        documents, tokens = _tokens(texts, by_doc)
        analysis = self.analyzer.analyze(tokens)
        if not self.inventory.is_literal:
            words = [word for words in by_doc for word in words]
            self._overrule(analysis, words)
            _join_particles(analysis, words, self.inventory)
        return documents, analysis

    def _rejoined(self, words: list[Word]) -> Iterator[Word]:
        """spaCy cuts at hyphens, which is undone in lemmas such as "well-known"."""
        first = 0
        while first < len(words):
            last = first
            while (
                last + 2 < len(words)
                and words[last + 1].text == "-"
                and words[last].end + 1 == words[last + 2].start
            ):
                last += 2
            if last > first and self._is_lemma(
                text := "".join(word.text for word in words[first : last + 1])
            ):
                yield Word(
                    text, words[first].start, words[last].end, words[first].opens_sentence, "", UNTAGGED, 0
                )
            else:
                yield from words[first : last + 1]
            first = last + 1

    def _is_lemma(self, text: str) -> bool:
        """As it is written, or without a plural's s."""
        spellings = {text, text.removesuffix("s"), text.replace("s-", "-", 1)}
        find = self.inventory.lemmas.find
        return any(find(form.lower().replace("-", gap)) >= 0 for form in spellings for gap in "-_")

    def _find_entry(self, lemma: str, tag: int) -> int:
        return self.inventory.find_entry(lemma, NOUN if tag == PROPN else tag) if lemma else -1

    def _overrule(self, analysis: Analysis, words: list[Word]) -> None:
        """Writes spaCy's choices over ours, but keeps the multiwords of ours that fit its tags."""
        tags, entries, widths = analysis.tags.tolist(), analysis.entries.tolist(), analysis.widths.tolist()
        kept_until = 0
        for at, word in enumerate(words):
            if at < kept_until:
                continue
            if widths[at] > 1:
                if _fits(tags[at], words[at : at + widths[at]]):
                    kept_until = at + widths[at]
                    continue
                entries[at], widths[at] = -1, 1
            if word.tag != UNTAGGED:
                tags[at], entries[at] = self._settle(word, tags[at], entries[at])
        analysis.tags[:], analysis.entries[:], analysis.widths[:] = tags, entries, widths

    def _settle(self, word: Word, our_tag: int, our_entry: int) -> tuple[int, int]:
        """A single word's tag and entry."""
        tag, ours = word.tag, (our_tag, our_entry)
        if tag == PROPN:
            if our_tag == PROPN:  # our analyser knows that "Mr Bush" is not WordNet's Bush
                return ours
            named = ((tag, self._entry(word.lemma, tag)), ours)  # and "Apple said" is not about the fruit
            return next((pair for pair in named if _can_be_name(pair[1], self.inventory)), (tag, -1))
        if tag == AUX and our_tag == VERB and not word.relation:  # only a parse could decide
            return ours
        if tag not in MAY_HAVE_SENSES:
            return tag, -1
        entry = self._entry(word.lemma, tag)
        if our_entry < 0 or entry == our_entry:
            return tag, entry
        if entry < 0 or (tag, our_tag, word.relation) == (VERB, ADJ, MODIFIER):  # "powdered milk"
            return ours
        # WordNet has senses of "troops" and "best" that spaCy's lemmas, "troop" and "good", would hide.
        if tag == our_tag != VERB and our_entry == self.inventory.find_entry(word.text, tag):
            return ours
        return tag, entry


def _words(doc: Doc) -> tuple[str, list[Word]]:
    """Also gives the text, for which `doc.text` would make an object of each token."""
    words: list[Word] = []
    tokens: list[Word] = []  # white space too
    particles = []
    strings, opens, start, parts = doc.vocab.strings, True, 0, []
    rows = doc.to_array(ATTRIBUTES).tolist()
    for orth, is_spaced, is_space, starts_sentence, lemma, pos, penn, relation, head in rows:
        # Without a parser or a sentencizer, only a Doc's first token starts a sentence.
        opens = opens or starts_sentence == 1 or (not starts_sentence and tokens[-1].text in (".", "?", "!"))
        tag = TAG_OF_POS[pos]
        # spaCy calls every "be" an auxiliary, but one that heads its clause is a verb with senses.
        if tag == AUX and relation and relation not in AUXILIARY_RELATIONS and penn != MODAL:
            tag = VERB
        text = strings[orth]
        word = Word(text, start, start + len(text), opens, strings[lemma], tag, relation)
        parts.append(text + " " * is_spaced)
        start = word.end + is_spaced
        if relation == PARTICLE:
            particles.append((word, (len(tokens) + head) % 2**64))  # the distance is unsigned
        tokens.append(word)
        if not is_space:
            words.append(word)
            opens = False
    for word, head in particles:
        word.particle_of = tokens[head]
    return "".join(parts), words


def _tokens(texts: list[str], by_doc: list[list[Word]]) -> tuple[Documents, Tokens]:
    """Also gives each word its position."""
    text_starts = list(accumulate(map(len, texts), initial=0))
    edges: list[int] = []
    shifted: list[int] = []
    sentence_starts: list[int] = []
    document_starts = [0]
    for shift, words in zip(text_starts, by_doc, strict=False):
        for word in words:
            word.position = len(edges) // 2
            if word.opens_sentence:
                sentence_starts.append(word.position)
            edges += word.start, word.end
            shifted += shift + word.start, shift + word.end
        document_starts.append(len(sentence_starts))
    sentence_starts.append(len(edges) // 2)

    utf8 = np.frombuffer("".join(texts).encode(), np.uint8)
    bounds = np.array(list(pairwise(text_starts)), np.int64)
    spans, byte_spans = np.array([edges, shifted], np.int64).reshape(2, -1, 2)
    if len(utf8) > text_starts[-1]:
        byte_of_character = np.append(np.flatnonzero(utf8 & 0xC0 != 0x80), len(utf8))
        bounds, byte_spans = byte_of_character[bounds], byte_of_character[byte_spans]
    forms, ids = number_forms(utf8, byte_spans, verbatim=False)
    tokens = Tokens(forms, ids, np.array(sentence_starts), np.array(document_starts), spans, byte_spans)
    return Documents(utf8, bounds, numbered_ids(np.arange(len(texts))), pretokenized=False), tokens


def _fits(tag: int, words: list[Word]) -> bool:
    """A multiword verb must start with a verb, and a multiword noun must hold a noun."""
    if tag == VERB:
        return words[0].tag in (VERB, UNTAGGED)
    return tag != NOUN or any(word.tag in (NOUN, PROPN, UNTAGGED) for word in words)


def _can_be_name(entry: int, inventory: Inventory) -> bool:
    return entry >= 0 and any(inventory.sense_capitals[sense] for sense in inventory.senses(entry))


def _join_particles(analysis: Analysis, words: list[Word], inventory: Inventory) -> None:
    """Gives the verb in "gave the plan up" the lemma give_up, and leaves the particle without a sense."""
    for word in words:
        if word.particle_of is None or word.particle_of.position < 0:
            continue
        verb, particle = word.particle_of.position, word.position
        is_free = analysis.widths[verb] == analysis.widths[particle] == 1 and analysis.entries[verb] >= 0
        if not is_free or analysis.tags[verb] != VERB:
            continue
        lemma = inventory.lemmas[inventory.entry_lemmas[analysis.entries[verb]]]
        if (entry := inventory.find_entry(f"{lemma} {word.text}", VERB)) >= 0:
            analysis.entries[verb], analysis.entries[particle] = entry, -1
            analysis.tags[particle] = Tag.PART
            analysis.widths[verb] = 2 if particle == verb + 1 else 1
