"""What a file says of its tokens, and how that is laid over what our analyser finds."""

from enum import IntEnum
from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from fastsense.common.arrays import Offsets
from fastsense.text.tokens import Analysis, Tag


class Lemma(IntEnum):
    ABSENT = 0
    OWN = 1  # from a format that cannot mark multiword lemmas, so the word may still be part of one
    FINAL = 2  # its own or, in a multiword lemma, a share of one


# One record a token. Zeros say nothing, so that plain text among annotated files needs no records written.
GIVEN = np.dtype([("has_tag", "?"), ("tag", "u1"), ("lemma", "u1"), ("width", "u1"), ("entry", "i4")])
Given: TypeAlias = NDArray[np.void]


def overlay(found: Analysis, given: Given) -> Analysis:
    """The file's tags and lemmas, and ours where it has none."""
    lemmas, ends = given["lemma"], np.arange(len(given)) + found.widths
    # SemCor leaves an idiom's tag on each of its words, so that "in which" is two adverbs.
    is_function_word = (given["tag"] <= Tag.ADV) & (lemmas == Lemma.ABSENT) & (found.tags > Tag.PROPN)
    tags = np.where(given["has_tag"] & ~is_function_word, given["tag"], found.tags)
    fills = (tags == found.tags) & ~_any_until(lemmas != Lemma.ABSENT, ends)
    entries = np.where(fills, found.entries, np.where(lemmas == Lemma.ABSENT, -1, given["entry"]))
    widths = np.where(fills, found.widths, np.maximum(given["width"], 1))

    # Our multiword lemmas hold where the file gives one of their words the same part of speech.
    may_join = _any_until(lemmas == Lemma.OWN, ends) & ~_any_until(lemmas == Lemma.FINAL, ends)
    first = np.flatnonzero((found.widths > 1) & may_join)
    agrees = (tags[first] == found.tags[first]) | (tags[ends[first] - 1] == found.tags[first])
    first = first[agrees]
    tags[first], entries[first], widths[first] = found.tags[first], found.entries[first], found.widths[first]
    for step in range(1, widths[first].max(initial=0)):
        entries[first[widths[first] > step] + step] = -1
    return Analysis(found.tokens, tags, entries, widths)


def _any_until(mask: NDArray[np.bool_], ends: Offsets) -> NDArray[np.bool_]:
    """For each i, whether mask[i : ends[i]] has a true item."""
    before = np.append(0, np.cumsum(mask))
    return np.asarray(before[ends] > before[:-1])
