"""A corpus as the topic stages take it."""

from fastsense.common.progress import SILENT
from fastsense.embedding.words import Vocabulary
from fastsense.text.corpus import encode_corpus
from fastsense.text.sources import InputOptions


def read_corpus(source, folder, settings, threads):
    """The tokens, the vocabulary and the row of each form."""
    corpus = encode_corpus(source, InputOptions(), folder, threads, SILENT)
    forms = corpus.tokens.forms.lowered
    vocabulary = Vocabulary.count(forms, corpus.counts, settings.min_count)
    return corpus.tokens, vocabulary, vocabulary.strings.find_all(forms)
