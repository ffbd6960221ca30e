import pytest


@pytest.fixture(scope="session")
def cluster(tmp_path_factory):
    pytest.importorskip("distributed", reason="needs the extra fastsense[dask]")
    from bench.clusters import loopback_cluster

    with loopback_cluster(tmp_path_factory.mktemp("dask")) as running:
        yield running
