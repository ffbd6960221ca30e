"""Whatever reads a model's senses must find those that `tag` gives."""

import json

import pytest
from click.testing import CliRunner

import fastsense
from fastsense import ModelError
from fastsense.cli import main
from fastsense.evaluation import evaluate

ROWS = [("Zorg", "our app", "police"), ("fire crew", "firemen-1", "people"), ("IT", "it-team", "staff")]
CASED = [
    ("IT", "team", "Kunde"),
    ("ms", "milli", "Zeit", "yes"),
    ("Informatik", "team", ""),
    ("Tor", "t", "Holz"),
]


@pytest.fixture(scope="module")
def extended(small_model, table):
    return small_model.with_glossary(table(ROWS))


@pytest.fixture(scope="module")
def cased(table):
    return table(CASED, ("term", "sense id", "definition", "case sensitive"))


def unified(folder, instances):
    """One sentence, from each word's text, lemma and key."""
    words = "".join(
        f'<instance id="i{at}" lemma="{lemma}" pos="NOUN">{text}</instance>'
        for at, (text, lemma, _) in enumerate(instances)
    )
    (folder / "own.gold.key.txt").write_text("".join(f"i{at} {row[2]}\n" for at, row in enumerate(instances)))
    (folder / "own.data.xml").write_text(f'<corpus><text id="d"><sentence>{words}</sentence></text></corpus>')
    return folder / "own.data.xml"


def tagged(model, path, form):
    model.save(path.parent / "model")
    result = CliRunner().invoke(main, ["tag", str(path), "-m", str(path.parent / "model"), "--format", form])
    assert result.exit_code == 0, result.output
    return result.stdout


@pytest.mark.parametrize("raw", [False, True])
@pytest.mark.parametrize("others", [[], [("tomato", "tomato", "tomato%1:13:00::")]])
def test_evaluate_scores_an_added_glossary(extended, tmp_path, raw, others):
    path = unified(tmp_path, [("Zorg", "zorg", "our_app"), ("fire crews", "fire_crew", "firemen-1"), *others])
    assert evaluate(extended, path, method="first", raw=raw).f1 == 100


def test_similarity_uses_an_added_glossary(extended):
    for measure in "best", "maxsimc":
        expected = extended.similarity("our app", "firemen-1")
        found = extended.similarity("Ask [Zorg].", "The [fire crew] came.", measure)
        assert found == pytest.approx(expected, abs=1e-5)


def test_lesk_has_no_synset_for_a_glossarys_sense(extended, small_model, real_data):
    from fastsense.integrations.nltk import lesk

    words = ["The", "fire", "crew", "came", "home"]
    assert all(lesk(words, word, model=small_model) for word in words[1:])
    assert [lesk(words, word, model=extended) is None for word in words[1:]] == [True, True, False, False]


def test_a_compound_that_the_model_knows_stays_whole(small_model, table):
    model = small_model.with_glossary(table([("law", "l", "rules")]))
    assert [sense.lemma for sense in model.tag("My mother-in-law is law-obsessed.")][::2] == [
        "mother-in-law",
        "law",
    ]


def test_adapting_keeps_added_glossaries(table, news, tmp_path):
    base = fastsense.load().with_glossary(table(ROWS))
    fastsense.train(news[:20], tmp_path / "model", base=base, threads=1)
    assert fastsense.load(tmp_path / "model").tag("Zorg")[0].sense_key == "our app"


def test_a_glossarys_own_model_is_not_adapted(german_model, german):
    with pytest.raises(ModelError, match="Only a model that holds the shared scorer"):
        fastsense.train(german("park", 5), base=german_model)


def test_adapting_a_model_of_another_wordnet(train_german, tiny_wordnet, table, german, tmp_path):
    rows = [("bank%1:14:00::", "Geld bank Konto"), ("bank%1:17:01::", "Wiese bank Baum")] * 5
    base = train_german(tiny_wordnet, labelled=table(rows, ("id", "text")), scorer=True)
    fastsense.train(german("park", 20), tmp_path / "model", base=base, threads=1)
    model = fastsense.load(tmp_path / "model")
    assert model.inventory.fingerprint == base.inventory.fingerprint
    assert model.tag("a bank")[0].sense_key.startswith("bank%")


@pytest.mark.parametrize("kind", ["own", "added"])
def test_the_word_as_written_decides_a_terms_case(train_german, german_model, cased, tmp_path, kind):
    model = train_german(cased) if kind == "own" else german_model.with_glossary(cased)
    words = [("IT", "it"), ("it", "it"), ("It", "IT"), ("Ms", "ms"), ("ms", "ms"), ("IT", "IT")]
    lines = [f"{at}\t{text}\t{lemma}\tNOUN\t_\t_\t_\t_\t_\t_\n" for at, (text, lemma) in enumerate(words, 1)]
    (tmp_path / "in.conllu").write_text("".join(lines) + "\n")
    senses = json.loads(tagged(model, tmp_path / "in.conllu", "jsonl"))["senses"]
    assert [sense["text"] for sense in senses] == ["IT", "ms", "IT"]

    path = unified(
        tmp_path, [("IT", "it", "team"), ("ms", "ms", "milli"), ("Informatik", "informatik", "team")]
    )
    assert tagged(model, path, "key") == "i0 team\ni1 milli\ni2 team\n"
    assert evaluate(model, path).f1 == 100


def test_labels_count_for_synonyms_and_lowered_lemmas(cased, tmp_path):
    from fastsense.inventory.glossary import read_glossary
    from fastsense.text.annotated.sources import read_labelled

    path = unified(
        tmp_path, [("IT", "it", "team"), ("Informatik", "informatik", "team"), ("Tore", "Tor", "t")]
    )
    labelled = read_labelled([path], read_glossary(cased))
    assert len(labelled) == 3 and not labelled.unknown


def test_a_lemma_finds_its_term_in_any_part_of_speech(train_german, table, tmp_path):
    (tmp_path / "in.conllu").write_text("1\tspart\tsparen\tVERB\t_\t_\t_\t_\t_\t_\n\n")
    assert "Sense=s|" in tagged(
        train_german(table([("sparen", "s", "Geld")])), tmp_path / "in.conllu", "conllu"
    )
