"""The HTML page, as a parser reads it and as a browser shows it."""

import json
import shutil
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.tagging.page import page
from fastsense.text.blocks import BLOCK_BYTES
from fastsense.text.sources import read_texts

MARKUP = '</p></script><script>document.title="run"</script><img src=x onerror="alert(1)"> &amp; <!-- ÿ'


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.texts, self.spans, self.senses, self.open, self.attributes = [], [], {}, [], {}
        self.feed(html[html.index("<main>") : html.index("</body>")])
        assert not self.open

    def handle_starttag(self, tag, attributes):
        assert tag in ("main", "script", "article", "h2", "p", "span")
        self.open.append(tag)
        self.attributes = dict(attributes)
        self.texts += [""] * (tag == "p")

    def handle_endtag(self, tag):
        assert self.open.pop() == tag

    def handle_data(self, data):
        if self.open[-1:] == ["script"]:
            assert self.senses.keys().isdisjoint(json.loads(data))
            self.senses |= json.loads(data)
        if self.open[-1:] == ["span"]:
            choices = [choice.split(":")[0] for choice in self.attributes["data-senses"].split()]
            self.spans.append((data, [self.senses[choice][1] for choice in choices]))
        if self.open[-1:] in (["p"], ["span"]):
            self.texts[-1] += data


def check(model, texts):
    parsed = Page(b"".join(page(model.tagger(top=3), read_texts(texts), 2)).decode())
    assert parsed.texts == texts
    assert parsed.spans == [
        (sense.text, [choice.sense_key for choice in (sense, *sense.alternatives)])
        for senses in model.tag_many(texts, top=3)
        for sense in senses
    ]


@given(
    st.lists(
        st.lists(st.sampled_from(["bank", " ", "gave up", "\n", "é", ".", MARKUP])).map("".join), max_size=4
    )
)
def test_the_page_holds_the_text_and_its_senses(small_model, texts):
    check(small_model, texts)


def test_the_pieces_of_a_long_document_are_one_text(small_model):
    check(small_model, ["A bank.", f"The bank closed.{' ' * (BLOCK_BYTES // 4)}" * 9, "A river."])


def test_bad_input_gives_no_half_page(tag, tmp_path):
    assert "--encoding" in tag("-", "-o", tmp_path / "a.html", stdin=b"caf\xe9", fails=True)
    assert not list(tmp_path.iterdir())


def test_in_a_browser(tag, small_model, tmp_path):
    api = pytest.importorskip("playwright.sync_api")
    if not shutil.which("chromium"):
        pytest.skip("needs chromium")
    texts = ["The bank closed.", MARKUP]
    tag(
        "-",
        "-o",
        tmp_path / "a.html",
        stdin="\n".join(json.dumps({"id": each, "text": each}) for each in texts),
    )
    bank, closed = small_model.tag(texts[0], top=4)
    with api.sync_playwright() as playwright:
        tab = playwright.chromium.launch(executable_path=shutil.which("chromium")).new_page(offline=True)
        tab.goto((tmp_path / "a.html").as_uri())
        card = tab.get_by_role("tooltip")
        assert tab.title() == "Word senses" and not card.is_visible()
        assert tab.locator("article p").all_text_contents() == tab.locator("h2").all_text_contents() == texts
        tab.keyboard.press("Tab")
        assert card.locator("b").all_inner_texts() == [each.synset for each in (bank, *bank.alternatives)]
        assert card.locator("span").first.inner_text() == f"{bank.score:.2f}"
        tab.keyboard.press("Escape")
        assert not card.is_visible()
        tab.locator("article span").nth(1).hover()
        assert card.locator("code").first.inner_text() == closed.sense_key
