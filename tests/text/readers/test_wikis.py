import bz2
import re
from collections import Counter
from xml.sax.saxutils import escape

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.errors import InputError
from fastsense.text.blocks import Record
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


@pytest.mark.parametrize("text", ["If x<a then y>b.", "If x<ref we stop.\n\nSo y > 3."])
def test_wikiextractor_articles_keep_a_comparison(read, save, text):
    assert read(save("wiki_00", ARTICLE.format(1, text))) == [("1", f"Title\n\n{text}")]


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


def prose(markup):
    return wikipedia._prose([Record(0, markup.encode())], False, wikipedia.NAMESPACES).texts()[0]


@pytest.mark.parametrize(
    ("markup", "expected"),
    [
        ("{{a|{{b|{x}}}|<math>}}{</math>}} A {{{1}}}b", "A b"),
        ("A {{never closed\nB {{c}}d", "A \nB d"),
        ('A<ref name="x" /> b<REF>c</ref >.<!-- <ref> --> D<ref>e', "A b. De"),
        ("a < b > c<br/>d <small>e</small>", "a < b > c\nd e"),
        ("[[bank]]s [[a|b]] [[:Category:C|c]] [[Star Trek: Voyager]]", "banks b c Star Trek: Voyager"),
        ("A[[Category:B|c]][[de:D]][[zh-min-nan:E]] [[fr:F|f]]", "A f"),
        ("A[[File:b.jpg|thumb|The [[c|d]] e|200px|alt=f]]G[[image:h.png|left]]", "A\n\nThe d e\n\nG"),
        ("[https://example.org/a A b] [//example.org] [sic]", "A b  [sic]"),
        (
            '{| class="a"\n|+ B\n|-\n! c !! d\n|- x\n| x="1" | [[e|f]] || g\n|}\nH',
            "B\n\nc \n\nd\n\n f \n\ng\n\nH",
        ),
        ("<gallery>\nFile:a.jpg|B\nc.jpg\n</gallery>\nD", "B\n\nD"),
        ("__NOTOC__a_b\n=== C ===\n#: d = e\n----\nF", "a_b\n\nC \n\nd = e\n\nF"),
        ("&eacute;&#233;&#x1F600;&lt;b&gt; &#xD800; &nope; R&D", "éé😀<b> &#xD800; &nope; R&D"),
        ("[[never closed\nA | b", "never closed\nA | b"),
        ("If a<b then stop.\n\n== Next ==\nSo x > 3.", "If a<b then stop.\n\nNext \n\nSo x > 3."),
        ("a<b and c>d, List<String>, <stdio.h>, <ref2>", "a<b and c>d, List<String>, <stdio.h>, <ref2>"),
        ("If n<time we stop.\n\nSo x > 3.", "If n<time we stop.\n\nSo x > 3."),
        ("{{a|x<y}} B > c", "B > c"),
        ('<B class = "x">a</b ><span\nid=b>c</span>H<sub>2</sub>O', "acH2O"),
        ("<tr><th>One</th><TH>Two</TH></tr>", "One\n\nTwo"),
        ("a<div>b</div>c<p class=x>d<h2>e</h2>f<hr>g<td nowrap>h", "a\nb\nc\nd\ne\nf\ng\nh"),
        ("A<ref name=x/ > b.<ref>c</ref> D", "A b. D"),
        ("<gallery / >\nA", "A"),
        ("''Titanic'''s crew\n'''A'''s ''b''", "Titanic's crew\nAs b"),
        ("'''Ann''''s '''''b''''''s", "Ann's b's"),
        ("'''Le''' mot l'''amour''", "Le mot l'amour"),
    ],
)
def test_markup(markup, expected):
    assert prose(markup) == expected


MARKS = "{{ }} [[ ]] [ ] | || ! {| |} < > </ <ref> </ref> <!-- --> <gallery> File: de: // & &#9; ; = '' * é a"
MARKS += " ' <b <p </div> <ref / &#x1F600; __A__"


@given(st.lists(st.sampled_from([*MARKS.split(), "\n", " "]), max_size=60).map("".join))
def test_any_markup_gives_valid_text_that_is_no_longer(markup):
    assert len(prose(markup).encode()) <= len(markup.encode())


WRAPPERS = ["{}", "''{}''", "'''{}'''", "[[x|{}]]", "<b>{}</b>", "<p id=x>{}</p>", "[//x.org {}]", "{}\n\n"]
WRAPPERS += ["{}<ref>x</ref>", "{}<ref name=x/ >", "{}{{{{x|{{{{y}}}}}}}}", "{}<!-- x -->"]
WORDS = ["bank", "café", "a<b then", "x<y", "n > 3", "it's", "R&D"]


@given(st.lists(st.tuples(st.sampled_from(WRAPPERS), st.sampled_from(WORDS)), max_size=30))
def test_prose_survives_the_markup_around_it(parts):
    markup = " ".join(wrapper.format(words) for wrapper, words in parts)
    assert prose(markup).split() == " ".join(words for _, words in parts).split()


@pytest.mark.parametrize(
    "unit", ["'''a", "<b a>", "{{a\n", "<ref>", "[[", "[[File:a|", "<a ", "{{<ref></a", "&", "__A", "[a"]
)
def test_markup_that_never_closes_takes_linear_time(unit):
    """A search to the end from each would take hours."""
    assert prose(unit * 10**6 + "\n\nThe end").endswith("The end")


def test_a_dump_names_its_own_namespaces(read, save):
    names = '<namespace key="6">Datei</namespace><namespace key="14">Kategorie</namespace>'
    page = PAGE.format(0, 1, "", "[[Datei:a.jpg|mini]]Ein Ufer.[[Kategorie:Fluss]][[Category:B]]")
    assert read(save("a.xml", DUMP.format(f"<namespaces>{names}</namespaces>{page}"))) == [("1", "Ein Ufer.")]


def test_pages_of_any_size_keep_their_order(read, save):
    texts = ["é <b>a</b> " * size + "end" for size in (1, 50_000, 50_000, 300_000, 0, 100_000, 2)]
    pages = "".join(PAGE.format(0, number, "", escape(text)) for number, text in enumerate(texts))
    expected = [(str(number), re.sub("</?b>", "", text)) for number, text in enumerate(texts)]
    assert read(save("a.xml", DUMP.format(pages))) == expected


def test_real_markup_gives_the_words_that_gensim_keeps_and_less_debris(read):
    from gensim.corpora.wikicorpus import extract_pages, filter_wiki
    from gensim.test.utils import datapath

    path = datapath("enwiki-latest-pages-articles1.xml-p000000010p000030302-shortened.bz2")
    found = dict(read(path, threads=2)[:30])
    with bz2.open(path) as file:
        theirs = " ".join(filter_wiki(text) for _, text, id_ in extract_pages(file) if id_ in found)
    ours = " ".join(found.values())
    our_words, their_words = (Counter(re.findall(r"\w+", text)) for text in (ours, theirs))
    assert (their_words - our_words).total() < 0.005 * their_words.total()
    assert (our_words - their_words).total() < 0.02 * their_words.total()
    debris = re.compile(r"\{\{|\}\}|\[\[|\]\]|\||\dpx|\.jpg|style=|&\w+;")
    assert len(debris.findall(ours)) < len(debris.findall(theirs)) / 5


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
