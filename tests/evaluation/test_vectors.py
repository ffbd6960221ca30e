from pathlib import Path

import numpy as np
import pytest
from gensim.models import KeyedVectors
from gensim.test.utils import datapath
from scipy import stats

from fastsense.errors import InputError
from fastsense.evaluation import Scws
from fastsense.evaluation.words import evaluate_analogies, evaluate_wordsim, word_pairs_row


def keyed(vectors):
    result = KeyedVectors(len(next(iter(vectors.values()))))
    result.add_vectors(list(vectors), np.array(list(vectors.values()), np.float32))
    return result


def test_word_pairs(tmp_path):
    vectors = keyed({f"w{step}": [np.cos(step / 4), np.sin(step / 4)] for step in range(8)})
    ratings = [9, 7, 8, 5, 4, 1, 2]
    lines = [f"W0\tw{step}\t{rating}\n" for step, rating in enumerate(ratings, 1)]
    (tmp_path / "pairs").write_text("".join(["# a\tb\tc\n", *lines, "w0\tunknown\t5\n"]))
    row = word_pairs_row(vectors, tmp_path / "pairs")
    assert (row.items, row.coverage) == (8, 87.5)
    assert row.score == pytest.approx(-100 * stats.spearmanr(range(7), ratings).statistic)
    assert row.interval.low < row.score < row.interval.high


def test_vectors_that_cover_nothing_get_no_score(monkeypatch):
    monkeypatch.delenv("FASTSENSE_DATA", raising=False)
    vectors = keyed({"xyzzy": [1, 0]})
    wordsim, analogies = evaluate_wordsim(vectors), evaluate_analogies(vectors)
    assert [row.items for row in wordsim.rows.values()] == [353, 999, 0, 0]
    assert {(row.score, row.coverage) for row in [*wordsim.rows.values(), *analogies.rows.values()]} == {
        (None, 0)
    }
    assert "MEN (not in FASTSENSE_DATA)" in str(wordsim)


@pytest.mark.parametrize("spellings", [[str.lower], [str.title, str.lower]])
def test_analogies_agree_with_gensim(spellings):
    some = Path(datapath("questions-words.txt")).read_text().split()[2:26]
    words = dict.fromkeys(spell(word) for spell in spellings for word in some)
    vectors = keyed({word: np.random.default_rng(seed).normal(size=3) for seed, word in enumerate(words)})
    expected, sections = vectors.evaluate_word_analogies(datapath("questions-words.txt"))
    rows = evaluate_analogies(vectors).rows
    assert [row.items for row in rows.values()] == [19_544, 8_869, 10_675]
    assert 0 < rows["total"].score == pytest.approx(100 * expected)
    asked = len(sections[-1]["correct"] + sections[-1]["incorrect"])
    assert rows["total"].coverage == pytest.approx(100 * asked / 19_544)


def test_scws_marks_only_the_target(tmp_path):
    row = '1\tbank\tn\tran\tv\tsee [ 1 ] , a <b> bank </b> \'s " rate "\t<b> ran </b> .\t2.5\t1\n'
    (tmp_path / "ratings.txt").write_text(row)
    scws = Scws.load(tmp_path / "ratings.txt")
    assert scws.pairs == [('see (1), a [bank]\'s "rate"', "[ran].")]
    assert scws.ratings.tolist() == [2.5]
    (tmp_path / "ratings.txt").write_text(row + row.replace("<b>", ""))
    with pytest.raises(InputError, match="line 2"):
        Scws.load(tmp_path / "ratings.txt")


def test_scws_correlation_agrees_with_scipy_and_keeps_uncovered_pairs():
    random = np.random.default_rng(0)
    ratings = random.integers(10, size=200).astype(float)
    similarities = (ratings + random.integers(9, size=200)).astype(np.float32)
    similarities[:8] = np.nan
    scws = Scws([("[a]", "[b]")] * 200, ratings)
    test = ~scws.is_development
    row = scws.row(similarities, test)
    filled = np.nan_to_num(similarities[test], nan=np.nanmedian(similarities[test]))
    assert (row.items, row.coverage) == (150, 96)
    assert row.score == pytest.approx(100 * stats.spearmanr(filled, ratings[test]).statistic)
    assert row.interval.low < row.score < row.interval.high
    assert scws.row(np.full(200, np.nan, np.float32), test).score is None


def test_real_scws(real_data):
    scws = Scws.load()
    assert (len(scws.pairs), scws.is_development.sum()) == (2003, 500)
    assert {(text.count("["), text.count("]")) for pair in scws.pairs for text in pair} == {(1, 1)}
