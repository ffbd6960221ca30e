"""A glossary's senses numbered after those of another inventory."""

import hashlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

from fastsense.common.strings import Strings
from fastsense.inventory.inventory import FINGERPRINT_BYTES, Inventory
from fastsense.inventory.packing import Tails, narrowed
from fastsense.inventory.wording import Wording


def joined(base: Inventory, added: Inventory) -> Inventory:
    """Everything in `base` keeps its id.

    The result names and describes senses. It is not for analysers, since a lemma may be in it twice.
    """
    lemmas, synsets = len(base.lemmas), len(base.synset_lexfiles)
    gloss_words = Strings.chained([base.gloss_words, added.gloss_words])
    digest = hashlib.sha256(base.digest.tobytes() + added.digest.tobytes()).digest()
    return Inventory(
        lemmas=Strings.chained([base.lemmas, added.lemmas]),
        entry_lemmas=_ids(base.entry_lemmas, added.entry_lemmas, lemmas),
        entry_pos=np.append(base.entry_pos, added.entry_pos),
        entry_starts=_starts(base.entry_starts, added.entry_starts),
        sense_synsets=_ids(base.sense_synsets, added.sense_synsets, synsets),
        sense_counts=np.append(base.sense_counts, added.sense_counts),
        sense_flags=np.append(base.sense_flags, added.sense_flags),
        sense_key_tails=_tails(base.sense_key_tails, added.sense_key_tails),
        synset_lexfiles=np.append(base.synset_lexfiles, added.synset_lexfiles),
        synset_name_lemmas=_ids(base.synset_name_lemmas, added.synset_name_lemmas, lemmas),
        synset_name_tails=_tails(base.synset_name_tails, added.synset_name_tails),
        gloss_words=gloss_words,
        gloss_starts=_starts(base.gloss_starts, added.gloss_starts),
        gloss_word_ids=narrowed(_ids(base.gloss_ids, added.gloss_ids, len(base.gloss_words)), gloss_words),
        relation_starts=_starts(base.relation_starts, added.relation_starts),
        relation_targets=_ids(base.relation_targets, added.relation_targets, synsets),
        relation_kinds=np.append(base.relation_kinds, added.relation_kinds),
        exception_forms=base.exception_forms,
        exception_pos=base.exception_pos,
        exception_entries=base.exception_entries,
        digest=np.frombuffer(digest[:FINGERPRINT_BYTES], np.uint8),
        wording=Wording.of(Strings.chained([_definitions(base), _definitions(added)]), {}),
    )


def _ids(base: NDArray[Any], added: NDArray[Any], shift: int) -> NDArray[np.int32]:
    return np.concatenate([base, np.where(added < 0, -1, added.astype(np.int32) + shift)], dtype=np.int32)


def _starts(base: NDArray[Any], added: NDArray[Any]) -> NDArray[Any]:
    return np.append(base[:-1], added + base[-1])


def _tails(base: Tails, added: Tails) -> Tails:
    distinct = Strings.chained([base.distinct, added.distinct])
    return Tails(distinct, narrowed(_ids(base.ids, added.ids, len(base.distinct)), distinct))


def _definitions(inventory: Inventory) -> Strings:
    if inventory.wording:
        return inventory.wording.definitions
    return Strings(np.empty(0, np.uint8), np.zeros(len(inventory.synset_lexfiles) + 1, np.uint32))
