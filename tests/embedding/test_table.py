import numpy as np
import pytest
from gensim.models import KeyedVectors

import fastsense
from fastsense.embedding.neighbours import nearest


@pytest.mark.parametrize(("rows", "count"), [(5, 9), (700, 3), (20_000, 10)])
def test_nearest_matches_a_full_sort(rows, count):
    rng = np.random.default_rng(rows)
    vectors, queries = rng.standard_normal((rows, 7), np.float32), rng.standard_normal((4, 7), np.float32)
    lengths = np.linalg.norm(vectors, axis=1)
    for query, (found, cosines) in zip(queries, nearest(vectors, lengths, queries, count), strict=True):
        expected = vectors @ query / lengths / np.linalg.norm(query)
        assert found.tolist() == np.argsort(-expected)[:count].tolist()
        np.testing.assert_allclose(cosines, expected[found], atol=1e-5)


@pytest.mark.parametrize("count", [1, 10, 500])
def test_ties_go_to_the_earlier_row_in_any_tiling(monkeypatch, count):
    monkeypatch.setattr("fastsense.embedding.neighbours.TILE_PRODUCTS", 1000)
    vectors = np.random.default_rng(0).integers(-3, 4, (400, 5)).astype(np.float32)
    queries = np.eye(7, 5, dtype=np.float32)  # the last two are zero
    found = nearest(vectors, np.ones(400, np.float32), queries, count)
    for query, (rows, _) in zip(queries, found, strict=True):
        assert rows.tolist() == np.argsort(-(vectors @ query), kind="stable")[:count].tolist()


def test_neighbours_match_gensims(small_model):
    keyed = small_model.to_gensim()
    queries = ["bank", "fire", "police"]
    for query, found in zip(queries, small_model.most_similar_many(queries), strict=True):
        assert dict(found) == pytest.approx(dict(keyed.most_similar(query)), abs=1e-5)


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("name", ["vectors.txt", "vectors.gz"])
def test_gensim_reads_the_export_back(small_model, tmp_path, binary, name):
    small_model.export(tmp_path / name, binary=binary)
    keyed = KeyedVectors.load_word2vec_format(tmp_path / name, binary=binary)
    assert keyed.index_to_key == list(small_model.words.vocabulary.strings)
    np.testing.assert_array_equal(keyed.vectors, small_model.words.vectors)


@pytest.mark.parametrize("binary", [False, True])
def test_keys_with_spaces_are_exported_distinct(tmp_path, binary):
    sentence = ["new york", "new_york", "new\nyork", "中" * 133]
    model = fastsense.train([sentence] * 5, words_only=True, dim=1)
    model.export(tmp_path / "vectors", binary=binary)
    keyed = KeyedVectors.load_word2vec_format(tmp_path / "vectors", binary=binary)
    assert keyed.index_to_key == ["new_york_", "new_york", "new_york__", "中" * 133]
    np.testing.assert_array_equal(keyed.vectors, model.words.vectors)


def test_sense_vectors_go_by_their_keys(small_model):
    keyed = small_model.to_gensim("senses")
    np.testing.assert_array_equal(keyed["bank%1:17:01::"], small_model.vector("bank.n.01"))
