import json
import re
import sys
import unicodedata
from collections import Counter
from itertools import islice, pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from fastsense.errors import InputError
from fastsense.text.annotated import semcor
from fastsense.text.sources import read_texts
from fastsense.text.tokenizer import from_sentences, tokenize

INVISIBLE = "\xad\u061c\u200b-\u200f\u202a-\u202e\u2060-\u206f\ufeff"
RESPELLINGS = {
    f"[{INVISIBLE}]": "",
    "[‘’‚‛´ʼ]": "'",
    "[“”„‟]": '"',
    "[\u2010\u2011]": "-",
    "…": "...",
    "[ﬀ-ﬆ]": lambda ligature: unicodedata.normalize("NFKC", ligature[0]),
    "[\ud800-\udfff]": "\ufffd",
    "^(``|'')$": '"',
    "^`$": "'",
}
FRAGMENTS = [
    *" \n\r\t.,'’\"-‐`?…@:/()&+_1aNé́语😀\xad\u200b\xa0\ud83dﬁ",
    "n't",
    "'s",
    "Mr",
    "The",
    "http://",
    "www",
]
TEXTS = st.text() | st.lists(st.sampled_from([*FRAGMENTS, "word ", "so, ", "cannot"]), max_size=60).map(
    "".join
)


def normalised(token):
    for pattern, plain in RESPELLINGS.items():
        token = re.sub(pattern, plain, token)
    return unicodedata.normalize("NFC", token)


def sentences(tokens):
    words = tokens.forms.take(tokens.ids)
    return [words[start:end] for start, end in pairwise(tokens.sentence_starts)]


def shown(text):
    return " | ".join(map(" ".join, sentences(tokenize([text]))))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "I don't, can't, won't and cannot go there now",
            "I do n't , ca n't , wo n't and can not go there now",
        ),
        ("It Cannot, whatever anyone says", "It Can not , whatever anyone says"),
        ("John's dogs' owner shouldn't've", "John 's dogs ' owner should n't 've"),
        ("O'Neil at 5 o'clock; mind the 's'", "O'Neil at 5 o'clock ; mind the ' s '"),
        ("do n't say it 's so", "do n't say it 's so"),
        ("Mr. J. R. Smith, Ph.D., of the U.S. Navy", "Mr. J. R. Smith , Ph.D. , of the U.S. Navy"),
        ("a U.S.-based firm and the U.S.'s", "a U.S.-based firm and the U.S. 's"),
        ("$1,000.50 is 3.5% of .75, at 10:30 on 1/2", "$ 1,000.50 is 3.5 % of .75 , at 10:30 on 1/2"),
        ("a well-known man--and/or not—yet - no", "a well-known man -- and / or not — yet - no"),
        ("AT&T, cats&dogs, snake_case", "AT&T , cats & dogs , snake_case"),
        ("(See https://example.org/a_(b)?c=1.)", "( See https://example.org/a_(b)?c=1 . )"),
        ("http:// or www. or file:///a", "http : / / or www . | or file:///a"),
        ("www.example.org/x, jo.Smith+x@example.org.", "www.example.org/x , jo.Smith+x@example.org ."),
        ("``Yes,'' she said, “it’s ﬁne…”", '" Yes , " she said , " it \'s fine ... "'),
        ("co\xadop\u200beration well\u2011known cafe\u0301", "cooperation well-known café"),
        ("a\xa0b\u2003c\u3000d\0e", "a b c d e"),
        ("Привет, мир! नमस्ते दुनिया। ¿Qué?", "Привет , мир ! | नमस्ते दुनिया । | ¿ Qué ?"),
        ("good👍🏽day \ud83d", "good 👍🏽 day \ufffd"),
        ("He left. She came! Why? it rained.", "He left . | She came ! | Why ? it rained ."),
        ("he left. she came.", "he left . | she came ."),
        ("MR. LI DIDN'T GO. SHE DID.", "MR. LI DID N'T GO . | SHE DID ."),
        ('"Go." He went. "Why?" she asked.', '" Go . " | He went . | " Why ? " she asked .'),
        ("He is in the U.S. The rest left.", "He is in the U.S. | The rest left ."),
        ('After World War I. "It ended."', 'After World War I . | " It ended . "'),
        ("See No. 5. I said no. Fine.", "See No. 5 . | I said no . | Fine ."),
        ("It ended.Then it began", "It ended . | Then it began"),
        ("A title\r\n \r\nA hard\r\nwrapped\nline.", "A title | A hard wrapped line ."),
        ("Wait... what... No", "Wait ... what ... | No"),
        (" \n\u200b", ""),
    ],
)
def test_rules(text, expected):
    assert shown(text) == expected


@settings(max_examples=400)
@given(st.lists(TEXTS, max_size=3))
def test_spans_cover_the_text_and_normalise_to_the_forms(texts):
    tokens = tokenize(texts)
    assert len(set(tokens.forms)) == len(tokens.forms)
    assert all(start < end for start, end in pairwise(tokens.sentence_starts))
    firsts = tokens.sentence_starts[tokens.document_starts]
    for text, (first, last) in zip(texts, pairwise(firsts), strict=True):
        spans = tokens.spans[first:last]
        assert [normalised(text[start:end]) for start, end in spans] == tokens.forms.take(
            tokens.ids[first:last]
        )
        edges = [0, *spans.ravel(), len(text)]
        assert edges == sorted(edges)
        gaps = "".join(text[start:end] for start, end in zip(edges[::2], edges[1::2], strict=True))
        assert re.fullmatch(rf"[\s\0-\x1f\x7f-\x9f{INVISIBLE}]*", gaps)


