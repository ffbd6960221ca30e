"""A model trained with a glossary as its whole inventory."""

import json

import numpy as np
import pytest
from click.testing import CliRunner

import fastsense
from fastsense.cli import main
from fastsense.training import terms

EXAMPLES = ("sense id", "sentence")


def share(model, texts, key, method=None):
    tagged = model.tag_many(texts, method, threads=1)
    return np.mean([[sense.sense_key for sense in senses] == [key] for senses in tagged])


def accuracy(model, german, method=None):
    return np.mean([share(model, german(*topic, 1), key, method) for key, topic in CASES.items()])


CASES = {"Geld": ("money", 50), "Sitz": ("park", 50)}


@pytest.mark.parametrize("method", [None, "best", "s2c", "l2r"])
def test_another_language_is_tagged(german_model, german, method):
    assert accuracy(german_model, german, method) > 0.95


@pytest.mark.parametrize("method", ["best", "s2c"])
def test_english_function_words_count_as_context(train_german, table, method):
    model = train_german(table([("Bank", "Geld", "will was"), ("Bank", "Sitz", "an so")]), sense_epochs=0)
    assert (
        share(model, ["was will Bank"], "Geld", method) == share(model, ["so an Bank"], "Sitz", method) == 1
    )


def test_the_first_sense_is_given_only_on_request(german_model):
    assert german_model.methods == ["best", "s2c", "l2r", "first"]
    assert share(german_model, ["Bank"], "Geld", "first") == 1
    assert german_model.disambiguator("s2c").backoff is False


def test_a_term_without_any_evidence_is_left_out(train_german, banks):
    model = train_german(banks, sense_epochs=0)
    assert model.tag("Bank xyzzy") == model.tag("") == []


def test_the_order_of_the_rows_does_not_matter(german_model, train_german, table, german):
    rows = [("Bank", "Sitz", "zum Sitzen, aus Holz"), ("Bank", "Geld", "Institut für Geld und Kredit")]
    text = "der die Bank und das"
    (ours,), (theirs,) = german_model.tag(text), train_german(table(rows)).tag(text)
    assert ours.sense_key == theirs.sense_key and ours.score == pytest.approx(theirs.score, abs=1e-3)


def test_the_corpus_gives_senses_their_counts_and_neighbours(train_german, banks, monkeypatch):
    monkeypatch.setattr(terms, "MOST_SAMPLED", 250)
    monkeypatch.setattr(terms, "THINNED_AT", 100)
    monkeypatch.setattr(terms, "SLICE_TOKENS", 1000)
    model = train_german(banks, money=450, park=150)
    assert model.senses.counts.tolist() == pytest.approx([450, 150], abs=30)
    assert {word for word, _ in model.most_similar("Sitz", 3)} < {
        *["wiese", "sitzen", "holz", "schatten", "baum", "garten", "ruhe", "an", "so"]
    }


def test_the_corpus_makes_up_for_a_definition_of_unknown_words(train_german, table, german, caplog):
    model = train_german(table([("Bank", "Geld", "Kredit"), ("Bank", "Sitz", "Möbelstück")]))
    assert "no word that the model knows: 1, such as 'Sitz'" in caplog.text
    assert accuracy(model, german) > 0.95


def test_examples_make_up_for_useless_definitions(train_german, table, german):
    glossary = table([("Bank", "Geld", "Finanzinstitut"), ("Bank", "Sitz", "Möbelstück")])
    examples = table([("Geld", "Die Bank gibt Kredit [1]."), ("Sitz", "Zwei [Bänke] im Garten")], EXAMPLES)
    assert accuracy(train_german(glossary), german) < 0.6
    model = train_german(glossary, labelled=examples)
    assert accuracy(model, german) > 0.95
    assert accuracy(model, german, "experts") > 0.8


