"""Annotated files in, and key files and CoNLL-U out."""

import gzip
import json

import conllu
import numpy as np
import pytest

import fastsense
from fastsense import evaluation
from fastsense.common.progress import SILENT
from fastsense.errors import InputError
from fastsense.inventory import bundled
from fastsense.text.analyzer import Analyzer
from fastsense.text.annotated import blocks, collector
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions, read_blocks
from fastsense.text.tokens import Tag

# Our own analyser would take "saw" for a form of "see".
CONLLU = """\
# newdoc id = first
# text = They saw timber, don't they?
1 They they PRON PRP Case=Nom 2 nsubj _ _
2 saw saw VERB VBP _ 0 root _ Note=x_
3 timber timber NOUN NN _ 2 obj _ SpaceAfter=No
4-5 don't _ _ _ _ _ _ _ _
4 do do AUX VBP _ 2 aux _ _
5 n't not PART RB _ 2 advmod _ _
5.1 saw saw VERB _ _ _ _ 2:conj _

# newdoc
# text = Café interest rates rose
1 Café café X _ _ 3 compound _ _
2 interest interest NOUN NN _ 3 compound _ _
3 rates rate NOUN NNS _ 4 nsubj _ _
4 rose _ _ _ _ 0 root _ _

"""
CONLLU = "".join(line if line[0] == "#" else line.replace(" ", "\t") for line in CONLLU.splitlines(True))
SEMCOR = """\
<contextfile concordance=brown>
<context filename=br-x01 paras=yes>
<s snum=1>
<wf cmd=ignore pos=PRP>They</wf>
<wf cmd=done pos=VB lemma=saw wnsn=1 lexsn=2:35:00::>saw</wf>
<wf cmd=done pos=NN lemma=pine_tree wnsn=1 lexsn=1:20:00::>pine_trees</wf>
<punc>.</punc>
</s>
</context>
</contextfile>
"""
UNIFIED = """\
<?xml version="1.0" encoding="UTF-8" ?>
<corpus lang="en"><text id="d0"><sentence><wf lemma="café" pos="X">Café</wf>
<instance id="t0" lemma="saw" pos="VERB">saw</instance>
<instance id="t1" lemma="pine_tree" pos="NOUN">pine trees</instance></sentence></text></corpus>
"""
FILES = {"a.conllu": CONLLU, "br-x01": SEMCOR, "a.data.xml": UNIFIED}


def records(output):
    return [json.loads(line) for line in output.splitlines()]


def senses(output):
    return [record["senses"] for record in records(output)]


def without_senses(output):
    sentences = conllu.parse(output)
    for word in (word for sentence in sentences for word in sentence):
        misc = (word["misc"] or {}).items()
        word["misc"] = {
            name: value for name, value in misc if not name.startswith(("Sense", "Synset"))
        } or None
    return "".join(sentence.serialize() for sentence in sentences)


@pytest.mark.parametrize("name", FILES)
def test_the_files_lemmas_are_used_however_it_arrives(tag, tmp_path, name):
    text = FILES[name]
    (tmp_path / name).write_text(text)
    expected = senses(tag(tmp_path / name, "--format=jsonl"))
    assert (expected[0][0]["lemma"], expected[0][0]["start"]) == ("saw", 5)
    (tmp_path / f"{name.upper()}.GZ").write_bytes(gzip.compress(text.encode()))
    assert senses(tag(tmp_path / f"{name.upper()}.GZ", "--format=jsonl")) == expected
    for typed in text, "\ufeff" + text, text.replace("\n", "\r\n"), text.replace("\n", "\r"), text.rstrip():
        assert senses(tag("-", "--format=jsonl", stdin=typed.encode())) == expected
    for encoding in "utf-16", "cp1252":
        assert (
            senses(tag("-", "--format=jsonl", "--encoding", encoding, stdin=text.encode(encoding)))
            == expected
        )


@pytest.mark.parametrize("form", ["unified", "semcor", "conllu"])
def test_plain_text_is_refused_as_an_annotated_form(tag, form):
    assert "standard input" in tag("-", "--input-format", form, stdin="The bank.", fails=True)


@pytest.mark.parametrize("name", ["a.conllu", "br-a01", "a.data.xml"])
def test_the_name_decides_the_form(tag, tmp_path, name):
    (tmp_path / name).write_text("The bank.")
    assert name in tag(tmp_path / name, fails=True)
    assert "bank" in tag(tmp_path / name, "--input-format=text")


def test_spans_count_in_the_words_joined_by_spaces(tag):
    first, second = records(tag("-", "--format=jsonl", stdin=CONLLU))
    assert (first["id"], second["id"]) == ("first", "standard input:2")
    assert [(sense["start"], sense["end"], sense["text"], sense["lemma"]) for sense in second["senses"]] == [
        (5, 19, "interest rates", "interest_rate"),
        (20, 24, "rose", "rise"),
    ]


