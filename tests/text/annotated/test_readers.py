import gzip

import pytest

from fastsense.errors import InputError
from fastsense.text.annotated import conllu, semcor, unified
from fastsense.text.annotated.document import Source, Word
from fastsense.text.annotated.files import open_stream
from fastsense.text.annotated.keys import read_keys
from fastsense.text.annotated.words import NO_TAG
from fastsense.text.sources import InputOptions, read_blocks
from fastsense.text.tokens import Tag

CONLLU = """\
# newdoc id = first
# text = Dogs don't sing
1\tDogs\tdog\tNOUN\tNNS\t_\t4\tnsubj\t_\t_
2-3\tdon't\t_\t_\t_\t_\t_\t_\t_\t_
2\tdo\tdo\tAUX\tVBP\t_\t4\taux\t_\t_
3\tn't\tnot\tPART\tRB\t_\t4\tadvmod\t_\t_
4\tsing\tsing\t_\tVB\t_\t0\troot\t_\t_
4.1\tsing\tsing\tVERB\tVB\t_\t_\t_\t_\t_

1\t#\t_\t_\t_\t_\t0\troot\t_\t_

# newdoc
1\tCafé\tCafé\tPROPN\tNNP\t_\t0\troot\t_\t_
"""
AS_SAVED = {
    "clean": lambda text: text,
    "bom": lambda text: "\ufeff" + text,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "no last newline": str.rstrip,
    "padded lines": lambda text: text.replace("\n", " \t\n "),
    "empty lines": lambda text: text.replace("\n", "\n\n"),
}


@pytest.fixture(params=AS_SAVED)
def save(request, tmp_path):
    def save(name, text):
        (tmp_path / name).write_bytes(AS_SAVED[request.param](text).encode())
        return tmp_path / name

    return save


def test_semcor_words(save, semcor_text):
    [document] = semcor.read(save("br-x01", semcor_text))
    assert (document.id, document.source) == ("br-x01", Source.SEMCOR)
    first, second = document.sentences
    assert [(word.text, word.tag) for word in first] == [
        ("``", Tag.PUNCT),
        ("Tin Cup Club", Tag.PROPN),
        ("has", Tag.AUX),
        ("given up", Tag.VERB),
        ("banks", Tag.NOUN),
        ("''", Tag.PUNCT),
    ]
    assert first[1].is_name
    assert first[4].keys == ("bank%1:14:00::", "bank%1:06:00::")
    assert (second[1].text, second[1].tag) == ("is", Tag.VERB)


@pytest.mark.parametrize("text", ["", "plain words", "<context filename=a>\n<wf pos=NN>dog</wf>"])
def test_semcor_refuses_other_files(tmp_path, text):
    (tmp_path / "br-x").write_text(text)
    with pytest.raises(InputError, match="not a SemCor tag file"):
        list(semcor.read(tmp_path))


def test_conllu(save):
    [block] = read_blocks(save("a.conllu", CONLLU), InputOptions())
    documents = block.read()
    assert documents.ids()[0] == "first" and documents.ids()[1].endswith("a.conllu:2")
    assert documents.texts() == ["Dogs do n't sing\n#\n", "Café\n"]
    (_, tags, lemmas), kinds = documents.words.kinds, documents.words.word_kinds
    assert tags[kinds].tolist() == [Tag.NOUN, Tag.AUX, Tag.PART, Tag.VERB, NO_TAG, Tag.PROPN]
    assert lemmas.take(kinds) == ["dog", "do", "not", "sing", "", "Café"]


def test_conllu_with_spaces_for_tabs_names_the_line(tmp_path):
    (tmp_path / "a.conllu").write_text(CONLLU.replace("\t", " "))
    with pytest.raises(InputError, match=r"line 3: .*tab"):
        list(conllu.read_stream(open_stream(tmp_path / "a.conllu"), 99))


def test_key_files(save):
    lines = "a x%1 y%1\nb\tx%1\nd1 d1.t2 z%2 !! lemma=z#v\nb y%1 x%1\nc\n"
    assert read_keys(save("k", lines)) == {
        "a": ("x%1", "y%1"),
        "b": ("x%1", "y%1"),
        "d1.t2": ("z%2",),
        "c": (),
    }


def test_key_file_that_is_not_utf8_names_the_line(tmp_path):
    (tmp_path / "k").write_bytes(b"a x%1\nb caf\xe9%1\n")
    with pytest.raises(InputError, match="line 2"):
        read_keys(tmp_path / "k")


def test_unified(save, unified_file):
    path = save("mine.data.xml", unified_file.read_text())
    first, second = unified.read_with_keys(path, unified.key_file(unified_file))
    assert first.sentences[0][:2] == [
        Word("The", Tag.DET, "the"),
        Word("banks", Tag.NOUN, "bank", "d0.t0", ("bank%1:14:00::", "bank%1:06:00::")),
    ]
    assert [word.text for word in second.sentences[0]] == ["Café", "dogs", "bark", "&", "sing", "."]


def test_unified_may_be_compressed(tmp_path, unified_file):
    (tmp_path / "tiny.DATA.XML.GZ").write_bytes(gzip.compress(unified_file.read_bytes()))
    assert list(unified.read_with_keys(tmp_path / "tiny.DATA.XML.GZ")) == list(
        unified.read_with_keys(unified_file)
    )


def test_unified_does_not_depend_on_where_blocks_end(unified_file, monkeypatch):
    whole = list(unified.read(unified_file))
    monkeypatch.setattr("fastsense.text.readers.files.BLOCK_BYTES", 3)
    assert list(unified.read(unified_file)) == whole


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        ("", "not well-formed"),
        ("<corpus><text><sentence>", "not well-formed"),
        ('<?xml version="1.0" encoding="nonesuch"?><corpus/>', "not well-formed"),
        ("<html><p>Hello</p></html>", "no <text>"),
        ('<!DOCTYPE c [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><text>&b;</text>', "declares the entity a"),
        ("<a>" * 100_000, "nest more than"),
        ("<text><wf>dog</wf></text>", "<wf> belongs directly in <sentence>"),
        ("<text><text/></text>", "<text> belongs directly in <corpus>"),
        ("<text><sentence><instance>dog</instance></sentence></text>", "needs an id"),
        ("<text><sentence>" + '<instance id="a">dog</instance>' * 2, "two instances have the id 'a'"),
    ],
    ids=lambda value: value[:24],
)
def test_unified_refuses(tmp_path, xml, cause):
    (tmp_path / "a.xml").write_text(xml)
    with pytest.raises(InputError, match=cause):
        list(unified.read(tmp_path / "a.xml"))


def test_keys_must_exist_and_match(unified_file):
    unified.key_file(unified_file).write_text("d0.t0,bank%1:14:00::\n")
    with pytest.raises(InputError, match=r"lacks, such as 'd0\.t0,bank"):
        list(unified.read_with_keys(unified_file))
    unified.key_file(unified_file).unlink()
    with pytest.raises(InputError, match=r"no key file.*tiny\.gold\.key\.txt"):
        list(unified.read_with_keys(unified_file))
