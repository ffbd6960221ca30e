"""Word experts: a linear SVM for each lemma and part of speech. See docs/twe.md."""