def test_the_first_word_of_each_document_starts_at_0(tag):
    document = "# newdoc\n1\tcafés\tcafe\tNOUN\t_\t_\t_\t_\t_\t_\n\n"
    found = senses(tag("-", "--format=jsonl", stdin=f"# newdoc\n{document}{document}# newdoc\n{document}"))
    spans = [[(sense["start"], sense["end"]) for sense in each] for each in found]
    assert spans == [[], [(0, 5)], [(0, 5)], [], [(0, 5)]]


def test_files_that_share_a_block_give_what_they_give_alone(tag, tmp_path):
    paths = [tmp_path / f"{copy}{name}" for name in FILES for copy in "ab"]
    for path in paths:
        path.write_text(FILES[path.name[1:]])
    assert len(list(read_blocks(paths, InputOptions()))) == 2
    assert tag(*paths, "--format=jsonl") == "".join(tag(path, "--format=jsonl") for path in paths)


def test_key_output_answers_the_instances_in_a_folder(tag, unified_file, tmp_path_factory):
    tmp_path = tmp_path_factory.mktemp("output")
    tag(unified_file.parent, "-o", tmp_path / "mine.key")
    lines = [line.split(" ") for line in (tmp_path / "mine.key").read_text().splitlines()]
    assert [name for name, _ in lines] == ["d0.t0", "d0.t1", "d0.t2", "d1.t0", "d1.t1"]
    assert lines[2][1] == "interest_rate%1:21:00::"
    ranked = [line.split(" ") for line in tag(unified_file, "--format=key", "--top=2").splitlines()]
    assert [line[:2] for line in ranked] == lines and [len(line) for line in ranked] == [3, 3, 2, 3, 3]


def test_key_output_of_a_real_benchmark_equals_evaluate(tag, small_model, real_data, tmp_path):
    path = real_data / "evaluation/raganato/Evaluation_Datasets/ALL/ALL.data.xml"
    tag(path, "-o", tmp_path / "all.key")
    direct = evaluation.evaluate(small_model, "all")
    assert evaluation.evaluate_predictions(str(tmp_path / "all.key"), "all").rows == direct.rows


@pytest.mark.parametrize("text", ["The bank.", CONLLU])
def test_key_output_needs_instances(tag, text):
    assert "unified WSD XML" in tag("-", "--format=key", stdin=text, fails=True)


def test_conllu_keeps_everything_and_adds_senses(tag):
    output = tag("-", "--format=conllu", "--top=2", stdin=CONLLU)
    assert without_senses(output) == CONLLU
    found = [
        word["misc"] for each in conllu.parse(output) for word in each if "Sense" in (word["misc"] or ())
    ]
    listed = [sense for each in senses(tag("-", "--format=jsonl", "--top=2", stdin=CONLLU)) for sense in each]
    assert [(misc["Sense"], misc["Synset"], float(misc["SenseScore"])) for misc in found] == [
        (sense["sense_key"], sense["synset"], sense["score"]) for sense in listed
    ]
    assert found[1]["Sense2"] == listed[1]["alternatives"][0]["sense_key"]
    assert [misc.get("SenseWords") for misc in found] == [None, None, "2", None]


def test_tagging_again_replaces_the_senses(tag):
    output = tag("-", "--format=conllu", "--top=3", stdin=CONLLU)
    assert tag("-", "--format=conllu", stdin=output) == tag("-", "--format=conllu", stdin=CONLLU)


def test_conllu_files_can_follow_each_other(tag, tmp_path):
    for name, text in {"a": CONLLU.rstrip(), "b": "", "c": CONLLU.replace("\n", "\r\n")}.items():
        (tmp_path / f"{name}.conllu").write_text(text)
    assert without_senses(tag(tmp_path, "--format=conllu")) == CONLLU * 2


def test_conllu_from_plain_text(tag, small_model, news):
    texts = ["", "She gave\r\nup (really), didn't she? Yes.", "?", *news[:3]]
    lines = "\n".join(json.dumps({"id": f"a b\n{n}", "text": text}) for n, text in enumerate(texts))
    sentences = conllu.parse(tag("-", "--format=conllu", stdin=lines))
    assert sentences[0].metadata == {
        "newdoc id": "a b 1",
        "sent_id": "a_b_1-0",
        "text": "She gave up (really), didn't she?",
    }
    gave = sentences[0][1]
    assert (gave["id"], gave["lemma"], gave["upos"], gave["misc"]["SenseWords"]) == (
        2,
        "give_up",
        "VERB",
        "2",
    )
    assert len({sentence.metadata["sent_id"] for sentence in sentences}) == len(sentences)
    for sentence in sentences:
        spelt = [word["form"] + " " * ("SpaceAfter" not in (word["misc"] or ())) for word in sentence]
        assert "".join(spelt).rstrip() == sentence.metadata["text"]
    keys = [word["misc"]["Sense"] for each in sentences for word in each if "Sense" in (word["misc"] or ())]
    assert keys == [sense.sense_key for found in small_model.tag_many(texts) for sense in found]
    assert tag("--text", "", "--format=conllu") == ""