@given(TEXTS, TEXTS)
def test_neighbours_and_padding_change_nothing(text, other):
    """Padding also moves words from the general path, near the end of a text, to the vector one."""
    alone = sentences(tokenize([text]))
    assert sentences(tokenize([text + " " * 20])) == alone
    assert sentences(tokenize([text, other]))[: len(alone)] == alone


@given(
    st.lists(st.sampled_from(["a", "Bb", "it's", "é\u0301", "x" * 20, " ", "  ", "\t", "\xa0", "\n", "\r\n"]))
)
def test_pretokenized_text_is_split_as_python_splits_it(parts):
    text = "".join(parts)
    (block,) = read_texts([text], pretokenized=True)
    assert sentences(block.tokenize(spans=False)) == list(filter(None, map(str.split, text.splitlines())))


def test_every_character_is_normalised_as_unicode_says():
    codes = range(0xA1, 0x30000)
    words = ["e" + chr(code) for code in codes if unicodedata.category(chr(code)) not in ("Cn", "Co", "Cs")]
    words = [word for word in words if unicodedata.name(word[1], "")[:7] not in ("CJK UNI", "HANGUL ")]
    tokens = from_sentences([[words]])
    assert tokens.forms.take(tokens.ids) == list(map(normalised, words))


def test_every_unicode_space_separates():
    spaces = [chr(code) for code in range(sys.maxunicode) if chr(code).isspace()]
    tokens = tokenize(["a".join(spaces)])
    assert tokens.forms.take(tokens.ids) == ["a"] * (len(spaces) - 1)


@pytest.mark.parametrize("pretokenized", [False, True])
def test_a_long_token_is_cut_between_characters(pretokenized):
    (block,) = read_texts(["语" * 134 + " " + "语" * 400], pretokenized)
    assert sentences(block.tokenize(spans=False)) == [["语" * 134, "语" * 341, "语" * 59]]


def test_only_running_text_has_its_sentences_capped():
    assert tokenize(["word " * 600]).sentence_starts.tolist() == [0, 256, 512, 600]
    assert tokenize(["so " + "word, " * 300]).sentence_starts.tolist() == [0, 256, 512, 601]
    (block,) = read_texts(["word " * 600], pretokenized=True)
    assert block.tokenize(spans=False).sentence_starts.tolist() == [0, 600]


def test_forms_that_differ_only_in_the_middle_stay_apart():
    words = [f"{'a' * side}{number}{'z' * side}" for side in (0, 4, 9, 30) for number in range(3000)]
    assert list(tokenize([" ".join(words * 2)]).forms) == words


def test_given_tokens_keep_their_places():
    tokens = from_sentences([[["``", "New York", "\u200b", ""], []], [], [("cafe\u0301", "café")]])
    assert sentences(tokens) == [['"', "New York", "\u200b", ""], ["café", "café"]]
    assert tokens.document_starts.tolist() == [0, 1, 1, 2]
    assert tokens.ids[-1] == tokens.ids[-2]


def test_a_text_must_be_a_string():
    with pytest.raises(InputError, match="not bytes"):
        tokenize(["fine", b"not"])


def test_agrees_with_nltk_on_wikipedia(real_data):
    from nltk.tokenize import NLTKWordTokenizer

    with (real_data / "wikipedia" / "wiki-05.jsonl").open("rb") as lines:
        text = "\n\n".join(json.loads(line)["text"] for line in islice(lines, 8))
    tokens = tokenize([text])
    theirs = Counter()
    for first, last in pairwise(tokens.sentence_starts):
        sentence = text[tokens.spans[first, 0] : tokens.spans[last - 1, 1]]
        theirs.update(map(normalised, NLTKWordTokenizer().tokenize(sentence)))
    assert (theirs & Counter(tokens.forms.take(tokens.ids))).total() > 0.99 * theirs.total()


def test_finds_the_tokens_and_sentences_of_semcor(real_data):
    words = ends = found_words = found_ends = our_ends = 0
    for document in islice(semcor.read(real_data / "semcor3.0"), 0, 120, 4):
        given_sentences = [
            [" ".join(word.text for word in sentence).split() for sentence in document.sentences]
        ]
        gold = from_sentences(given_sentences)
        text = re.sub(r" (?=[.,;:?!)]|n't|'[a-z])|(?<=[($]) ", "", " ".join(gold.forms.take(gold.ids)))
        ours = tokenize([text])
        (gold_words, gold_ends), (split_words, split_ends) = places(gold), places(ours)
        words, found_words = words + len(gold_words), found_words + len(gold_words & split_words)
        ends, found_ends = ends + len(gold_ends), found_ends + len(gold_ends & split_ends)
        our_ends += len(split_ends)
    assert found_words > 0.995 * words
    assert found_ends > 0.98 * max(ends, our_ends)


def places(tokens):
    """The tokens' ranges and the sentences' ends, in characters that are not spaces."""
    edges = [0]
    for word in tokens.forms.take(tokens.ids):
        edges.append(edges[-1] + len(word))
    return set(pairwise(edges)), {edges[start] for start in tokens.sentence_starts}
