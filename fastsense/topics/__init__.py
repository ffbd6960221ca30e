"""Topics, and a set of word vectors for each (Jia and others 2021). See docs/twe.md."""
