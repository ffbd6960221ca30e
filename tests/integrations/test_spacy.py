import pickle
import shutil
import subprocess
import tomllib
from importlib.metadata import entry_points
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from bench.processes import python
from fastsense import ModelError

pytest.importorskip("spacy", reason="needs the extra fastsense[spacy]")

import spacy
from spacy.matcher import Matcher
from spacy.tokens import Doc, DocBin

import fastsense.integrations.spacy  # noqa: F401 - registers the component where fastsense is not installed
from fastsense.integrations.spacy_analysis import DocAnalyzer

TEXTS = [
    "He sat on the bank of the lake.",
    "",
    "Café 😀 dogs barked. They gave the plan up.",
    " \n",
    "Banks fail",
]


def with_component(nlp, path, **config):
    nlp.add_pipe("fastsense", config={"model": str(path), **config})
    return nlp


@pytest.fixture(scope="module")
def english(small_model_path):
    if not spacy.util.is_package("en_core_web_sm"):
        pytest.skip("needs spaCy's model en_core_web_sm")
    return with_component(spacy.load("en_core_web_sm"), small_model_path, top=2)


@pytest.fixture(scope="module")
def blank(small_model_path):
    return with_component(spacy.blank("en"), small_model_path, top=2)


def senses(docs):
    return [doc._.senses for doc in docs]


def lemmas(doc):
    return {sense.text: f"{sense.lemma}.{sense.pos}" for sense in doc._.senses}


def test_spacy_finds_the_component_with_no_import(small_model_path, tmp_path, monkeypatch):
    if "fastsense" not in entry_points(group="spacy_factories").names:
        # Not installed, as in a bare checkout: lay out the metadata that pip would write.
        project = tomllib.loads((Path(__file__).parents[2] / "pyproject.toml").read_text())["project"]
        target = project["entry-points"]["spacy_factories"]["fastsense"]
        (tmp_path / "stand_in-0.dist-info").mkdir()
        (tmp_path / "stand_in-0.dist-info/METADATA").write_text("Name: stand_in\nVersion: 0\n")
        (tmp_path / "stand_in-0.dist-info/entry_points.txt").write_text(
            f"[spacy_factories]\nfastsense = {target}"
        )
        monkeypatch.setenv("PYTHONPATH", str(Path(__file__).parents[2]))
    script = """
import sys, spacy
nlp = spacy.blank("en")
nlp.add_pipe("fastsense", config={"model": sys.argv[1]})
print(nlp("The dog")[1]._.sense.lemma)
"""
    result = subprocess.run(
        python("-c", script, small_model_path), cwd=tmp_path, capture_output=True, text=True
    )
    assert result.stdout == "dog\n", result.stderr


@pytest.mark.parametrize(
    ("text", "present", "absent"),
    [
        ("They gave the plan up.", {"gave": "give_up.v", "plan": "plan.n"}, ["up"]),
        ("She gave up quickly.", {"gave up": "give_up.v"}, ["gave", "up"]),
        ("It has been sold, and he was happy.", {"sold": "sell.v", "was": "be.v"}, ["It", "has", "been"]),
        ("She has a dog and can swim.", {"has": "have.v"}, ["can"]),
        ("Mr Bush said that Apple sells us apples.", {"apples": "apple.n"}, ["Bush", "Apple", "us"]),
        ("They flew to New York.", {"New York": "new_york.n"}, ["New", "York"]),
        ("The attorneys general met.", {"attorneys general": "attorney_general.n"}, ["general"]),
        ("Higher interest\nrates hurt.", {"interest\nrates": "interest_rate.n"}, ["rates"]),
        ("A well-known, bank-owned firm.", {"well-known": "well-known.a", "bank": "bank.n"}, ["well"]),
        ("The troops drank two beers.", {"troops": "troops.n", "two": "two.a"}, []),
    ],
)
def test_the_real_pipeline(english, text, present, absent):
    found = lemmas(english(text))
    assert {word: found.get(word) for word in present} == present
    assert not found.keys() & absent


