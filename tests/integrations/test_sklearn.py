import pickle
import shutil

import numpy as np
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.feature_extraction.text import CountVectorizer, TfidfTransformer, TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline, make_union

from fastsense import InputError, SettingsError
from fastsense.integrations.sklearn import SenseVectorizer
from fastsense.text.blocks import BLOCK_BYTES


@pytest.mark.parametrize(("features", "field"), [("synsets", "synset"), ("senses", "sense_key")])
def test_counts_are_count_vectorizers_over_the_tags(small_model, news, features, field):
    long = (" " * (BLOCK_BYTES // 2)).join(news[:6])
    seen, unseen = [*news[:20], "", long, "?"], news[20:30]
    peer = CountVectorizer(
        analyzer=lambda text: [getattr(sense, field) for sense in small_model.tag(text, min_score=0.2)],
        min_df=2,
    )
    ours = SenseVectorizer(small_model, features=features, min_score=0.2, min_df=2)
    fitted, expected = ours.fit_transform(iter(seen)), peer.fit_transform(seen)
    order = np.argsort(ours.get_feature_names_out())
    assert list(ours.get_feature_names_out()[order]) == list(peer.get_feature_names_out())
    assert np.array_equal(fitted.toarray()[:, order], expected.toarray())
    assert np.array_equal(ours.transform(unseen).toarray()[:, order], peer.transform(unseen).toarray())
    assert ours.transform([]).shape == (0, len(order))


def test_vectors_are_the_mean_direction_of_the_senses(small_model):
    text = "Police said the fire near the town was a fire."
    vectors = [small_model.vector(sense.sense_key) for sense in small_model.tag(text)]
    total = sum(vector / np.linalg.norm(vector) for vector in vectors)
    vectorizer = SenseVectorizer(small_model, features="vectors").fit([])
    found = vectorizer.transform([text, ""])
    np.testing.assert_allclose(found, [total / np.linalg.norm(total), 0 * total], atol=1e-6)
    assert len(vectorizer.get_feature_names_out()) == found.shape[1]


def test_grid_search_on_two_processes(small_model, news):
    texts, labels = np.array(news[:120]), ["Israel" in text or "Palestin" in text for text in news[:120]]
    pipeline = make_pipeline(
        SenseVectorizer(small_model), TfidfTransformer(), LogisticRegression(class_weight="balanced")
    )
    grid = {"sensevectorizer__features": ["synsets", "senses"], "sensevectorizer__method": ["s2c", "first"]}
    search = GridSearchCV(pipeline, grid, cv=2, scoring="roc_auc", n_jobs=2, error_score="raise")
    assert search.fit(texts, labels).best_score_ > 0.9


def test_clone_and_union(small_model_path, news):
    vectorizer = SenseVectorizer(small_model_path, features="senses", min_df=2).fit(news[:9])
    copy = clone(vectorizer)
    assert copy.get_params() == vectorizer.get_params()
    with pytest.raises(NotFittedError):
        copy.transform(news[:1])
    union = make_union(TfidfVectorizer(), copy).fit(news[:9])
    assert union.transform(news[:2]).shape == (2, len(union.get_feature_names_out()))


def test_a_pickle_needs_no_other_file(small_model_path, news, tmp_path):
    path = shutil.copytree(small_model_path, tmp_path / "model")
    vectorizer = SenseVectorizer(path)
    expected = vectorizer.fit_transform(news[:5]).toarray()
    pickled = pickle.dumps(vectorizer)
    shutil.rmtree(path)
    assert np.array_equal(pickle.loads(pickled).transform(news[:5]).toarray(), expected)


@pytest.mark.parametrize(
    ("options", "texts", "error", "message"),
    [
        ({}, "one text", InputError, "list of texts"),
        ({}, np.array([["a", "table"]]), InputError, "one column"),
        ({}, ["A bank.", float("nan")], InputError, "Item 1 is of type float"),
        ({}, ["", "?"], InputError, "No sense occurs"),
        ({"features": "words"}, ["A bank."], SettingsError, "Choose from"),
        ({"min_df": 0.5}, ["A bank."], SettingsError, "min_df"),
    ],
)
def test_mistakes(small_model, options, texts, error, message):
    with pytest.raises(error, match=message):
        SenseVectorizer(small_model, **options).fit(texts)
