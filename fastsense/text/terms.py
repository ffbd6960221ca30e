"""Finds an inventory's terms by their spelling alone, so that it works in any language with spaces."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Bytes, Ids, Offsets, ranges, starts_of
from fastsense.common.caching import cached_property
from fastsense.common.strings import Strings
from fastsense.inventory.wording import Wording
from fastsense.text.given import Given, Lemma
from fastsense.text.tokenizer import from_sentences, tokenize
from fastsense.text.tokens import Analysis, Tag, Tokens

MAX_WIDTH = 255  # as `Analysis.widths` can hold
# French, Italian and Catalan join these to the next word, and the tokeniser leaves "l'avocat" whole.
ELISION = re.compile(
    r"(?:[cdjlmnst]|(?:jus|lors|puis)?qu|un|quest|(?:a|da|de|ne|su|que)ll)'(?=\w)", re.IGNORECASE
)


class Matches(NamedTuple):
    positions: Offsets  # of each match's first token; ascending
    widths: Offsets
    entries: Ids


class Parts(NamedTuple):
    """The words and hyphens of forms such as "IT-based"."""

    symbols: Ids  # (2, parts)
    firsts: Offsets  # per form, its first part
    counts: Offsets  # and how many it has; 0 if it stays whole


class TermFinder:
    """A trie of the terms' words, which all the tokens of a text walk together."""

    def __init__(self, wording: Wording) -> None:
        symbols: dict[tuple[str, bool], int] = {}  # a word, and whether its letter case must match
        edges: dict[int, int] = {}  # from a node and a symbol in one number, to a node; the root is 0
        ends: dict[int, int] = {}  # from a node to the entry that it spells
        entries, cased = wording.term_entries.tolist(), wording.term_cased.tolist()
        for term, words in _spellings(wording):
            node = 0
            for word in _with_case(words, cased[term]):
                symbol = symbols.setdefault(word, len(symbols))
                node = edges.setdefault(node << 32 | symbol, len(edges) + 1)
            ends.setdefault(node, entries[term])
        # No token is empty, so an empty string holds the place of a symbol of the other kind.
        self._exact = Strings.of(word * is_exact for word, is_exact in symbols)
        self._lowered = Strings.of(word * (not is_exact) for word, is_exact in symbols)
        self._edges, self._targets = np.array([*sorted(edges.items()), (2**62, 0)], np.int64).T.copy()
        self._entries = np.full(len(edges) + 1, -1, np.int32)
        self._entries[list(ends)] = list(ends.values())

    def prepare(self, forms: Strings) -> "PreparedTerms":
        """Does the work that depends only on the forms, once for all the slices of a corpus."""
        symbols, compounds = self._symbols(forms), forms.holding(b"-")
        compounds = compounds[np.maximum(*symbols[:, compounds]) < 0]
        return PreparedTerms(self, forms, symbols, self._parts(forms, compounds) if len(compounds) else None)

    def _symbols(self, forms: Strings) -> Ids:
        symbols, bare = self._look_up(forms), without_elisions(forms)
        return (
            symbols if bare is forms else np.where((symbols >= 0).any(axis=0), symbols, self._look_up(bare))
        )

    def _look_up(self, forms: Strings) -> Ids:
        return np.stack([self._exact.find_all(forms), self._lowered.find_all(forms.lowered)])

    def _parts(self, forms: Strings, compounds: Ids) -> "Parts | None":
        """Cuts those of the compounds that hold a word of some term, and are no address."""
        whole = forms.subset(compounds)
        hyphens = np.flatnonzero(whole.data == ord("-")).astype(np.uint32)
        parts = Strings(whole.data, np.unique(np.concatenate([whole.starts, hyphens, hyphens + 1])))
        symbols, edges = self._symbols(parts), np.searchsorted(parts.starts, whole.starts)
        is_word = (np.maximum(*symbols) >= 0) & (parts.data[parts.starts[:-1]] != ord("-"))
        is_cut = np.logical_or.reduceat(is_word, edges[:-1])
        is_cut[whole.holding(b"/@")] = False
        if not is_cut.any():
            return None
        firsts, counts = np.zeros((2, len(forms)), np.int64)
        firsts[compounds], counts[compounds] = edges[:-1], np.diff(edges) * is_cut
        return Parts(symbols, firsts, counts)

    def is_cased_word(self, forms: Strings) -> NDArray[np.bool_]:
        """Per form, whether a term has it in some letter case that must match."""
        return self._exact.lowered.find_all(forms.lowered) >= 0

    def find(self, ids: NDArray[Any], documents: Offsets, symbols: Ids) -> Matches:
        """Of terms that overlap, the one that starts first is taken, and of those the longest."""
        firsts = np.flatnonzero((np.maximum(*symbols) >= 0)[ids])
        # A term may cross the end of a sentence, as the full stop in "Dept. Head" can be taken for one.
        limits = documents[np.searchsorted(documents, firsts, "right")]
        walks, nodes = np.arange(len(firsts)), np.zeros(len(firsts), np.int64)
        widths, entries = np.zeros(len(firsts), np.int64), np.empty(len(firsts), np.int32)
        for width in range(1, MAX_WIDTH + 1):
            # Each walk tries the token as it is written and then in lower case, which keeps that order.
            wanted = (nodes[:, None] << 32 | symbols.T[ids[firsts[walks] + width - 1]]).ravel()
            places = np.searchsorted(self._edges, wanted)
            taken = np.flatnonzero(self._edges[places] == wanted)
            walks, nodes = walks[taken // 2], self._targets[places[taken]]
            ended = np.flatnonzero(self._entries[nodes] >= 0)
            ended = ended[np.diff(walks[ended], prepend=-1) > 0]
            widths[walks[ended]], entries[walks[ended]] = width, self._entries[nodes[ended]]
            has_room = firsts[walks] + width < limits[walks]
            walks, nodes = walks[has_room], nodes[has_room]
            if not len(walks):
                break
        found = np.flatnonzero(widths)
        kept = found[_apart(firsts[found], firsts[found] + widths[found])]
        return Matches(firsts[kept], widths[kept], entries[kept])


@dataclass(frozen=True, eq=False)
class PreparedTerms:
    """A finder for any tokens that have these forms. Threads can share it."""

    finder: TermFinder
    forms: Strings
    symbols: Ids  # (2, forms): as written and in lower case, or -1
    parts: Parts | None

    def find(self, tokens: Tokens, whole: NDArray[np.bool_] | None = None) -> Matches:
        """A term inside a compound takes all of its token, unless that is one to keep `whole`."""
        if tokens.forms is not self.forms:
            raise ValueError("these tokens have other forms than the ones that were prepared")
        documents = tokens.sentence_starts[tokens.document_starts]
        if self.parts is None:
            return self.finder.find(tokens.ids, documents, self.symbols)
        counts = self.parts.counts[tokens.ids] * (True if whole is None else ~whole)
        firsts = np.where(counts > 0, len(self.forms) + self.parts.firsts[tokens.ids], tokens.ids)
        sizes = np.maximum(counts, 1)
        starts = starts_of(sizes)
        ids = ranges(firsts, sizes)
        found = self.finder.find(ids, starts[documents], np.hstack([self.symbols, self.parts.symbols]))
        positions = np.searchsorted(starts, found.positions, "right") - 1
        ends = np.searchsorted(starts, found.positions + found.widths)
        kept = _apart(positions, ends)
        return Matches(positions[kept], (ends - positions)[kept], found.entries[kept])

    def analyze(self, tokens: Tokens) -> Analysis:
        """Nothing is known of the language, so every token counts as a noun, and so as a content word."""
        matches = self.find(tokens)
        entries, widths = np.full(len(tokens), -1, np.int32), np.ones(len(tokens), np.uint8)
        entries[matches.positions], widths[matches.positions] = matches.entries, matches.widths
        analysis = Analysis(tokens, np.full(len(tokens), Tag.NOUN, np.uint8), entries, widths)
        if tokens.given is not None:
            self._add_lemmas(analysis, tokens.given)
        return analysis

    @cached_property
    def _is_cased_word(self) -> NDArray[np.bool_]:
        return self.finder.is_cased_word(self.forms)

    def _add_lemmas(self, analysis: Analysis, given: Given) -> None:
        """A file's lemmas find the inflected forms. Those that may span words overrule what is spelt out.

        Lemmatisers change letter case, so it is the word as written that tells "IT" from "it".
        """
        entries, widths, at = analysis.entries, analysis.widths, np.arange(len(given))
        is_cased = self._is_cased_word[analysis.tokens.ids]
        is_term = (given["lemma"] != Lemma.ABSENT) & (given["entry"] >= 0)
        is_spelt = is_cased & (entries >= 0) & (widths == given["width"])
        is_final = is_term & (given["lemma"] == Lemma.FINAL) & ~is_spelt
        taken = starts_of(_covered(is_final, given["width"]))
        displaced = taken[at + widths] > taken[at]
        entries[displaced], widths[displaced] = -1, 1
        is_free = ~_covered(entries >= 0, widths) & (given["width"] == 1) & ~is_cased
        chosen = is_final | (is_term & is_free)
        entries[chosen], widths[chosen] = given["entry"][chosen], given["width"][chosen]


def _covered(is_start: NDArray[np.bool_], widths: Bytes) -> NDArray[np.bool_]:
    """Per token, whether it is in one of these spans."""
    at = np.arange(len(widths))
    return np.maximum.accumulate(np.where(is_start, at + widths, 0)) > at


def without_elisions(forms: Strings) -> Strings:
    """The forms with "l'avocat" as "avocat"; the same object if there is nothing of the kind."""
    marked = forms.holding(b"'")
    bare = {
        position: form[elision.end() :]
        for position, form in zip(marked.tolist(), forms.take(marked), strict=True)
        if (elision := ELISION.match(form))
    }
    return forms.replaced(np.array(list(bare), np.int32), Strings.of(bare.values())) if bare else forms


def _spellings(wording: Wording) -> Iterator[tuple[int, list[str]]]:
    """Each term's words, in each way that they can reach us. The ways that come first have priority."""
    terms = list(wording.terms)
    ways = [
        # Within a sentence, a full stop may be cut otherwise than at its end.
        [words[:-1] for words in _words(tokenize([f"{term} ," for term in terms]))],
        _words(tokenize(terms)),
        _words(from_sentences([term.split()] for term in terms)),  # as in pretokenized text
        _words(tokenize(["-".join(term.split()) for term in terms])),
        _words(tokenize([term.replace("-", " - ") for term in terms])),  # as spaCy cuts it
        _words(tokenize([" - ".join(term.replace("-", " ").split()) for term in terms])),
    ]
    for way in ways:
        yield from (
            (term, words) for term, words in enumerate(way) if way is ways[0] or words != ways[0][term]
        )


def _words(tokens: Tokens) -> list[list[str]]:
    words = tokens.forms.take(tokens.ids)
    return [words[start:end] for start, end in pairwise(tokens.sentence_starts[tokens.document_starts])]


def _with_case(words: list[str], cased: bool) -> list[tuple[str, bool]]:
    """Where a term has capitals, only their words must match: "IT desk" is also "IT Desk"."""
    if not cased:
        return [(word.lower(), False) for word in words]
    is_plain = all(word == word.lower() for word in words)
    return [(word, is_plain or word != word.lower()) for word in words]


def _apart(starts: Offsets, ends: Offsets) -> Offsets:
    """The spans that are left when each, from left to right, removes those that start inside it."""
    following = np.searchsorted(starts, ends)
    kept, reached = np.ones(len(starts), np.bool_), 0
    for span in np.flatnonzero(following > np.arange(len(starts)) + 1).tolist():  # few hold another
        if span >= reached:
            reached = following[span]
            kept[span + 1 : reached] = False
    return np.flatnonzero(kept)
