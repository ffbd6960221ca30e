from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.inventory import bundled
from fastsense.inventory.builder import SenseRecord, SynsetRecord, build_inventory
from fastsense.inventory.inventory import POS_LETTERS
from fastsense.inventory.wordnet import open_wordnet
from fastsense.text.analyzer import Analyzer
from fastsense.text.function_words import SENSELESS
from fastsense.text.lexicon import lexicon_of
from fastsense.text.tokenizer import from_sentences, tokenize
from fastsense.text.tokens import Tag

STORY = "The old men gave up their houses near the river. Interest rates rose quickly, and the banks closed."


def found(text, inventory=None):
    """Each span of the text that has an entry, with its lemma and part of speech."""
    inventory = inventory or bundled()
    tokens = tokenize([text])
    analysis = Analyzer(inventory).analyze(tokens)
    spans = {}
    for at in np.flatnonzero(analysis.entries >= 0):
        entry, span = (
            analysis.entries[at],
            slice(tokens.spans[at, 0], tokens.spans[at + analysis.widths[at] - 1, 1]),
        )
        spans[text[span]] = (
            f"{inventory.lemmas[inventory.entry_lemmas[entry]]}.{POS_LETTERS[inventory.entry_pos[entry]]}"
        )
    return spans


@pytest.mark.parametrize(
    ("text", "span", "entry"),
    [
        ("He sat on the bank of the lake.", "sat", "sit.v"),
        ("bank", "bank", "bank.n"),
        ("river bank", "bank", "bank.n"),
        ("They bank their wages.", "bank", "bank.v"),
        ("She possesses a farm.", "possesses", "possess.v"),
        ("The geese flew south.", "geese", "goose.n"),
        ("The banks closed.", "banks", "bank.n"),
        ("He wore glasses.", "glasses", "glasses.n"),
        ("They drank two glasses of wine.", "glasses", "glass.n"),
        ("She found a coin.", "found", "find.v"),
        ("They want to found a company.", "found", "found.v"),
        ("I saw him.", "saw", "see.v"),
        ("He bought a saw.", "saw", "saw.n"),
        ("She has a better idea.", "better", "better.a"),
        ("We met at the café.", "café", "cafe.n"),
        ("They co-operate with us.", "co-operate", "cooperate.v"),
        ("The soup was cold.", "was", "be.v"),
        ("It's big.", "'s", "be.v"),
        ("She has a car.", "has", "have.v"),
        ("He did it.", "did", "do.v"),
        ("He did the work.", "did", "do.v"),
        ("I can open the can.", "can", "can.n"),
        ("He gave up.", "gave up", "give_up.v"),
        ("The attorneys general met.", "attorneys general", "attorney_general.n"),
        ("They cut interest rates.", "interest rates", "interest_rate.n"),
        ("It was an interest-rate cut.", "interest-rate", "interest_rate.n"),
        ("She is a well-known writer.", "well-known", "well-known.a"),
        ("The writer is well known.", "well known", "well-known.a"),
        ("He has a bachelor's degree.", "bachelor's degree", "bachelor's_degree.n"),
        ("He was a little tired.", "a little", "a_little.r"),
        ("A little dog barked.", "little", "little.a"),
        ("In that case, we stay.", "case", "case.n"),
        ("We go to the shop.", "go", "go.v"),
        ("The book is on the table.", "is", "be.v"),
        ("Paris is the capital of France.", "Paris", "paris.n"),
        ("Paris is the capital of France.", "France", "france.n"),
        ("She moved to the United States.", "United States", "united_states.n"),
        ("She moved to the US last year.", "US", "us.n"),
        ("They quoted Albert Einstein.", "Albert Einstein", "albert_einstein.n"),
        ("Los Angeles is big.", "Los Angeles", "los_angeles.n"),
        ("Many die in a war.", "war", "war.n"),
    ],
)
def test_lemmas(text, span, entry):
    assert found(text).get(span) == entry


@pytest.mark.parametrize(
    ("text", "word"),
    [
        ("She told us.", "us"),
        ("Write it down, lest we forget.", "lest"),
        ("She was telling a story.", "was"),
        ("He has gone.", "has"),
        ("Did he go?", "Did"),
        ("They can swim.", "can"),
        ("It is a zorble-like thing.", "zorble-like"),
        ("Mr Bush spoke.", "Bush"),
        ("mr bush spoke.", "bush"),
        ("Bush said no.", "Bush"),
        ("We met Mrs. Paris there.", "Paris"),
        ("We met Dorothy Baker there.", "Baker"),
        ("Apple said it would sell phones.", "Apple"),
        ("Shares of Apple rose.", "Apple"),
    ],
)
def test_words_without_a_sense(text, word):
    spans = found(text)
    assert spans
    assert not any(word in span.split() for span in spans)


