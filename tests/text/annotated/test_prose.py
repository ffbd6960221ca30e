import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.text.annotated.document import TREEBANK_MARKS, Document, Word
from fastsense.text.annotated.prose import to_prose


def document(*sentences):
    return Document("", [[Word(text) for text in sentence] for sentence in sentences])


@pytest.mark.parametrize(
    ("sentences", "text"),
    [
        (["I ca n't pay Ann 's $ 5 -LRB- 10 % -RRB- ."], "I can't pay Ann's $5 (10%)."),
        (["`` Go , '' he said .", "`` Stay .", "Now ! ``"], '"Go," he said. "Stay. Now!"'),
        (['the " cause " of ` it \' .'], "the \"cause\" of 'it'."),
        (["Dog bites man", "It hurt ."], "Dog bites man\n\nIt hurt."),
    ],
)
def test_text_is_as_people_write_it(sentences, text):
    assert to_prose(document(*map(str.split, sentences))).text == text


@given(st.lists(st.lists(st.sampled_from([*TREEBANK_MARKS, '"', ".", "'s", "$", "dog", "gave up", "é"]))))
def test_each_span_holds_its_word(sentences):
    text, spans = to_prose(document(*sentences))
    expected = [TREEBANK_MARKS.get(word, word) for sentence in sentences for word in sentence]
    assert [text[start:end] for start, end in spans] == expected
