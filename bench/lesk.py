"""The tagging peer: NLTK's Lesk."""

import json
import time
import timeit

from nltk.tokenize import NLTKWordTokenizer, PunktSentenceTokenizer
from nltk.wsd import lesk

from bench import processes
from fastsense.datasets import data_path
from fastsense.inventory.wordnet import open_wordnet
from fastsense.text.function_words import FUNCTION_WORDS
from fastsense.text.sources import InputOptions, read_blocks

SENTENCE = "He sat on the bank of the lake."


def race_lesk(benchmark, report, shard, *flags):
    """Times the whole command on one thread: on a shard of JSON Lines beside Lesk, and on one sentence."""
    command = processes.fastsense("tag", "--format=jsonl", "--threads=1", *flags)
    benchmark.pedantic(processes.runner([*command, shard]), rounds=3)
    start_up = min(timeit.repeat(processes.runner([*command, "--text", SENTENCE]), number=1, repeat=5))
    tokens = sum(len(block.tokenize(spans=False)) for block in read_blocks(shard, InputOptions()))
    articles = [json.loads(line)["text"] for line in shard.read_bytes().splitlines()[:100]]
    rate, peer = tokens / benchmark.stats["median"], lesk_rate(articles)
    report(tokens_a_second=rate, lesk_tokens_a_second=peer, speedup=rate / peer, one_sentence=start_up)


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
