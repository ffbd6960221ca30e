"""Finds the common nouns that are often names, such as "Apple" and "Bush".

The first word of a sentence has a capital either way, so there the analyser needs to know the word's habits.
"""

from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from fastsense.common.parallel import thread_count
from fastsense.common.progress import SILENT
from fastsense.common.strings import Strings
from fastsense.inventory.inventory import Inventory
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions
from fastsense.text.tokens import Tag

LEAST_USES = 10
LEAST_SHARE = 0.3


def frequent_names(corpus: Path, wordnet: Inventory) -> Strings:
    """The lemmas that often have a capital where they stand alone, between two words in lower case."""
    with TemporaryDirectory(prefix="fastsense-") as folder:
        tokens = encode_corpus(corpus, InputOptions(), Path(folder), thread_count(None), SILENT).tokens
        forms = list(tokens.forms)
        lower = np.array([form.islower() for form in forms])
        # After "the" or before "of", a capital marks a title: "the Church", "Bank of England".
        may_lead = lower & [form not in ("the", "a", "an") for form in forms]
        may_follow = lower & [form != "of" for form in forms]
        uses = np.zeros(len(forms), np.int64)
        for part in tokens.slices(1 << 22):
            alone = may_lead[part.ids[:-2]] & may_follow[part.ids[2:]]
            uses += np.bincount(part.ids[1:-1][alone], minlength=len(forms))
    lemmas = wordnet.lemmas.find_all(tokens.forms.lowered)
    is_noun = (lemmas >= 0) & (wordnet.lemma_entries[lemmas, Tag.NOUN] >= 0)
    titled = np.array([form.istitle() for form in forms])
    named, plain = (
        np.bincount(lemmas[is_noun & case], uses[is_noun & case], len(wordnet.lemmas))
        for case in (titled, lower)
    )
    is_name = (named >= LEAST_USES) & (named >= LEAST_SHARE * (named + plain))
    return wordnet.lemmas.subset(np.flatnonzero(is_name))
