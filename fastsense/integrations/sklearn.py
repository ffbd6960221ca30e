"""A scikit-learn transformer from texts to sense features."""

from collections.abc import Iterable
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from fastsense.common.checks import check_whole
from fastsense.embedding.geometry import normalise
from fastsense.errors import InputError, SettingsError
from fastsense.integrations import ModelSource, as_model
from fastsense.tagging.tagger import Tagged
from fastsense.text.sources import read_texts

FEATURES = ("synsets", "senses", "vectors")


class SenseVectorizer(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[misc,call-arg]
    """Counts each text's synsets or senses, as `CountVectorizer` counts words, or averages their vectors.

    Counts are a sparse matrix with a column for each feature that `fit` met in `min_df` texts or more.
    Vectors are a dense array of unit rows. A fitted transformer holds its model, and pickles with it.
    """

    def __init__(
        self,
        model: ModelSource = "default",
        *,
        features: str = "synsets",
        method: str | None = None,
        min_score: float = 0,
        min_df: int = 1,
        threads: int | None = None,
    ) -> None:
        self.model = model
        self.features = features
        self.method = method
        self.min_score = min_score
        self.min_df = min_df
        self.threads = threads

    def fit(self, X: Iterable[str], y: object = None) -> Self:
        self.fit_transform([] if self.features == "vectors" else X)
        return self

    def fit_transform(self, X: Iterable[str], y: object = None) -> Any:
        if self.features not in FEATURES:
            raise SettingsError(
                f"There are no features {self.features!r}. Choose from: {', '.join(FEATURES)}."
            )
        check_whole("min_df", self.min_df, 1, 2**31)
        self.model_ = as_model(self.model)
        if self.features == "vectors":
            self.columns_ = np.arange(self.model_.full_sense_vectors.vectors.shape[1])
            return self.transform(X)
        counts = self._count(X)
        self.columns_ = np.flatnonzero(np.bincount(counts.indices) >= self.min_df)
        if not len(self.columns_):
            raise InputError(f"No sense occurs in {self.min_df} or more texts. Give more, or lower min_df.")
        return counts[:, self.columns_]

    def transform(self, X: Iterable[str]) -> Any:
        check_is_fitted(self, "columns_")
        counts = self._count(X)
        if self.features != "vectors":
            return counts[:, self.columns_]
        senses = self.model_.full_sense_vectors
        met = np.intersect1d(counts.indices, senses.senses)
        return normalise(
            counts[:, met].astype(np.float32) @ normalise(senses.vectors[senses.row_of_sense[met]])
        )

    def get_feature_names_out(self, input_features: object = None) -> NDArray[np.object_]:
        check_is_fitted(self, "columns_")
        if self.features == "vectors":
            return np.array([f"sense_vector{column}" for column in self.columns_], object)
        inventory = self.model_.full_inventory
        names = inventory.synset_names if self.features == "synsets" else inventory.sense_keys
        return np.array(names.take(self.columns_), object)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _count(self, texts: Iterable[str]) -> Any:
        """A row for each text, and a column for every synset or sense of the inventory."""
        if isinstance(texts, str) or getattr(texts, "ndim", 1) != 1:  # a table would yield its headings
            raise InputError("SenseVectorizer takes a list of texts, or one column of them.")
        inventory, by_synset = self.model_.full_inventory, self.features == "synsets"
        width = len(inventory.synset_lexfiles if by_synset else inventory.sense_synsets)

        def count(tagged: Tagged) -> tuple[Any, bool]:
            senses = tagged.senses[:, 0]
            columns = inventory.sense_synsets[senses] if by_synset else senses.copy()
            ones, shape = np.ones(len(senses), np.int64), (len(tagged.documents), width)
            rows = sparse.csr_matrix((ones, columns, tagged.document_starts), shape)
            rows.sum_duplicates()
            return rows, tagged.documents.continues

        tagger = self.model_.tagger(self.method, min_score=self.min_score)
        parts, is_open = [sparse.csr_matrix((0, width), dtype=np.int64)], False
        for rows, continues in tagger.map(count, read_texts(texts), self.threads):
            parts.append(parts.pop() + rows if is_open else rows)  # the pieces of a long text share a row
            is_open = continues
        return sparse.vstack(parts, "csr")