@pytest.mark.parametrize("flags", [[], ["--pretokenized"]])
def test_no_text_breaks_a_line_of_conllu(tag, flags):
    text = "a\x0bbank c\u2028d \x85e\tf\x1cg\rh\x00i # 1\N{NO-BREAK SPACE}2"
    lines = tag("--text", text, "--format=conllu", *flags).splitlines()
    assert all(line.count("\t") == 9 or line.startswith("# ") for line in filter(None, lines))


def test_conllu_of_real_spacy_output(tag, news):
    nlp = pytest.importorskip("en_core_web_sm").load(exclude=["ner"])
    lines = []
    for sentence in nlp(f"{news[0]}  She gave up on interest rates.").sents:
        for word in sentence:
            head = 0 if word.head == word else word.head.i - sentence.start + 1
            fields = (
                word.i - sentence.start + 1,
                word,
                word.lemma_,
                word.pos_,
                word.tag_,
                str(word.morph) or "_",
            )
            lines.append("\t".join(map(str, [*fields, head, word.dep_, "_", "_"])))
        lines.append("")
    output = tag("-", "--format=conllu", stdin="\n".join(lines)).splitlines()
    assert [line.rpartition("\t")[0] for line in output] == [line.rpartition("\t")[0] for line in lines]
    content = [line for line in output if "\tNOUN\t" in line or "\tVERB\t" in line]
    assert sum("Sense=" in line for line in content) > 0.85 * len(content)
    assert "Sense=give_up%2" in "".join(output) and "Sense=interest_rate%1" in "".join(output)


@pytest.mark.parametrize("form", ["jsonl", "conllu"])
@pytest.mark.parametrize("name", FILES)
def test_a_long_document_is_read_in_pieces(tag, monkeypatch, tmp_path, name, form):
    text = FILES[name].replace("# newdoc\n", "")
    start, end = {"a.conllu": ("1\tThey", "# text = Caf"), "br-x01": ("<s ", "</context>")}.get(
        name, ("<sentence>", "</text>")
    )
    sentence = text[text.index(start) : text.index(end)]
    many = "".join(sentence.replace('id="t', f'id="{n}t') for n in range(20))
    (tmp_path / name).write_text(text.replace(sentence, many))
    whole = tag(tmp_path / name, "--format", form, "--method=first")
    monkeypatch.setattr(blocks, "PIECE_WORDS", 10)
    assert len(list(read_blocks(tmp_path / name, InputOptions()))) > 4
    assert tag(tmp_path / name, "--format", form, "--method=first") == whole


@pytest.mark.parametrize(
    ("start", "more"),
    [
        ("1\ta\t_\t_\t_\t_\t_\t_\t_\t_\n", "# a comment\n"),
        ("<context filename=a>\n<s>\n", "<punc>.</punc>\n"),
        ("<corpus><text><sentence><wf>", "a" * 12),
    ],
)
def test_an_endless_sentence_is_refused(tmp_path, monkeypatch, start, more):
    monkeypatch.setattr(collector, "MAX_SENTENCE_BYTES", 1000)
    (tmp_path / "a").write_text(start + more * 250_000)
    with pytest.raises(InputError, match="without a new sentence"):
        list(read_blocks(tmp_path / "a", InputOptions()))


def test_training_keeps_the_files_lemmas_among_plain_text(tmp_path):
    paths = [tmp_path / name for name in ("a.txt", "b.conllu", "c.txt")]
    for path in paths:
        path.write_text(CONLLU if path.suffix == ".conllu" else "They saw timber.")
    tokens = encode_corpus(paths, InputOptions(), tmp_path / "encoded", 2, SILENT, bundled()).tokens
    entries = np.concatenate([Analyzer(bundled()).analyze(part).entries for part in tokens.slices(6)])
    saw, see = (bundled().find_entry(lemma, Tag.VERB) for lemma in ("saw", "see"))
    assert entries[tokens.ids == tokens.forms.find("saw")].tolist() == [see, saw, see]


def test_training_on_conllu_learns_its_words_and_none_of_its_markup(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU * 20)
    model = fastsense.train(tmp_path / "a.conllu", dim=8, sample=0, threads=1)
    assert (
        " ".join(sorted(model.words.vocabulary.strings)) == "café do interest n't rates rose saw they timber"
    )
