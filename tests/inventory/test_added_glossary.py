"""A glossary added to a trained model."""

import json
import pickle
import shutil
from html import unescape

import numpy as np
import pytest
from click.testing import CliRunner

import fastsense
from fastsense import InputError, ModelError, SettingsError
from fastsense.cli import main
from fastsense.plot import plot_senses

ROWS = [
    ("IT", "it-team", "the computer staff"),
    ("fire", "project-fire", "a cricket test match"),
    ("pull request", "pr", "a change"),
    ("rate", "fee", "a charge"),
    ("fire crew", "crew", "people"),
]
ODD_IDS = [
    "007",
    "1e5",
    'a "b", c\\',
    "</script><b>",
    "x|y\tz\nw",
    "\x1b[31m",
    "bank.n.99",
    "größe 😀",
    "=A1",
]


@pytest.fixture(scope="module")
def extended(small_model, table):
    return small_model.with_glossary(table(ROWS))


@pytest.fixture(scope="module")
def supervised(news, table):
    """With every method that training can give, from a table of examples for WordNet's senses."""
    rows = [("fire%1:11:00::", "The fires burned homes."), ("fire.n.02", "Troops came under [fire].")]
    examples = table(rows, ("sense", "example"))
    return fastsense.train(news[:100], dim=8, topics=2, epochs=1, labelled=examples, scorer=True, threads=1)


def keys(senses):
    return [(sense.text, sense.sense_key) for sense in senses if "%" not in sense.sense_key]


def run(*arguments):
    result = CliRunner().invoke(main, list(map(str, arguments)), env={"COLUMNS": "120"})
    assert result.exit_code == 0, result.output
    return result.stdout


def test_terms_are_tagged_with_their_case_and_plurals(extended):
    text = "It is up to the IT staff to merge its pull requests."
    assert keys(extended.tag(text)) == [("IT", "it-team"), ("pull requests", "pr")]
    assert not {"pull", "requests"} & {sense.text for sense in extended.tag(text)}


def test_a_longer_noun_of_wordnet_keeps_its_place(extended):
    assert [sense.lemma for sense in extended.tag("The interest rate fell.")] == ["interest_rate", "fall"]
    senses = extended.tag("A forest fire crew came.")  # they only overlap
    assert keys(senses) == [("fire crew", "crew")] and "forest fire" not in [sense.text for sense in senses]


@pytest.mark.parametrize("backoff", [True, False])
def test_every_method_keeps_its_results_elsewhere_and_its_order_of_rivals(supervised, table, news, backoff):
    model = supervised.with_glossary(table([("fire", "project-fire", "a cricket test match")]))
    assert {"best", "twe", "experts", "s2c", "l2r", "first"} <= set(model.methods)
    for method in model.methods:
        before, after = (each.tag(news[0], method, backoff=backoff, top=20) for each in (supervised, model))
        terms = [sense for sense in after if sense.text.lower() in ("fire", "fires")]
        starts = {sense.start for sense in terms}
        assert [sense for sense in after if sense.start not in starts] == [
            sense for sense in before if sense.start not in starts
        ]
        assert len(terms) > 3
        for old, new in ((old, new) for old in before for new in terms if old.start == new.start):
            ranked = [choice.sense_key for choice in (new, *new.alternatives)]
            ranked.remove("project-fire")
            assert ranked == [choice.sense_key for choice in (old, *old.alternatives)]
            assert sum(choice.score for choice in (new, *new.alternatives)) == pytest.approx(1, abs=1e-4)


def test_the_context_decides_between_a_term_and_its_rivals(german_model, table):
    model = german_model.with_glossary(table([("Bank", "Kunde", "Kunde Konto")]))
    assert keys(model.tag("Wiese Baum Bank Garten")) == [("Bank", "Sitz")]
    assert model.tag("Konto Kunde Bank", top=3)[0].alternatives[-1].sense_key == "Sitz"
    assert model.tag("Bank") == german_model.tag("Bank")
    assert model.tag("Banks") == []  # not English, so no plural


def test_examples_help_without_training(german_model, table, german):
    glossary = table([("Tor", "a", "xyzzy"), ("Tor", "b", "plugh")])
    examples = table([("a", "Geld für das Tor"), ("b", "Ein Tor im Garten")], ("id", "text"))
    texts = [text.replace("Bank", "Tor") for text in german("money", 5) + german("park", 5)]
    assert list(german_model.with_glossary(glossary).tag_many(texts)) == [[]] * 10
    tagged = german_model.with_glossary(glossary, labelled=examples).tag_many(texts)
    assert [sense.sense_key for (sense,) in tagged] == ["a"] * 5 + ["b"] * 5


@pytest.mark.parametrize(
    ("row", "message"),
    [
        (("it-tem", "Ask IT."), "line 2: the inventory has no sense 'it-tem'"),
        (("it-team", "Ask it."), "line 2: the term of 'it-team' is not found"),
        (("it-team", ""), "line 2: this row has no sentence"),
        (("it-team", "IT asks IT."), "more than once. Mark it with brackets"),
    ],
)
def test_a_faulty_example_is_refused(small_model, table, row, message):
    with pytest.raises(InputError, match=message):
        small_model.with_glossary(table(ROWS), table([row], ("sense id", "sentence")))


