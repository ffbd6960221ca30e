import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from fastsense.inventory.builder import SenseRecord, SynsetRecord, build_inventory, has_inner_capital
from fastsense.text.analyzer import Analyzer
from fastsense.text.tokenizer import from_sentences, tokenize
from fastsense.text.tokens import Tag


def analyzer_of(terms, cased=has_inner_capital):
    senses = [SenseRecord([term], Tag.NOUN, term, term, cased=cased(term)) for term in terms]
    inventory = build_inventory([SynsetRecord(term, "") for term in terms], senses, literal=True)
    return inventory, Analyzer(inventory)


def found(terms, text, **options):
    tokens = tokenize([text])
    analysis = analyzer_of(terms, **options)[1].analyze(tokens)
    positions = np.flatnonzero(analysis.entries >= 0)
    return [text[tokens.spans[at, 0] : tokens.spans[at + analysis.widths[at] - 1, 1]] for at in positions]


@pytest.mark.parametrize(
    ("terms", "text", "expected"),
    [
        (["IT"], "It is IT's job, and it stays with IT.", ["IT", "IT"]),
        (["IT desk"], "The IT Desk, not the it desk.", ["IT Desk"]),
        (["Sprint"], "A sprint, a SPRINT, two sprints.", ["sprint", "SPRINT"]),
        (["was", "die", "in"], "Was ist die Frage in der Stadt?", ["Was", "die", "in"]),
        (["pain"], "Le pain est sur la table et il est très bon.", ["pain"]),
        (["avocat", "brien"], "L’avocat d'O'Brien et O'Brien", ["L’avocat"]),
        (["ключ", "κλειδί"], "КЛЮЧ и Κλειδί", ["КЛЮЧ", "Κλειδί"]),
        (["मुद्रा", "عين"], "यह मुद्रा है। هذه عين ماء", ["मुद्रा", "عين"]),
        (["café"], "un cafe\u0301", ["cafe\u0301"]),
        (
            ["pull request", "pull", "request"],
            "A pull\nrequest, a pull-request",
            ["pull\nrequest", "pull-request"],
        ),
        (["a b", "b c", "c"], "a b c", ["a b", "c"]),
        (["C++", "R&D", ".NET", "401(k)"], "C++ R&D on .NET, a 401(k).", ["C++", "R&D", ".NET", "401(k)"]),
        (["Yahoo! Mail", "U.S."], "Yahoo! Mail in the U.S. It works.", ["Yahoo! Mail", "U.S."]),
    ],
)
def test_terms_are_found_by_their_spelling(terms, text, expected):
    assert found(terms, text) == expected


def test_a_lower_case_term_can_be_case_sensitive():
    assert found(["ms"], "Ms Lee waited 5 ms", cased=lambda term: True) == ["ms"]


WORDS = st.sampled_from(["ab", "AB", "cd", "ef"])


@given(
    st.sets(st.lists(WORDS, min_size=1, max_size=3).map(tuple), min_size=1, max_size=6),
    st.lists(st.lists(WORDS, max_size=12), max_size=3),
)
def test_matches_are_those_of_a_naive_search(terms, documents):
    expected, before = [], 0
    for words in documents:
        at = 0
        while at < len(words):
            fits = [
                term
                for term in terms
                if at + len(term) <= len(words)
                and all(
                    wanted in (word, word.lower()) for wanted, word in zip(term, words[at:], strict=False)
                )
            ]
            best = min(fits, key=lambda term: (-len(term), term), default=None)  # capitals sort first
            expected += [(before + at, "_".join(best))] if best else []
            at += len(best or " ")
        before += len(words)
    inventory, analyzer = analyzer_of(sorted(map(" ".join, terms)))
    analysis = analyzer.analyze(from_sentences([words] for words in documents))
    positions = np.flatnonzero(analysis.entries >= 0)
    lemmas = inventory.lemmas.take(inventory.entry_lemmas[analysis.entries[positions]])
    assert list(zip(positions, lemmas, strict=True)) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("An IT-based, non-IT or IT/HR job; it-based.", ["IT-based", "non-IT", "IT", "HR"]),
        ("IT-HR work in the HR-Abteilung", ["IT-HR", "HR-Abteilung"]),
        ("pull request-based, pull-request-based", ["pull request-based", "pull-request-based"]),
        ("a pull-based request, an anti-pull request", ["anti-pull request"]),
        ("CD-ROM-based, CD-based", ["CD-ROM-based"]),
        ("https://example.org/an-IT-job or my-IT-desk@example.org", []),
    ],
)
def test_a_term_inside_a_compound_takes_the_whole_token(text, expected):
    assert found(["IT", "HR", "pull request", "CD-ROM"], text) == expected
