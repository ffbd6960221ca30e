import bz2
import io
import random

import pytest

from fastsense.errors import InputError
from fastsense.text.readers import bzip2, files

TEXT = random.Random(0).randbytes(450_000).hex().encode()
ONE_STREAM = bz2.compress(TEXT, 1)  # of ten blocks
STREAMS = b"".join(map(bz2.compress, [TEXT[:9], b"", TEXT[9:500_000], TEXT[500_000:], b""]))


def decompressed(data):
    return b"".join(bzip2.decompress(io.BytesIO(data), 3))


@pytest.mark.parametrize("read_bytes", [1001, 2**20])
@pytest.mark.parametrize("data", [ONE_STREAM, STREAMS, ONE_STREAM + b"\0" * 99], ids=range(3))
def test_threads_give_what_the_library_gives(monkeypatch, data, read_bytes):
    monkeypatch.setattr(bzip2, "READ_BYTES", read_bytes)
    assert decompressed(data) == TEXT


def test_a_mark_that_occurs_by_chance_does_no_harm(monkeypatch):
    real = bzip2.next_bzip2_mark
    monkeypatch.setattr(
        bzip2, "next_bzip2_mark", lambda data, start: 9999 if 0 < start < 9999 else real(data, start)
    )
    assert decompressed(ONE_STREAM) == TEXT


def flipped(data, at):
    return data[:at] + bytes([data[at] ^ 16]) + data[at + 1 :]


@pytest.mark.parametrize(
    "damaged",
    [
        ONE_STREAM[:-3],
        ONE_STREAM[:200_000],
        TEXT,
        flipped(ONE_STREAM, 200_000),
        flipped(ONE_STREAM, bzip2.next_bzip2_mark(ONE_STREAM, 999) // 8 + 2),
        flipped(STREAMS, STREAMS.rindex(b"BZh91AY") + 5),
        flipped(ONE_STREAM, len(ONE_STREAM) - 2),
    ],
    ids=range(7),
)
@pytest.mark.parametrize("threads", [1, 2])
def test_damage_is_reported(read, save, monkeypatch, damaged, threads):
    monkeypatch.setattr(files, "DIVISIBLE_BYTES", 1)
    with pytest.raises(InputError, match="cannot be decompressed"):
        read(save("a.bz2", damaged), threads=threads)