def test_what_spacy_says_overrules_our_analyser(blank):
    def tagged(pos, lemma):
        doc = Doc(
            blank.vocab,
            ["They", "saw", "planks"],
            pos=["PRON", pos, "NOUN"],
            lemmas=["they", lemma, "planks"],
        )
        return lemmas(blank(doc)).get("saw")

    assert tagged("VERB", "see") == "see.v"
    assert tagged("VERB", "saw") == "saw.v"
    assert tagged("NOUN", "saw") == "saw.n"
    assert tagged("VERB", "no such lemma") == "see.v"
    assert tagged("PROPN", "saw") is None
    assert tagged("SYM", "saw") is None


def test_a_multiword_verb_needs_a_verb(blank):
    words = ["The", "meeting", "took", "place"]
    assert "took place" in lemmas(blank(Doc(blank.vocab, words, pos=["DET", "NOUN", "VERB", "NOUN"])))
    assert "took place" not in lemmas(blank(Doc(blank.vocab, words, pos=["DET", "NOUN", "ADJ", "NOUN"])))


def test_a_blank_pipeline_gives_what_tag_gives(blank, small_model):
    text = "The well-known banks have raised interest rates. Dogs gave up!  He was happy 😀 at the café."
    assert blank(text)._.senses == small_model.tag(text, top=2)


@given(st.lists(st.lists(st.sampled_from([*"- \n.é😀", "bank", "well", "known", "gave", "up"])).map("".join)))
def test_batches_change_nothing_and_spans_are_exact(blank, texts):
    batched = senses(blank.pipe(texts, batch_size=3))
    assert batched == senses(map(blank, texts))
    for text, found in zip(texts, batched, strict=True):
        assert all(text[sense.start : sense.end] == sense.text for sense in found)


def test_pipe_tags_a_batch_in_one_call(blank, monkeypatch):
    sizes, original = [], DocAnalyzer.analyze
    monkeypatch.setattr(
        DocAnalyzer,
        "analyze",
        lambda self, docs: sizes.append(len(docs)) or original(self, docs),
    )
    list(blank.pipe(TEXTS, batch_size=3))
    assert sizes == [3, 2]


def test_tokens_spans_and_the_matcher(blank):
    doc = blank("The interest rates hurt dogs")
    rates, hurt, dogs = doc._.senses
    assert [token._.sense for token in doc] == [None, rates, rates, hurt, dogs]
    assert (doc[:4]._.senses, doc[2:]._.senses) == ([rates, hurt], [hurt, dogs])
    matcher = Matcher(blank.vocab)
    matcher.add("dog", [[{"_": {"synset": dogs.synset}}]])
    assert [span.text for span in matcher(doc, as_spans=True)] == ["dogs"]


def test_senses_survive_a_doc_bin(blank):
    docs = list(blank.pipe(TEXTS))
    stored = DocBin().from_bytes(DocBin(docs=docs, store_user_data=True).to_bytes())
    restored = senses(stored.get_docs(blank.vocab))
    assert restored == senses(docs)
    assert restored[0][0].alternatives[0].sense_key.startswith("sit%")


def test_two_processes(english):
    assert senses(english.pipe(TEXTS * 2, n_process=2, batch_size=3)) == senses(map(english, TEXTS * 2))


def test_a_saved_pipeline_needs_no_other_file(small_model_path, tmp_path):
    original = shutil.copytree(small_model_path, tmp_path / "model")
    nlp = with_component(spacy.blank("en"), original, method="l2r", top=3)
    expected = senses(nlp.pipe(TEXTS))
    nlp.to_disk(tmp_path / "saved")
    data, pickled = nlp.to_bytes(), pickle.dumps(nlp)
    shutil.rmtree(original)

    moved = (tmp_path / "saved").rename(tmp_path / "moved")
    spacy.load(moved).to_disk(moved)
    from_bytes = spacy.util.load_model_from_config(nlp.config).from_bytes(data)
    for restored in spacy.load(moved), from_bytes, pickle.loads(pickled):
        assert senses(restored.pipe(TEXTS)) == expected


def test_a_missing_or_damaged_model(tmp_path):
    nlp = with_component(spacy.blank("en"), tmp_path / "absent")
    with pytest.raises(ModelError, match="There is no model"):
        nlp("A bank.")
    with pytest.raises(ModelError, match="damaged"):
        nlp.get_pipe("fastsense").from_bytes(b"not an archive")
