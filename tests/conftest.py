import os
from pathlib import Path

import pytest
from hypothesis import settings

from fastsense import isa

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=60, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def real_data():
    """The folder of real corpora and benchmarks."""
    root = os.environ.get("FASTSENSE_DATA")
    if not root:
        pytest.skip("needs the real data that FASTSENSE_DATA names")
    return Path(root)


@pytest.fixture(params=isa.available(), ids=lambda variant: variant.name.lower())
def each_isa(request, monkeypatch):
    """Runs a test once on every kernel variant that this machine supports."""
    monkeypatch.setenv("FASTSENSE_ISA", request.param.name)
    return request.param
