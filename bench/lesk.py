"""The tagging peer: NLTK's Lesk."""

import time

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from nltk.wsd import lesk

from fastsense.datasets import data_path
from fastsense.inventory.wordnet import open_wordnet
from fastsense.text.function_words import FUNCTION_WORDS


def lesk_rate(texts):
    """Tokens a second, from raw text to a synset for each content word, on one thread.

    The peer is spared loading WordNet, tagging parts of speech and writing its results, and it has seen the
    texts once before, so that its caches are warm.
    """
    wordnet, sentences, words = (
        open_wordnet(data_path("wordnet")),
        PunktSentenceTokenizer(),
        NLTKWordTokenizer(),
    )

    def tag():
        count = 0
        for sentence in (words.tokenize(found) for text in texts for found in sentences.tokenize(text)):
            count += len(sentence)
            for word in sentence:
                if word.isalpha() and word.lower() not in FUNCTION_WORDS:
                    lesk(sentence, word, synsets=wordnet.synsets(word))
        return count

    tag()
    start = time.perf_counter()
    return tag() / (time.perf_counter() - start)