def test_examples_of_a_term_with_one_sense_are_taken(train_german, table):
    examples = table([("T", "Das Tor zum Garten")], EXAMPLES)
    model = train_german(table([("Tor", "T", "Eingang")]), labelled=examples)
    assert "experts" not in model.methods and model.most_similar("T", 1)[0][0] == "garten"


def test_synonyms_share_one_vector(train_german, table):
    model = train_german(table([("Bank", "G", "Geld"), ("Filiale", "G", ""), ("Bank", "S", "Holz")]))
    assert model.to_gensim("senses").index_to_key == ["G", "S"]
    assert model.senses.counts.tolist() == pytest.approx([300, 300], abs=15)  # of "Bank" alone
    assert [(sense.lemma, sense.sense_key) for sense in model.tag("Filiale der Bank, Konto")] == [
        ("filiale", "G"),
        ("bank", "G"),
    ]


def test_terms_that_the_corpus_lacks_are_reported(train_german, table, caplog):
    model = train_german(table([("Tor", "1", "Geld"), ("Tor", "2", "Garten")]))
    assert "No term of the inventory is in the corpus" in caplog.text
    assert share(model, ["Baum und Tor"], "2") == 1


def test_a_files_lemmas_find_inflected_forms(german_model, tmp_path):
    german_model.save(tmp_path / "model")
    words = [("Bänke", "Bank"), ("im", "in"), ("Garten", "Garten"), ("Bank", "x")]
    lines = [f"{at}\t{text}\t{lemma}\tNOUN\t_\t_\t_\t_\t_\t_\n" for at, (text, lemma) in enumerate(words, 1)]
    (tmp_path / "in.conllu").write_text("".join(lines) + "\n", "utf-8")
    command = ["tag", str(tmp_path / "in.conllu"), "-m", str(tmp_path / "model"), "--format", "jsonl"]
    senses = json.loads(CliRunner().invoke(main, command).stdout)["senses"]
    assert [(sense["text"], sense["sense_key"]) for sense in senses] == [("Bänke", "Sitz"), ("Bank", "Sitz")]


def test_the_command_saves_the_inventory_inside_the_model(german, table, tmp_path):
    glossary = table([("Bank", "Geld", "Geld und Kredit"), ("Bank", "Sitz", "Sitzen im Garten")])
    (tmp_path / "corpus.txt").write_text("\n".join(german("money", 200) + german("park", 200)), "utf-8")
    options = ["--inventory", str(glossary), "--documents", "line", "--dim", "16", "--sample", "0", "-q"]
    model = str(tmp_path / "model")
    assert (
        CliRunner().invoke(main, ["train", str(tmp_path / "corpus.txt"), "-o", model, *options]).output == ""
    )
    glossary.unlink()
    shown = CliRunner().invoke(main, ["tag", "-m", model, "--text", "Die Bank im Schatten"]).stdout
    assert shown.splitlines()[1].split()[:2] == ["Bank", "Sitz"] and "Sitzen im Garten" in shown


def test_threads_and_saving_change_nothing(german_model, german, tmp_path):
    german_model.save(tmp_path / "model")
    texts = german("park", 20, 2)
    assert list(fastsense.load(tmp_path / "model").tag_many(texts, top=2, threads=3)) == [
        german_model.tag(text, top=2) for text in texts
    ]


def test_spacy_finds_the_terms_whatever_its_tags(train_german, table, tmp_path):
    import spacy

    import fastsense.integrations.spacy  # noqa: F401

    train_german(table([("die", "article", "der"), ("E-Mail", "mail", "Kunde")])).save(tmp_path / "model")
    nlp = spacy.blank("en")
    nlp.add_pipe("fastsense", config={"model": str(tmp_path / "model")})
    doc = nlp.make_doc("Die E-Mail ist da")
    doc[0].pos_ = "DET"
    assert [sense.text for sense in nlp.get_pipe("fastsense")(doc)._.senses] == ["Die", "E-Mail"]
