from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.errors import InputError
from fastsense.inventory import bundled
from fastsense.text.annotated import glosstag, semcor
from fastsense.text.annotated.convert import to_labelled
from fastsense.text.annotated.document import Document, Source, Word
from fastsense.text.annotated.sources import read_labelled
from fastsense.text.tokens import Tag


def texts(labelled):
    tokens = labelled.analysis.tokens
    words = tokens.forms.take(tokens.ids)
    sentences = [" ".join(words[start:end]) for start, end in pairwise(tokens.sentence_starts)]
    return [sentences[start:end] for start, end in pairwise(tokens.document_starts)]


def instances(labelled):
    """Each as its words and its keys."""
    tokens, widths = labelled.analysis.tokens, labelled.analysis.widths
    return [
        (" ".join(tokens.forms.take(tokens.ids[first:][: widths[first]])), *bundled().sense_keys.take(gold))
        for first, gold in zip(
            labelled.positions, np.split(labelled.gold, labelled.gold_starts[1:-1]), strict=False
        )
    ]


def test_semcor(tmp_path, semcor_text):
    (tmp_path / "br-x01").write_text(semcor_text)
    labelled = read_labelled([tmp_path], bundled())
    assert texts(labelled) == [['" Tin Cup Club has given up banks "', "Cheese is great recent"]]
    assert instances(labelled) == [
        ("given up", "give_up%2:41:00::"),
        ("banks", "bank%1:14:00::", "bank%1:06:00::"),
        ("is", "be%2:42:03::"),
        ("recent", "recent%5:00:00:new:00"),
    ]
    assert labelled.analysis.tags[1:6].tolist() == [Tag.PROPN] * 3 + [Tag.AUX, Tag.VERB]
    assert labelled.analysis.entries[11] == bundled().find_entry("great", Tag.ADJ)
    assert labelled.unknown == {"great%5:00:00:nonesuch:02": 1}
    assert "great%5:00:00:nonesuch:02 (1)" in labelled.unknown_report()


def test_words_that_are_no_instance_have_entries(unified_file):
    labelled = read_labelled([unified_file], bundled())
    assert texts(labelled) == [
        ["The banks have raised interest rates ( again )"],
        ["Café dogs bark & sing ."],
    ]
    assert labelled.analysis.entries[7] == bundled().find_entry("again", Tag.ADV)
    assert labelled.analysis.tags[2] == Tag.AUX
    assert list(labelled.ids) == ["d0.t0", "d0.t1", "d0.t2", "d1.t0"]
    assert labelled.documents.tolist() == [0, 0, 0, 1]
    assert labelled.unknown_report() == ""


def analysed(*words):
    analysis = to_labelled([Document("", [list(words)])], bundled()).analysis
    lemmas = [
        bundled().lemmas[bundled().entry_lemmas[entry]] if entry >= 0 else "" for entry in analysis.entries
    ]
    return list(zip(map(Tag, analysis.tags), lemmas, analysis.widths.tolist(), strict=True))


def test_the_analyser_fills_in_what_the_file_leaves_out():
    words = list(map(Word, ["The", "banks", "have", "raised", "interest", "rates", "."]))
    assert analysed(*words)[:5] == [
        (Tag.DET, "", 1),
        (Tag.NOUN, "bank", 1),
        (Tag.AUX, "", 1),
        (Tag.VERB, "raise", 1),
        (Tag.NOUN, "interest_rate", 2),
    ]
    words[0], words[1] = Word("The", Tag.ADV), Word("banks", Tag.VERB, "bank")
    assert analysed(*words)[:2] == [(Tag.DET, "", 1), (Tag.VERB, "bank", 1)]


def test_a_name_has_an_entry_only_if_the_inventory_knows_it_as_one():
    got = analysed(
        Word("Mr"), Word("Bush", Tag.PROPN, "Bush"), Word("left"), Word("Atlanta", Tag.PROPN, "Atlanta")
    )
    assert (got[1], got[3]) == ((Tag.PROPN, "", 1), (Tag.PROPN, "atlanta", 1))


def test_a_found_multiword_never_covers_a_given_lemma():
    got = analysed(*map(Word, ["They", "cut", "interest"]), Word("rates", Tag.NOUN, "rate", "x"))
    assert got[2][2] == 1
    assert got[3] == (Tag.NOUN, "rate", 1)


def write_gloss_corpus(folder):
    """WordNet's first two synsets, with glosses of our own."""
    text = "a cat's interest rate;\ngive it up; dogs;\n"

    def struct(name, words, *keys, spelling=None):
        start = text.index(words)
        features = "".join(f'\n<feat name="wnsk" value="{key}"/>' for key in keys)
        return (
            f'<struct from="{start}" id="{name}" to="{start + len(words)}" type="man">{features}\n'
            f'<feat name="text" value="{spelling or words}"/></struct>'
        )

    words = ["a", "cat's", "interest", "rate", "give", "it", "up", "dogs"]
    layers = {
        "wnann": [struct("w", word) for word in words],
        "wnword": [
            struct("cat", "cat's", "cat%1:05:00::"),
            struct("dog", "dogs", "purposefully_ignored%0:00:00::"),
        ],
        "wncoll": [
            struct("rate", "interest rate", "interest_rate%1:21:00::"),
            struct("give", "give it up", "give_up%2:41:00::", spelling="give up"),
        ],
        "wngloss": [
            struct("n00001740_d", "a cat's interest rate;"),
            struct("n00001930_d", "give it up;"),
            struct("n00001930_ex1", "dogs;"),
        ],
    }
    folder.mkdir()
    (folder / "index.byid.tab").write_text("n00001930\twsd-0\nn00001740\twsd-0\n")
    (folder / "wsd-0.txt").write_bytes(("\ufeff" + text).encode("utf-16-be"))
    for name, structs in layers.items():
        (folder / f"wsd-0-{name}.xml").write_text("\n".join(structs))


