import bz2

import pytest

from fastsense.errors import InputError
from fastsense.text.readers import wikipedia

ARTICLE = '<doc id="{}" url="?curid=1" title="A > B">\nTitle\n\n{}\n\n</doc>\n'
DUMP = '<mediawiki xmlns="http://www.mediawiki.org/xml/export-0.11/">\n{}</mediawiki>'
PAGE = "<page><ns>{}</ns><id>{}</id>{}<revision><id>99</id><text>{}</text></revision></page>\n"


@pytest.mark.parametrize("ending", ["\n", "\r\n"])
def test_wikiextractor_articles_lose_their_markup(read, save, ending):
    texts = ['An <a href="x">opera</a>.', 'AT&amp;T &lt;a href="x"&gt;rose&lt;/a&gt; if a < b.']
    content = "".join(ARTICLE.format(*pair) for pair in enumerate(texts)).replace("\n", ending)
    title = f"Title{ending}{ending}"
    assert read(save("wiki_00", content)) == [
        ("0", f"{title}An opera."),
        ("1", f"{title}AT&T rose if a < b."),
    ]


def test_wikiextractor_articles_survive_the_blocks(read, save):
    texts = ["é" * (size % 999 + 1) for size in range(3000)] + ["long " * 500_000 + "end", "last"]
    found = read(save("wiki_00", "".join(ARTICLE.format(*pair) for pair in enumerate(texts))))
    assert found == [(str(number), f"Title\n\n{text}") for number, text in enumerate(texts)]


@pytest.mark.parametrize("rest", ['<doc id="2">\nCut sho', "stray\n</doc>", '<doc id="2">\n' + ARTICLE])
def test_a_broken_article_is_refused(read, save, rest):
    with pytest.raises(InputError, match="line 7: expected an article"):
        read(save("wiki_00", ARTICLE.format(1, "a") + rest))


@pytest.mark.parametrize(
    ("name", "count"),
    [("doc-2019", 76), ("doc-2021", 738), ("doc-links-2019", 18), ("json-2019", 335)],
)
def test_real_wikiextractor_files(read, real_data, name, count):
    path = real_data / "samples" / f"enwiki-{name}.txt"
    found = read(path)
    assert len(found) == count
    assert all(id_.isdigit() and "href=" not in text for id_, text in found)
    assert read(path, input_format="wikiextractor") == found


def test_a_dump_gives_its_articles_as_plain_text(read, save):
    pages = [
        PAGE.format(
            0, 1, "", "A '''bank''' {{cite}}of a [[stream|river]].&lt;ref&gt;x&lt;/ref&gt;\n==Uses==\n*Café"
        ),
        PAGE.format(0, 2, '<redirect title="Bank"/>', "#REDIRECT [[Bank]]"),
        PAGE.format(1, 3, "", "Talk."),
        PAGE.format(0, 4, "", ""),
    ]
    path = save("enwiki.xml-p1p4.bz2", bz2.compress(DUMP.format("".join(pages)).encode()))
    assert read(path) == [("1", "A bank of a river.\n\nUses\n\nCafé"), ("4", "")]


def test_a_real_dump_has_the_articles_that_gensim_finds(read):
    from gensim.corpora.wikicorpus import extract_pages
    from gensim.test.utils import datapath

    path = datapath("enwiki-table-markup.xml.bz2")
    with bz2.open(path) as file:
        expected = [id_ for _, text, id_ in extract_pages(file, ("0",)) if text and text[0] != "#"]
    assert [id_ for id_, _ in read(path)] == expected != []


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (DUMP.format("<page>")[:-5], "line 2: this is not well-formed"),
        ("<html></html>", "not <html>"),
        (DUMP.format("<a>" * 100), "nested over 64"),
        ('<!DOCTYPE m [<!ENTITY a "b">]>' + DUMP, "declares an entity"),
        (DUMP.format(PAGE.format(0, 1, "", "word " * 10**6)), "page is over 2 MB"),
    ],
    ids=range(5),
)
def test_a_broken_dump_is_refused(read, save, monkeypatch, content, message):
    monkeypatch.setattr(wikipedia, "MAX_PAGE_BYTES", 2**21)
    with pytest.raises(InputError, match=message):
        read(save("a.xml", content), input_format="wikipedia")