@pytest.mark.parametrize(
    "text",
    [
        "",
        "?! ... -- (,)",
        "😀 🎉",
        "xyzzy frobnicates qwrt",
        "1 2 15 3.5",
        "Le chat mange du pain.",
        "Il a mal au dos, mais le pain est bon.",
        "Die Katze war im Haus.",
        "Das war gut.",
        "El pan es bueno.",
        "Банк закрыт. 银行关门了。",
    ],
)
def test_no_senses_are_invented(text):
    assert found(text) == {}


@pytest.mark.parametrize("change", [str.upper, str.lower, str.title])
def test_letter_case_does_not_matter(change):
    assert list(found(change(STORY)).values()) == list(found(STORY).values())


WORDS = (
    "the of a us it give up gave interest rates 's - , . Mr Bush Paris United States bank was de well known"
)


@given(st.lists(st.lists(st.sampled_from(WORDS.split()) | st.text(max_size=200), max_size=12), max_size=6))
def test_any_tokens_give_a_consistent_analysis(sentences):
    inventory, tokens = bundled(), from_sentences([sentences])
    analysis = Analyzer(inventory).analyze(tokens)
    assert (analysis.tags < len(Tag)).all()
    assert (analysis.widths[analysis.entries < 0] == 1).all()
    for at in np.flatnonzero(analysis.entries >= 0):
        entry, end = analysis.entries[at], at + analysis.widths[at]
        assert end <= tokens.sentence_starts[np.searchsorted(tokens.sentence_starts, at, "right")]
        assert (analysis.entries[at + 1 : end] == -1).all()
        if analysis.tags[at] == Tag.PROPN:
            assert inventory.sense_capitals[inventory.senses(entry)].any()
        else:
            assert analysis.tags[at] == inventory.entry_pos[entry]
            assert end > at + 1 or tokens.forms[tokens.ids[at]] not in SENSELESS


def test_slices_and_threads_give_the_same_analysis():
    tokens = tokenize([STORY, "", "Mr Bush saw Paris."] * 200)
    whole = Analyzer(bundled()).analyze(tokens)
    lexicon_of.cache_clear()
    with ThreadPoolExecutor(4) as pool:
        prepared = list(pool.map(lambda _: Analyzer(bundled()).prepare(tokens.forms), range(4)))[-1]
        parts = list(pool.map(prepared.analyze, tokens.slices(50)))
    for name in ("tags", "entries", "widths"):
        assert np.array_equal(np.concatenate([getattr(part, name) for part in parts]), getattr(whole, name))
    with pytest.raises(ValueError, match="other forms"):
        prepared.analyze(tokenize([STORY]))


def test_another_inventory_is_lemmatised_alike():
    terms = ["widget frame", "sprocket"]
    synsets = [SynsetRecord(term, "a part") for term in terms]
    glossary = build_inventory(synsets, [SenseRecord([term], Tag.NOUN, term, term) for term in terms])
    expected = {"sprockets": "sprocket.n", "widget frames": "widget_frame.n"}
    assert found("We bolt the sprockets to the widget frames.", glossary) == expected
    assert found(STORY, build_inventory([], [])) == {}


def test_multiword_nouns_are_found():
    inventory = bundled()
    nouns = np.flatnonzero(
        (inventory.entry_pos == Tag.NOUN) & ~inventory.sense_capitals[inventory.entry_starts[:-1]]
    )
    lemmas = [lemma for lemma in inventory.lemmas.take(inventory.entry_lemmas[nouns[::20]]) if "_" in lemma]
    tokens = tokenize([f"She told us about the {lemma.replace('_', ' ')} in it." for lemma in lemmas])
    widths = (
        Analyzer(inventory).analyze(tokens).widths[tokens.sentence_starts[tokens.document_starts[:-1]] + 5]
    )
    assert np.mean(widths > 1) > 0.93


def test_lemmas_are_among_those_that_nltk_offers(real_data):
    inventory, oracle = bundled(), open_wordnet(real_data / "wordnet")
    tokens = tokenize([(real_data / "samples/enwiki-doc-2019.txt").read_text()[:200_000]])
    analysis = Analyzer(inventory).analyze(tokens)
    single = (analysis.entries >= 0) & (analysis.widths == 1)
    agreed = [
        inventory.sense_keys[inventory.entry_starts[entry]]
        in {
            lemma.key()
            for synset in oracle.synsets(form, POS_LETTERS[inventory.entry_pos[entry]])
            for lemma in synset.lemmas()
        }
        for form, entry in set(
            zip(tokens.forms.take(tokens.ids[single]), analysis.entries[single], strict=True)
        )
        if form.isascii() and form.isalpha()
    ]
    assert len(agreed) > 2000
    assert np.mean(agreed) > 0.995