def test_gloss_corpus_beside_another_source(tmp_path, unified_file):
    write_gloss_corpus(tmp_path / "standoff")
    both = read_labelled([unified_file, tmp_path], bundled())
    labelled = both.select(both.document_sources == Source.GLOSSES)
    assert texts(labelled) == [["entity : a cat 's interest rate"], ["physical entity : give it up", "dogs"]]
    assert instances(labelled) == [
        ("entity", "entity%1:03:00::"),
        ("cat", "cat%1:05:00::"),
        ("interest rate", "interest_rate%1:21:00::"),
        ("physical entity", "physical_entity%1:03:00::"),
        ("give", "give_up%2:41:00::"),
    ]
    sources, targets = map(bundled().synset_names.take, both.gloss_links())
    assert sources == ["entity.n.01", "entity.n.01", "physical_entity.n.01"]
    assert targets[:2] == ["cat.n.01", "interest_rate.n.01"]

    (tmp_path / "standoff" / "wsd-0-wnann.xml").unlink()
    with pytest.raises(InputError, match="wnann"):
        read_labelled([tmp_path], bundled())


def test_paths_without_usable_labels(tmp_path, unified_file):
    with pytest.raises(InputError, match="does not exist"):
        read_labelled([unified_file, tmp_path / "nowhere"], bundled())
    (tmp_path / "empty").mkdir()
    with pytest.raises(InputError, match="not labelled text"):
        read_labelled([tmp_path / "empty"], bundled())
    (tmp_path / "tiny.gold.key.txt").write_text("d0.t0 bn:00008364n\n")
    with pytest.raises(InputError, match=r"No word .* bn:00008364n"):
        read_labelled([unified_file], bundled())


def test_held_out_labels_leave_the_counts_and_the_order():
    inventory = bundled()
    river, money = inventory.senses(inventory.find_entry("bank", Tag.NOUN))[:2]
    word = Word("bank", Tag.NOUN, "bank", "x", (inventory.sense_keys[river],))
    documents = [Document(name, [[word] * 10], Source.SEMCOR) for name in (min(semcor.DEVELOPMENT), "br-x")]
    labelled = to_labelled(documents, inventory)
    counts, ranks = labelled.prior_without(labelled.is_development)
    assert (counts[river], counts[money]) == (25 - 10, 20)
    assert (ranks[river], ranks[money]) == (1, 0)
    assert np.count_nonzero(counts != inventory.sense_counts) == 1
    old_ranks = np.arange(len(ranks)) - inventory.entry_starts[inventory.sense_entries]
    assert set(inventory.sense_entries[ranks != old_ranks]) == {inventory.sense_entries[river]}


WORDS = st.sampled_from(
    [
        Word("the"),
        Word("``", Tag.PUNCT),
        Word("New York", Tag.PROPN, "location", "n", ("location%1:03:00::",), is_name=True),
        Word("gave up", Tag.VERB, "give_up", "g", ("give_up%2:41:00::",)),
        Word("dog's", Tag.NOUN, "dog", "d", ("dog%1:05:00::", "DOG%1:05:00::", "cat%1:05:00::")),
        Word("xyzzy", Tag.NOUN, "xyzzy", "x"),
    ]
)


@given(st.lists(st.tuples(st.lists(st.lists(WORDS, max_size=4), max_size=3), st.booleans()), max_size=4))
def test_selecting_documents_is_the_same_as_reading_only_them(drawn):
    documents = [Document(str(number), sentences) for number, (sentences, _) in enumerate(drawn)]
    mask = np.array([kept for _, kept in drawn], bool)
    selected = to_labelled(documents, bundled()).select(mask)
    direct = to_labelled(
        [document for document, kept in zip(documents, mask, strict=True) if kept], bundled()
    )
    for view in texts, instances, lambda x: [*x.ids, *x.document_ids, *x.documents, *x.analysis.entries]:
        assert view(selected) == view(direct)
    assert (np.diff(direct.analysis.tokens.sentence_starts) > 0).all()
    assert (np.diff(direct.gold_starts) <= 1).all()


def test_real_semcor(real_data):
    labelled = read_labelled([real_data / "semcor3.0"], bundled())
    tokens = labelled.analysis.tokens
    assert (len(labelled.document_ids), len(tokens.sentence_starts) - 1) == (352, 37_176)
    assert len(labelled) == 226_036 - 8_741  # the tags that WordNet 3.0 has, less the names
    assert labelled.is_development.sum() == len(semcor.DEVELOPMENT)


def test_real_gloss_corpus_numbers_synsets_as_the_inventory_does(real_data):
    rows = map(str.split, (real_data / "wordnet" / "index.sense").read_text().splitlines())
    keys = {"_nvara"[int(key.rpartition("%")[2][0])] + offset: key for key, offset, *_ in rows}
    read = [(keys[gloss.id], gloss.synset) for gloss in glosstag.read(real_data / "glosstag")]
    assert len(read) == glosstag.SYNSETS
    expected = bundled().sense_synsets[bundled().find_senses(key for key, _ in read)]
    assert [synset for _, synset in read] == expected.tolist()