def test_wrong_arguments_are_refused(extended, table, tmp_path):
    with pytest.raises(InputError, match="already has a sense 'it-team'"):
        extended.with_glossary(table(ROWS[:1]))
    with pytest.raises(SettingsError, match="path of a CSV or TSV file, not list"):
        extended.with_glossary(ROWS)
    with pytest.raises(InputError, match="is a folder"):
        extended.with_glossary(tmp_path)
    with pytest.raises(InputError, match="No such file"):
        extended.with_glossary(tmp_path / "missing.csv")


def test_glossaries_add_up_and_are_saved(small_model, extended, table, tmp_path):
    model = extended.with_glossary(table([("IT", "italy", "a country"), ("Zorg", "z", "police")]))
    model.save(tmp_path / "model")
    text = "The government told IT and Zorg about the fire."
    expected = model.tag(text, top=3)
    (it,) = [sense for sense in expected if sense.text == "IT"]
    assert {"it-team", "italy"} <= {it.sense_key, *(other.sense_key for other in it.alternatives)}
    for copy in fastsense.load(tmp_path / "model"), pickle.loads(pickle.dumps(model)):
        assert copy.tag(text, top=3) == expected
        assert copy.most_similar("z", 1)[0][0] == "police"
        assert np.array_equal(copy.vector("bank.n.01"), small_model.vector("bank.n.01"))
        assert copy.info()["glossary_senses"] == [5, 2]
    assert not small_model.glossaries


def test_a_model_that_holds_only_a_scorer_stays_so(supervised, table, tmp_path):
    model = fastsense.Model.of_scorer(supervised.scorer, {}).with_glossary(table(ROWS))
    model.save(tmp_path / "model")
    assert {part.name for part in (tmp_path / "model").glob("*/*")} == {"scorer", "glossary-1"}
    copy, text = fastsense.load(tmp_path / "model"), "The fire burned the homes of IT staff."
    assert copy.tag(text, top=9) == model.tag(text, top=9) and ("IT", "it-team") in keys(copy.tag(text))
    assert copy.most_similar("fire_crew.n.01", 1)[0][0] == "people"


def test_the_commands_tag_with_a_glossary_and_save_it(small_model_path, table, tmp_path):
    glossary, text = table(ROWS), ["--text", "Ask IT."]
    shown = run("tag", "-m", small_model_path, "--glossary", glossary, *text)
    assert "the computer staff" in shown
    run("glossary", glossary, "-m", small_model_path, "-o", tmp_path / "new")
    assert run("tag", "-m", tmp_path / "new", *text) == shown
    command = ["tag", "-m", str(small_model_path), "--glossary", str(glossary), "-o", str(glossary), *text]
    assert "is also the input" in CliRunner().invoke(main, command).output


def test_sense_ids_stay_text_in_every_output(small_model, table, tmp_path):
    import conllu
    from gensim.models import KeyedVectors

    names = [f"zq{number}" for number in range(len(ODD_IDS))]
    rows = [(name, key, "police \x1b[0m <i>") for name, key in zip(names, ODD_IDS, strict=True)]
    model, text = small_model.with_glossary(table(rows)), " ".join(names)
    model.save(tmp_path / "model")
    assert [(sense.sense_key, sense.synset) for sense in model.tag(text)] == [(key, key) for key in ODD_IDS]

    def output(form):
        return run("tag", "-m", tmp_path / "model", "--text", text, "--format", form)

    assert [sense["sense_key"] for sense in json.loads(output("jsonl"))["senses"]] == ODD_IDS
    assert "\x1b" not in output("table") and len(output("table").splitlines()) == 1 + len(ODD_IDS)
    assert conllu.parse(output("conllu"))[0][4]["misc"]["Sense"] == r"x\py\tz\nw"
    assert "<b>" not in output("html") and "größe 😀" in unescape(output("html"))
    words = "".join(f'<instance id="{name}" lemma="{name}" pos="NOUN">{name}</instance>' for name in names)
    (tmp_path / "odd.data.xml").write_text(
        f'<corpus><text id="d"><sentence>{words}</sentence></text></corpus>'
    )
    answers = run("tag", tmp_path / "odd.data.xml", "-m", tmp_path / "model", "--format", "key").splitlines()
    assert len(answers) == len(ODD_IDS) and answers[4] == "zq4 x|y_z_w"
    assert model.to_gensim("senses").index_to_key[-len(ODD_IDS) :] == ODD_IDS
    model.export(tmp_path / "senses.bin", "senses", binary=True)
    assert "x|y_z_w" in KeyedVectors.load_word2vec_format(tmp_path / "senses.bin", binary=True)


