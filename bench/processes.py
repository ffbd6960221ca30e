"""Whole processes, as users run them."""

import subprocess
import sys
import time
from itertools import count
from pathlib import Path

from bench.settings import as_flags, for_gensim


def python(*arguments):
    return [sys.executable, *map(str, arguments)]


def fastsense(*arguments):
    return python("-m", "fastsense", *arguments)


def runner(command):
    return lambda: subprocess.run(command, check=True, stdout=subprocess.DEVNULL)


def peak_megabytes(command, counter="RssAnon"):
    """The peak of one of Linux's memory counters. The default leaves out mapped files, such as the corpus."""
    peak = 0
    with subprocess.Popen(command, stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            for line in Path(f"/proc/{process.pid}/status").read_text().splitlines():
                if line.startswith(counter):
                    peak = max(peak, int(line.split()[1]))
            time.sleep(0.005)
    if process.returncode:
        raise subprocess.CalledProcessError(process.returncode, command)
    return peak * 1024 / 1e6


def word_trainers(corpus, folder, settings, threads):
    """Ours and gensim's. Both start Python, read and count the text, train, and save in a new place."""
    places = (folder / f"run-{number}" for number in count())
    flags = ["-q", "--words-only", "--pretokenized", f"--threads={threads}", *as_flags(settings)]
    program = f"""
import sys
from gensim.models import Word2Vec
Word2Vec(corpus_file=sys.argv[1], **{for_gensim(settings, threads)}).wv.save(sys.argv[2])
"""
    return (
        lambda: runner(fastsense("train", corpus, "-o", next(places), *flags))(),
        lambda: runner(python("-c", program, corpus, next(places)))(),
    )
