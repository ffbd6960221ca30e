"""Whole processes, as users run them."""

import subprocess
import sys
import time
from pathlib import Path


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
