"""spaCy's tokens, tags, lemmas and parse as an `Analysis`. Our analyser supplies whatever spaCy left out.

These are plain loops on purpose. They cost little beside spaCy's own work on each token, whereas the fixed
cost of array operations is large for the single sentences that spaCy is often called on.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache

from spacy.attrs import DEP, HEAD, IS_SPACE, LEMMA, ORTH, POS, SENT_START, SPACY, TAG
from spacy.parts_of_speech import IDS as POS_IDS
from spacy.strings import get_string_id
from spacy.tokens import Doc

from fastsense.inventory.inventory import Inventory
from fastsense.tagging.tagger import Tagger
from fastsense.text.annotated.tagsets import tag_named
from fastsense.text.tokenizer import from_sentences
from fastsense.text.tokens import Analysis, Tag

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

    doc: int  # its place in the batch
    text: str
    start: int
    end: int
    gap: str  # the white space after it; `doc.text` would make an object of every token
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

    def analyze(self, docs: Sequence[Doc]) -> tuple[Analysis, list[Word]]:
        """The analysis, and the word that each of its tokens is."""
        by_doc = [self._rejoined(_words(doc, number)) for number, doc in enumerate(docs)]
        analysis = self.analyzer.analyze(from_sentences(map(_sentences, by_doc)))
        words = [word for words in by_doc for word in words]
        if not self.inventory.is_literal:
            self._overrule(analysis, words)
            _join_particles(analysis, words, self.inventory)
        return analysis, words

    def _rejoined(self, words: list[Word]) -> list[Word]:
        """spaCy cuts at hyphens, which is undone in lemmas such as "well-known"."""
        runs: list[list[int]] = []  # the first and last word of each
        for at in [at for at, word in enumerate(words[1:-1], 1) if word.text == "-"]:
            if words[at - 1].gap or words[at].gap or (runs and runs[-1][1] == at):
                continue
            if not runs or runs[-1][1] != at - 1:
                runs.append([at - 1, at])
            runs[-1][1] = at + 1
        joined: list[Word] = []
        done = 0
        for first, last in runs:
            if self._is_lemma(text := "".join(word.text for word in words[first : last + 1])):
                head, tail = words[first], words[last]
                whole = Word(
                    head.doc, text, head.start, tail.end, tail.gap, head.opens_sentence, "", UNTAGGED, 0
                )
                joined += *words[done:first], whole
                done = last + 1
        return joined + words[done:]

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
            word.position = at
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


def _words(doc: Doc, number: int) -> list[Word]:
    words: list[Word] = []
    tokens: list[Word] = []  # white space too
    particles = []
    strings, opens, start = doc.vocab.strings, True, 0
    rows = doc.to_array(ATTRIBUTES).tolist()
    for orth, is_spaced, is_space, starts_sentence, lemma, pos, penn, relation, head in rows:
        # Without a parser or a sentencizer, only a Doc's first token starts a sentence.
        opens = opens or starts_sentence == 1 or (not starts_sentence and tokens[-1].text in (".", "?", "!"))
        tag = TAG_OF_POS[pos]
        # spaCy calls every "be" an auxiliary, but one that heads its clause is a verb with senses.
        if tag == AUX and relation and relation not in AUXILIARY_RELATIONS and penn != MODAL:
            tag = VERB
        text = strings[orth]
        word = Word(
            number, text, start, start + len(text), " " * is_spaced, opens, strings[lemma], tag, relation
        )
        start = word.end + is_spaced
        if relation == PARTICLE:
            particles.append((word, (len(tokens) + head) % 2**64))  # the distance is unsigned
        tokens.append(word)
        if not is_space:
            words.append(word)
            opens = False
        elif words:
            words[-1].gap += text + word.gap
    for word, head in particles:
        word.particle_of = tokens[head]
    return words


def _sentences(words: list[Word]) -> list[list[str]]:
    sentences: list[list[str]] = []
    for word in words:
        if word.opens_sentence:
            sentences.append([])
        sentences[-1].append(word.text)
    return sentences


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