def test_a_terms_senses_are_drawn_with_their_rivals(extended, tmp_path):
    plot_senses(extended, "IT", tmp_path / "it.svg", 3, "words")
    drawing = (tmp_path / "it.svg").read_text()
    assert "it-team" in drawing and "information_technology.n.01" in drawing


def test_a_dask_cluster_tags_the_terms(german_model, table):
    from distributed import Client

    model, texts = german_model.with_glossary(table([("Tor", "t", "Holz")])), ["Ein Tor und eine Bank"]
    with Client(processes=False, n_workers=1, dashboard_address=None) as client:
        assert list(model.tag_many(texts, client=client)) == [model.tag(texts[0])]


def test_scikit_learn_counts_the_terms(extended):
    from fastsense.integrations.sklearn import SenseVectorizer

    assert "pr" in SenseVectorizer(extended).fit(["A pull request."]).get_feature_names_out()


@pytest.mark.parametrize("kind", ["glossary", "wordnet", "added"])
def test_a_damaged_inventory_is_refused_or_harmless(
    german_model, train_german, tiny_wordnet, table, tmp_path, kind
):
    model = train_german(tiny_wordnet, sense_epochs=0) if kind == "wordnet" else german_model
    part = "glossary-1" if kind == "added" else "inventory"
    rows = [("Tor", "a", "Geld"), ("Tor", "b", "Holz"), ("die Bank", "c", "Baum"), ("Bank", "d", "Ruhe")]
    model.with_glossary(table(rows)).save(tmp_path / "model")
    (folder,) = (tmp_path / "model").glob(f"*/{part}")
    for path in sorted(folder.iterdir()):
        whole, array = path.read_bytes(), np.load(path)
        for content in whole[:-1], b"":
            path.write_bytes(content)
            with pytest.raises(ModelError, match=path.name):
                fastsense.load(tmp_path / "model")
        for changed in array[::-1], array[1:], array + 1, np.zeros_like(array):
            np.save(path, np.ascontiguousarray(changed))
            try:
                model = fastsense.load(tmp_path / "model")
            except ModelError:
                continue
            with np.errstate(all="ignore"):
                for method in model.methods:
                    assert len(model.tag("Die Bank went to the banks of the Tor", method)) <= 9
        path.write_bytes(whole)
    shutil.rmtree(folder)
    with pytest.raises(ModelError, match="is damaged"):
        fastsense.load(tmp_path / "model")


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_every_command_reads_its_tables_in_the_encoding_given(small_model_path, german, tmp_path, encoding):
    terms, examples, corpus = (tmp_path / name for name in ("terms.csv", "examples.csv", "corpus.txt"))
    terms.write_text("term;id;definition\r\nCafé;größe;police Geld\r\n", encoding)
    examples.write_text("id;sentence\r\ngröße;Ein Café\r\n", encoding)
    corpus.write_text("\n".join(german("money", 50)), "utf-8")
    given, text = ["--table-encoding", encoding], ["--text", "Ein Café"]
    assert "größe" in run("tag", "-m", small_model_path, "--glossary", terms, *given, *text)
    run("glossary", terms, "--labelled", examples, "-m", small_model_path, "-o", tmp_path / "added", *given)
    run("train", corpus, "--inventory", terms, "--labelled", examples, "-o", tmp_path / "own", "-q", *given)
    assert all("größe" in run("tag", "-m", tmp_path / name, *text) for name in ("added", "own"))
    with pytest.raises(SettingsError, match="Unknown encoding"):
        fastsense.load(small_model_path).with_glossary(terms, table_encoding="excel")


def test_the_encoding_of_documents_leaves_tables_alone(small_model_path, tmp_path):
    terms, document = tmp_path / "terms.csv", tmp_path / "letter.txt"
    terms.write_text("term,id,definition\nCafé,größe,police\n", "utf-8")
    document.write_text("Ein Café", "cp1252")
    assert "größe" in run("tag", document, "--encoding=cp1252", "-m", small_model_path, "--glossary", terms)


def test_a_repeat_lends_its_context_but_does_not_overrule(german_model, table):
    model = german_model.with_glossary(table([("Tor", "a", "Geld Konto"), ("Tor", "b", "Wiese Baum")]))
    gap = " xyzzy" * 100
    assert keys(model.tag(f"Garten Tor{gap} Tor{gap * 11} Tor")) == [("Tor", "b")] * 2
    assert keys(model.tag(f"Garten Tor{gap} Tor Kredit")) == [("Tor", "b"), ("Tor", "a")]


def test_the_bundled_model_reads_definitions_through_its_dictionary(table, tmp_path):
    model = fastsense.load().with_glossary(table([("Mercury", "app", "software for invoices and billing")]))
    assert model.glossaries[0].senses.gloss_map is not None
    model.save(tmp_path / "model")
    texts = ["Mercury sends the invoices.", "Mercury orbits the sun."]
    tagged = list(model.tag_many(texts))
    assert [senses[0].synset for senses in tagged] == ["app", "mercury.n.03"]
    assert list(fastsense.load(tmp_path / "model").tag_many(texts)) == tagged
