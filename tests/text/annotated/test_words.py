from itertools import product

from fastsense.inventory import bundled
from fastsense.text.annotated.document import Document, Word
from fastsense.text.annotated.words import Words
from fastsense.text.tokens import Tag


def test_lemmas_find_the_entries_that_the_inventory_gives():
    inventory = bundled()
    lemmas = [*inventory.lemmas.take(range(0, len(inventory.lemmas), 499)), "xyzzy", "É", " bank"]
    spellings = [
        spelt
        for lemma in lemmas
        for spelt in (lemma, lemma.upper(), lemma.replace("_", " "), lemma.replace("_", "-"))
    ]
    words = [Word("a", tag, lemma) for lemma, tag in product(spellings, [*list(Tag)[:4], Tag.DET])]
    given = Words.of([Document("", [words])]).given(inventory)
    assert given["entry"].tolist() == [inventory.find_entry(word.lemma, word.tag) for word in words]
