import pytest

from fastsense.errors import InputError
from fastsense.text.readers.iterables import PIECE_TOKENS
from fastsense.text.sources import InputOptions, read_blocks, read_texts


def test_texts_keep_their_positions_across_blocks(read):
    texts = ["", "Thé text."] * 60_000 + ["long " * 300_000, ""]
    assert read(iter(texts)) == list(enumerate(texts))


def test_an_endless_source_of_empty_texts_is_read_lazily():
    assert next(read_blocks(iter(str, None), InputOptions())).read().ids()[:2] == [0, 1]


def test_token_lists_are_taken_as_they_are():
    (block,) = read_blocks([["It’s", "New York"], [], ("é",)], InputOptions())
    tokens = block.tokenize(spans=True)
    assert block.read().texts() == ["It’s New York", "", "é"]
    assert tokens.forms.take(tokens.ids) == ["It’s", "New York", "é"]
    assert tokens.spans.tolist() == [[0, 4], [5, 13], [0, 1]]
    assert tokens.document_starts.tolist() == [0, 1, 1, 2]


def test_a_long_token_list_is_cut():
    blocks = list(read_blocks([["é"] * (PIECE_TOKENS + 1), ["b"]], InputOptions()))
    assert [(block.read().ids(), block.read().continues) for block in blocks] == [
        ([0], True),
        ([0], False),
        ([1], False),
    ]
    assert blocks[1].tokenize(spans=True).spans.tolist() == [[2 * PIECE_TOKENS, 2 * PIECE_TOKENS + 1]]


def test_strings_that_all_name_files_are_a_mistake(read, save):
    name = str(save("a.txt", "x"))
    with pytest.raises(InputError, match="Path objects"):
        read_blocks([name, name], InputOptions())
    assert read([name, "A text."]) == [(0, name), (1, "A text.")]
    assert next(read_texts([name])).read().texts() == [name]


@pytest.mark.parametrize(
    ("source", "message"),
    [
        (["a", None], "Item 1 is of type NoneType"),
        ([["a"], "b c"], "Item 1 is of type str, not a list"),
        ([["a", 1]], "token must be a string, not int"),
        (7, "of type int"),
        (b"text", "of type int"),
    ],
)
def test_other_things_are_refused(read, source, message):
    with pytest.raises(InputError, match=message):
        read(source)
